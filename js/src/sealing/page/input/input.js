// The only thing that a replay controls: the inputs that arrived in each tick. docs/reference/page-games.md
// lists their forms.

import { isDisabled, isField } from "../platform/controls.js";
import { accessorOf, define, window } from "../platform/patch.js";
import { AXES, AXIS_STEPS, BUTTONS, Gamepads, MAX_GAMEPADS } from "./gamepads.js";
import { isCharacter, isKeyName, Keys } from "./keys.js";
import { Mouse } from "./mouse.js";
import { elementNamed } from "./targets.js";
import { Touches } from "./touches.js";

/** @import { Code } from "../platform/code.js" */
/** @import { Controls } from "../platform/controls.js" */
/** @import { Layout } from "../platform/layout.js" */
/** @import { Styles } from "../platform/styles.js" */
/** @import { Page } from "../types.js" */
/** @import { Spot } from "./spot.js" */

/** @typedef {{code: Code, controls: Controls, layout: Layout, styles: Styles}} Parts */

/** What is held down, as the inputs of a tick are gone through. @typedef {{keys: Set<string>, pointers: Set<number>}} Held */

/**
 * One kind of input. `read` gives what delivers it, or nothing if no device could have given it now.
 * @typedef {{lengths: number[], read: (held: Held, ...values: any[]) => (() => void) | undefined | false}} Kind
 */

export const MAX_INPUTS_IN_A_TICK = 32;
const MAX_HELD_KEYS = 12;
export const MAX_EDIT_LENGTH = 1000;
const MAX_FIELD_LENGTH = 100_000;
export const MAX_MOVEMENT = 5000;

/** A pointer's number is a mouse button from 0 to 2, or one of the ten fingers from this one up. */
export const FIRST_FINGER = 10;

/** @type {(value: any, low: number, high: number) => boolean} */
const isWithin = (value, low, high) => Number.isInteger(value) && value >= low && value <= high;

/** @param {unknown} pointer */
const isFinger = (pointer) => isWithin(pointer, FIRST_FINGER, FIRST_FINGER + 9);

/** A tick has at most one input of a kind for each key, pointer, field or gamepad. @param {any[]} input */
export const subjectOf = ([kind, first]) =>
  /^(look|wheel|focus)$/.test(kind) ? kind : `${kind} ${first}`;

export class Input {
  /** The element that is shown in full screen. @type {any} */
  enlarged = null;
  /** In the frame a field has its new value before the game may see it. This has the old one. @type {Map<unknown, string>} */
  valuesBefore = new Map();
  /** The target of the latest pointer input. @type {any} */
  #pointedAt = null;

  /**
   * @param {Page} page
   * @param {Parts} parts
   */
  constructor(page, parts) {
    this.page = page;
    this.parts = parts;
    this.keys = new Keys(page, parts);
    this.mouse = new Mouse(page, parts, this.keys);
    this.touches = new Touches(page, this.mouse);
    this.gamepads = new Gamepads(page);
    this.#installRequests();
  }

  /** @param {unknown[]} inputs */
  allows(inputs) {
    return this.#read(inputs) !== undefined;
  }

  /**
   * Gives what delivers these inputs, which must be allowed. Their elements are found now, since the player
   * has chosen them all on the page as it is.
   * @param {unknown[]} inputs
   */
  prepare(inputs) {
    const deliveries = inputs.length > 0 ? (this.#read(inputs) ?? []) : [];
    return () => {
      for (const deliver of deliveries) deliver();
    };
  }

  /** @param {any[]} inputs */
  #read(inputs) {
    if (inputs.length > MAX_INPUTS_IN_A_TICK || !inputs.every(Array.isArray)) return undefined;
    if (new Set(inputs.map(subjectOf)).size < inputs.length) return undefined;
    /** @type {Held} */
    const held = {
      keys: new Set(this.keys.held.keys()),
      pointers: new Set([...this.mouse.held.keys(), ...this.touches.held.keys()]),
    };
    const deliveries = [];
    for (const [name, ...values] of inputs) {
      const kind =
        typeof name === "string" && Object.hasOwn(this.#kinds, name)
          ? this.#kinds[name]
          : undefined;
      const deliver = kind?.lengths.includes(values.length) && kind.read(held, ...values);
      if (!deliver) return undefined;
      deliveries.push(deliver);
    }
    return deliveries;
  }

  /** @type {Record<string, Kind>} */
  #kinds = {
    keydown: {
      lengths: [1, 2],
      read: ({ keys }, code, key) =>
        isKeyName(code) &&
        (key === undefined || isKeyName(key) || isCharacter(key)) &&
        keys.add(code).size <= MAX_HELD_KEYS &&
        (() => this.keys.press(code, key)),
    },
    keyup: {
      lengths: [1],
      read: ({ keys }, code) => keys.delete(code) && (() => this.keys.release(code)),
    },
    move: {
      lengths: [4, 6],
      read: ({ pointers }, pointer, ...place) =>
        (pointer === 0 || (isFinger(pointer) && pointers.has(pointer))) &&
        this.#atSpot(place, (spot) =>
          pointer === 0 ? this.mouse.move(spot) : this.touches.move(pointer, spot),
        ),
    },
    down: {
      lengths: [4, 6],
      read: ({ pointers }, pointer, ...place) =>
        (isFinger(pointer) || isWithin(pointer, 0, 2)) &&
        !pointers.has(pointer) &&
        pointers.add(pointer) &&
        this.#canPress(place) &&
        this.#atSpot(place, (spot) =>
          (isFinger(pointer) ? this.touches : this.mouse).press(pointer, spot),
        ),
    },
    up: {
      lengths: [4, 6],
      read: ({ pointers }, pointer, ...place) =>
        pointers.delete(pointer) &&
        this.#atSpot(place, (spot) =>
          isFinger(pointer)
            ? this.touches.release(pointer, spot, false)
            : this.mouse.release(pointer, spot),
        ),
    },
    cancel: {
      lengths: [4, 6],
      read: ({ pointers }, pointer, ...place) =>
        isFinger(pointer) &&
        pointers.delete(pointer) &&
        this.#atSpot(place, (spot) => this.touches.release(pointer, spot, true)),
    },
    look: {
      lengths: [2],
      read: (_, ...movement) =>
        this.mouse.locked !== null &&
        movement.every((pixels) => isWithin(pixels, -MAX_MOVEMENT, MAX_MOVEMENT)) &&
        (() => this.mouse.look(movement[0], movement[1])),
    },
    wheel: {
      lengths: [2],
      read: (_, ...deltas) =>
        deltas.every((pixels) => isWithin(pixels, -MAX_MOVEMENT, MAX_MOVEMENT)) &&
        (() => this.mouse.scroll(deltas[0], deltas[1])),
    },
    focus: {
      lengths: [1],
      read: (_, name) => {
        const element = elementNamed(name);
        return (
          element &&
          this.parts.controls.canFocus(element) &&
          (() => this.parts.controls.focus(element))
        );
      },
    },
    edit: {
      lengths: [4],
      read: (_, name, start, removed, text) => {
        const field = elementNamed(name);
        const isOpen =
          field &&
          isField(field) &&
          this.parts.controls.canFocus(field) &&
          !field.hasAttribute("readonly");
        const isEdit =
          [start, removed].every((count) => isWithin(count, 0, MAX_FIELD_LENGTH)) &&
          typeof text === "string" &&
          !/\p{Surrogate}/u.test(text);
        return (
          isOpen &&
          isEdit &&
          text.length <= MAX_EDIT_LENGTH &&
          (() => this.#edit(field, start, removed, text))
        );
      },
    },
    pad: {
      lengths: [2 + AXES],
      read: (_, index, pressed, ...axes) =>
        isWithin(index, 0, MAX_GAMEPADS - 1) &&
        isWithin(pressed, 0, (1 << BUTTONS) - 1) &&
        axes.every((steps) => isWithin(steps, -AXIS_STEPS, AXIS_STEPS)) &&
        (() => this.gamepads.update(index, pressed, axes)),
    },
    unplug: {
      lengths: [1],
      read: (_, index) =>
        isWithin(index, 0, MAX_GAMEPADS - 1) &&
        this.gamepads.list()[index] !== null &&
        (() => this.gamepads.unplug(index)),
    },
    unlock: { lengths: [0], read: () => this.mouse.locked !== null && (() => this.#lock(null)) },
    shrink: { lengths: [0], read: () => this.enlarged !== null && (() => this.#enlarge(null)) },
  };

  /** @type {(place: any[], deliver: (spot: Spot) => void) => (() => void) | undefined} */
  #atSpot([name, x, y, offsetX = x, offsetY = y], deliver) {
    const target = elementNamed(name);
    const reach = 2 * Math.max(...this.page.game.size) + MAX_MOVEMENT;
    const isPlace = [x, y, offsetX, offsetY].every((pixels) => isWithin(pixels, -reach, reach));
    const isFound =
      target === document.documentElement || (target && this.parts.styles.isReachable(target));
    // On a canvas the offset must equal the position, or a replay could choose where the canvas lies.
    if (!isPlace || !isFound || (target.localName === "canvas" && (offsetX !== x || offsetY !== y)))
      return undefined;
    return () => {
      this.#pointedAt = target;
      this.keys.isTypingPrevented = false;
      deliver({ target, x, y, offsetX, offsetY });
    };
  }

  /** @param {any[]} place */
  #canPress([name, ...position]) {
    const target = elementNamed(name);
    if (!target || isDisabled(target)) return false;
    if (target.localName !== "canvas") return true;
    return [0, 1].every((axis) =>
      isWithin(position[axis], 0, this.parts.layout.extent(target, axis).pixels),
    );
  }

  /** @type {(field: any, start: number, removed: number, text: string) => void} */
  #edit(field, start, removed, text) {
    const { events } = this.page;
    const { code, controls } = this.parts;
    // React puts its own `value` accessor on a field, and ignores a change that is made through it.
    const value = accessorOf(Object.getPrototypeOf(field), "value");
    const before = this.valuesBefore.get(field) ?? value.get(field);
    const wanted = before.slice(0, start) + text + before.slice(start + removed);
    const limit = Number.parseInt(field.getAttribute("maxlength"), 10);
    const isChoice = field.localName === "select";
    const isPossible = isChoice
      ? [...field.options].some((option) => option.value === wanted && !option.disabled)
      : wanted.length <= Math.max(limit >= 0 ? limit : MAX_FIELD_LENGTH, before.length);
    const isTaken = isPossible && !this.keys.isTypingPrevented;
    const after = isTaken ? wanted : before;
    if (value.get(field) !== after) value.set(field, after);
    if (!isTaken) return;

    if (!isChoice) code.noteTyped(wanted, field);
    controls.focus(field);
    const inputType = text === "" ? "deleteContentBackward" : "insertText";
    events.fire(
      field,
      "input",
      { bubbles: true, composed: true, data: text || null, inputType },
      "InputEvent",
    );
    controls.noteEdit(field);
    if (isChoice || /^(range|color|date|time)$/.test(field.type)) controls.commit();
  }

  /** @param {any} element */
  #lock(element) {
    this.mouse.locked = element;
    this.page.events.fire(document, "pointerlockchange");
  }

  /** @param {any} element */
  #enlarge(element) {
    const target = element ?? this.enlarged;
    this.enlarged = element;
    this.page.events.fire(target, "fullscreenchange", { bubbles: true });
  }

  /** The game always gets what it asks for. If the frame's browser refuses, the recorder ends it as a player would. */
  #installRequests() {
    const { loop, side } = this.page;
    const input = this;
    /** @type {(kind: "lock" | "enlarge", element: any) => Promise<unknown>} */
    const request = (kind, element) => {
      side.request(kind, element);
      loop.post(() => {
        if (kind === "lock" && this.mouse.locked !== element) this.#lock(element);
        if (kind === "enlarge" && this.enlarged !== element) this.#enlarge(element);
      });
      return new loop.Promise((resolve) => loop.post(() => resolve(undefined)));
    };
    define(window.Element.prototype, {
      requestPointerLock() {
        return request("lock", this);
      },
      requestFullscreen() {
        return request("enlarge", this);
      },
    });
    define(document, {
      get pointerLockElement() {
        return input.mouse.locked;
      },
      get fullscreenElement() {
        return input.enlarged;
      },
      fullscreenEnabled: true,
      exitPointerLock: () => void request("lock", null),
      exitFullscreen: () => request("enlarge", null),
      // Games ask this about the pointer event that they are handling, so its target is the answer.
      elementFromPoint: () => this.#pointedAt,
      elementsFromPoint: () => (this.#pointedAt ? [this.#pointedAt] : []),
    });
  }
}
