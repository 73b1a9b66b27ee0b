// The mouse. A replay has its moves and presses, and all other events follow from those.

import { isDisabled } from "../platform/controls.js";
import { define, lineageOf, window } from "../platform/patch.js";
import { Drag } from "./drag.js";
import { placeOf } from "./spot.js";

/** @import { Page } from "../types.js" */
/** @import { Parts } from "./input.js" */
/** @import { Keys } from "./keys.js" */
/** @import { Spot } from "./spot.js" */

const POINTER_ID = 1;
const DOUBLE_CLICK_MILLISECONDS = 500;
/** What each button adds to an event's `buttons`. */
const BUTTON_BITS = [1, 4, 2];

export class Mouse {
  /** The element on which each held button went down. @type {Map<number, any>} */
  held = new Map();
  /** @type {Spot} */
  spot = { target: null, x: 0, y: 0, offsetX: 0, offsetY: 0 };
  /** The element that has locked the pointer. @type {any} */
  locked = null;
  /** @type {any} */
  #captor = null;
  /** @type {Drag | undefined} */
  #drag;
  #lastClick = { target: null, time: -Infinity, count: 0 };
  /** A prevented `pointerdown` silences the mouse's own events until the button is up. */
  #isSilenced = false;
  #page;
  #parts;
  #keys;

  /**
   * @param {Page} page
   * @param {Parts} parts
   * @param {Keys} keys
   */
  constructor(page, parts, keys) {
    this.#page = page;
    this.#parts = parts;
    this.#keys = keys;
    const mouse = this;
    define(window.Element.prototype, {
      /** @param {number} id */
      setPointerCapture(id) {
        if (id === POINTER_ID && mouse.held.size > 0) mouse.#captor = this;
      },
      releasePointerCapture() {
        if (mouse.#captor === this) mouse.#captor = null;
      },
      hasPointerCapture() {
        return mouse.#captor === this;
      },
    });
  }

  /** @param {Spot} spot */
  move(spot) {
    const movementX = this.spot.target ? spot.x - this.spot.x : 0;
    const movementY = this.spot.target ? spot.y - this.spot.y : 0;
    if (this.#drag?.move(spot)) return;
    this.#arrive(spot);
    this.look(movementX, movementY);
  }

  /** @type {(movementX: number, movementY: number) => void} */
  look(movementX, movementY) {
    this.raise("pointermove", { movementX, movementY, button: -1 });
    if (!this.#isSilenced) this.raise("mousemove", { movementX, movementY });
  }

  /** @type {(button: number, spot: Spot) => void} */
  press(button, spot) {
    this.#arrive(spot);
    const target = this.#target();
    this.held.set(button, target);
    if (this.held.size === 1) this.#isSilenced = !this.raise("pointerdown", { button });
    else this.raise("pointermove", { button });
    if (this.#isSilenced || this.raise("mousedown", { button, detail: 1 })) {
      this.#parts.controls.focusAt(target);
      if (button === 0) this.#drag = Drag.from(this.#page, spot);
    }
    if (button === 2) this.raise("contextmenu", { button });
  }

  /** @type {(button: number, spot: Spot) => void} */
  release(button, spot) {
    const pressed = this.held.get(button);
    const drag = this.#drag;
    this.held.delete(button);
    this.#drag = undefined;
    if (drag?.drop(spot)) return;

    this.#arrive(spot);
    const released = lineageOf(this.#target());
    const clicked =
      this.#captor ?? lineageOf(pressed).find((element) => released.includes(element));
    this.raise(this.held.size === 0 ? "pointerup" : "pointermove", { button });
    if (!this.#isSilenced) this.raise("mouseup", { button, detail: 1 });
    if (this.held.size === 0) {
      this.#captor = null;
      this.#isSilenced = false;
    }
    if (clicked) this.#click(clicked, button);
  }

  /** The events that a mouse would raise, for a tap of a finger. @param {Spot} spot */
  tap(spot) {
    this.#arrive(spot);
    this.raise("mousemove", {});
    if (this.raise("mousedown", { buttons: 1, detail: 1 }))
      this.#parts.controls.focusAt(spot.target);
    this.raise("mouseup", { detail: 1 });
    this.#click(spot.target, 0);
  }

  /** @type {(deltaX: number, deltaY: number) => void} */
  scroll(deltaX, deltaY) {
    const wheelDeltaX = -120 * Math.sign(deltaX);
    const wheelDeltaY = -120 * Math.sign(deltaY);
    this.raise("wheel", {
      deltaX,
      deltaY,
      wheelDeltaX,
      wheelDeltaY,
      wheelDelta: wheelDeltaY || wheelDeltaX,
    });
  }

  /**
   * @param {string} type
   * @param {Record<string, any>} more
   */
  raise(type, more, target = this.#target(), spot = this.spot) {
    const { layout } = this.#parts;
    const buttons = [...this.held.keys()].reduce((sum, button) => sum + BUTTON_BITS[button], 0);
    const which = /move|over|out|enter|leave/.test(type) ? buttons & 1 : (more.button ?? 0) + 1;
    const pointer = {
      pointerId: POINTER_ID,
      pointerType: "mouse",
      isPrimary: true,
      pressure: buttons ? 0.5 : 0,
    };
    const settings = {
      ...placeOf(spot),
      ...this.#keys.modifiers(),
      ...pointer,
      buttons,
      which,
      ...more,
    };
    const className =
      { wheel: "WheelEvent" }[type] ??
      (/^pointer|^click/.test(type) ? "PointerEvent" : "MouseEvent");
    layout.pointed = {
      target: spot.target,
      corner: [spot.x - spot.offsetX, spot.y - spot.offsetY],
    };
    const goesOn = this.#page.events.fireInput(target, type, settings, className);
    layout.pointed = undefined;
    return goesOn;
  }

  #target() {
    return this.locked ?? this.#captor ?? this.spot.target ?? document.body;
  }

  /** @type {(target: any, button: number) => void} */
  #click(target, button) {
    // An earlier input of the same tick may have taken the element away.
    if (isDisabled(target) || !this.#parts.styles.isVisible(target)) return;
    if (button !== 0) return void this.raise("auxclick", { button }, target);
    const time = this.#page.loop.timers.now;
    const last = this.#lastClick;
    const count =
      last.target === target && time - last.time <= DOUBLE_CLICK_MILLISECONDS ? last.count + 1 : 1;
    this.#lastClick = { target, time, count };
    this.raise("click", { detail: count }, target);
    if (count === 2) this.raise("dblclick", { detail: count }, target);
  }

  /** Raises the events of leaving one element for another. @param {Spot} spot */
  #arrive(spot) {
    if (this.locked) return;
    const from = this.spot.target;
    const to = spot.target;
    this.spot = spot;
    if (from === to || this.#captor) return;
    const left = lineageOf(from).filter((element) => !element.contains(to) && element.isConnected);
    const entered = lineageOf(to).filter((element) => !from || !element.contains(from));
    for (const kind of ["pointer", "mouse"]) {
      if (from?.isConnected) this.raise(`${kind}out`, { relatedTarget: to }, from);
      for (const element of left)
        this.raise(`${kind}leave`, { relatedTarget: to, bubbles: false }, element);
      this.raise(`${kind}over`, { relatedTarget: from }, to);
      for (const element of [...entered].reverse()) {
        this.raise(`${kind}enter`, { relatedTarget: from, bubbles: false }, element);
      }
    }
  }
}
