// Hears the player's real input, and gives it out as the inputs of each tick. It gives only what the rules
// allow: whatever does not fit into a tick waits for the next, and whatever is impossible is dropped.

import { AXES, AXIS_STEPS, BUTTONS, MAX_GAMEPADS } from "../input/gamepads.js";
import { FIRST_FINGER, MAX_INPUTS_IN_A_TICK, MAX_MOVEMENT, subjectOf } from "../input/input.js";
import { usualKeyOf } from "../input/keys.js";
import { nameOf } from "../input/targets.js";
import { isField } from "../platform/controls.js";
import { lineageOf, window } from "../platform/patch.js";
import { browser } from "./browser.js";
import { Fields } from "./fields.js";
import { createPlacer } from "./places.js";

/** @import { Input } from "../input/input.js" */

/**
 * Something that the player has done. It becomes an input when its tick comes, since only then is it
 * known what its element is called.
 * @typedef {{toInput: () => any[] | undefined, mergesAs?: string, sum?: number[]}} Deed
 */

/** While the game waits for a file, deeds beyond this many are dropped, unless they let go of something. */
const MAX_WAITING = 256;
/** The browser still acts on these keys. The default action of other keys is prevented. */
const BROWSER_KEYS = /^(Tab|F\d+)$/;
/** What each mouse button adds to an event's `buttons`. */
const BUTTON_BITS = [1, 4, 2];
/** A stick at rest trembles, which would add an input to every tick. */
const DEAD_ZONE = 0.04;
const PIXELS_IN_A_LINE = 33;

const lockedElementOf = browser.unbound(Document.prototype, "pointerLockElement");

/** @param {number} pixels */
const clamped = (pixels) => Math.round(Math.max(-MAX_MOVEMENT, Math.min(MAX_MOVEMENT, pixels))) + 0;

export class Recorder {
  /** @type {Deed[]} */
  #waiting = [];
  #fields = new Fields();
  #input;
  #placeOf;
  /** The `buttons` of the last mouse event. */
  #buttons = 0;
  /** The number in the replay of each finger that is down, by the browser's id. @type {Map<number, number>} */
  #fingers = new Map();
  /** What was last recorded of each gamepad. @type {string[]} */
  #pads = [];
  /** Asking the browser takes time, so the recorder stops once it has found none, until one connects. */
  #mayHaveGamepads = true;

  /** @param {Input} input */
  constructor(input) {
    this.#input = input;
    this.#placeOf = createPlacer(input);
    this.#listenToKeys();
    this.#listenToPointers();
    this.#listenToFields();
    browser.listen(window, "blur", (event) => event.target === window && this.releaseAll());
    browser.listen(window, "gamepadconnected", () => {
      this.#mayHaveGamepads = true;
    });
    for (const type of ["pointerlockchange", "pointerlockerror"]) {
      browser.listen(document, type, () => lockedElementOf(document) || this.add(["unlock"]));
    }
  }

  /** @param {any[]} input */
  add(input) {
    this.#waiting.push({ toInput: () => input });
  }

  /** Lets go of every key and pointer, as when the focus leaves and their release will not be heard. */
  releaseAll() {
    this.#buttons = 0;
    this.#fingers.clear();
    this.#releaseKeys();
    this.#releaseEach(
      () => this.#input.mouse.held.keys(),
      (button) => ["up", button, "", 0, 0],
    );
    this.#releaseEach(
      () => this.#input.touches.held.keys(),
      (finger) => ["cancel", finger, "", 0, 0],
    );
  }

  /**
   * Calls `play` with the inputs of the next tick.
   * @param {(inputs: any[]) => void} play
   */
  take(play) {
    if (this.#mayHaveGamepads) this.#pollGamepads();
    this.#fields.collect();
    /** @type {any[][]} */
    const inputs = [];
    while (this.#waiting.length > 0 && inputs.length < MAX_INPUTS_IN_A_TICK) {
      const input = this.#waiting[0].toInput();
      if (input && inputs.some((other) => subjectOf(other) === subjectOf(input))) break;
      this.#waiting.shift();
      if (input && this.#input.allows([...inputs, input])) inputs.push(input);
    }
    this.#fields.beforeTick(this.#input, inputs);
    play(inputs);
    this.#fields.afterTick(this.#input);
  }

  /** Only the last of several moves in a row counts. @param {Deed} deed */
  #note(deed) {
    const run = this.#waiting.findLastIndex((other) => other.mergesAs === undefined) + 1;
    const earlier = this.#waiting.findIndex(
      (other, at) => at >= run && other.mergesAs === deed.mergesAs,
    );
    if (earlier >= 0) this.#waiting[earlier] = deed;
    else if (this.#waiting.length < MAX_WAITING) this.#waiting.push(deed);
  }

  /** Adds to a movement that still waits. @type {(kind: string, across: number, down: number) => void} */
  #noteSum(kind, across, down) {
    const [earlierAcross, earlierDown] =
      this.#waiting.at(-1)?.mergesAs === kind ? (this.#waiting.pop()?.sum ?? []) : [0, 0];
    const sum = [earlierAcross + across, earlierDown + down];
    this.#waiting.push({ mergesAs: kind, sum, toInput: () => [kind, ...sum.map(clamped)] });
  }

  /** @template Held @param {() => Iterable<Held>} held @param {(it: Held) => any[]} inputOf */
  #releaseEach(held, inputOf) {
    // What still waits to be pressed is released too. Releasing what is not down is dropped later.
    const pressed = this.#waiting
      .map((deed) => deed.toInput())
      .filter((input) => /down$/.test(input?.[0]));
    for (const it of new Set([...held(), ...pressed.map((input) => input?.[1])]))
      this.add(inputOf(it));
  }

  #releaseKeys() {
    this.#releaseEach(
      () => this.#input.keys.held.keys(),
      (code) => ["keyup", code],
    );
  }

  #listenToKeys() {
    browser.listen(window, "keydown", (event) => {
      const { key, target } = event;
      const code = event.code || "Unidentified";
      const isShortcut = (event.ctrlKey || event.metaKey) && !/^(Arrow|Space)/.test(code);
      const edits = isField(target) && (key !== "Enter" || target.localName !== "input");
      if (isField(target)) this.#fields.watch(target);
      if (!edits && !isShortcut && !BROWSER_KEYS.test(code)) event.preventDefault();
      if (event.isComposing || key === "Unidentified" || key === "Process") return;
      const input = key === usualKeyOf(code) ? ["keydown", code] : ["keydown", code, key];
      this.#note({ toInput: () => input });
    });
    browser.listen(window, "keyup", (event) => {
      if (!isField(event.target)) event.preventDefault();
      // macOS reports no other key's release while this one is down.
      if (event.key === "Meta") this.#releaseKeys();
      else this.add(["keyup", event.code || "Unidentified"]);
    });
  }

  #listenToFields() {
    for (const type of ["focusin", "pointerdown", "beforeinput"]) {
      browser.listen(
        window,
        type,
        ({ target }) => target.localName && isField(target) && this.#fields.watch(target),
      );
    }
    browser.listen(window, "input", ({ target }) => {
      if (!isField(target)) return;
      this.#note({ mergesAs: "edit", toInput: () => this.#fields.editOf(target) });
    });
    // The platform moves the focus when a pointer is pressed, so only the Tab key's moves are recorded.
    browser.listen(window, "keyup", ({ key, target }) => {
      if (key === "Tab" && target.localName)
        this.#note({ toInput: () => (target.isConnected ? ["focus", nameOf(target)] : undefined) });
    });
  }

  #listenToPointers() {
    const { events } = this.#input.page;
    /** @type {(target: any, types: string[]) => boolean} */
    const isHeardAt = (target, types) =>
      lineageOf(target).some(
        (element) => element.localName === "canvas" || events.listens(element, types),
      );

    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
      browser.listen(window, type, (event) =>
        event.pointerType === "touch" ? this.#noteFinger(event) : this.#noteMouse(event),
      );
    }
    browser.listen(window, "wheel", (event) => {
      if (events.heard.has("wheel") || events.heard.has("mousewheel")) event.preventDefault();
      const scale = event.deltaMode === 0 ? 1 : PIXELS_IN_A_LINE;
      this.#noteSum("wheel", event.deltaX * scale, event.deltaY * scale);
    });

    // The platform carries out these events' default actions in the next tick, so the browser must not.
    // It keeps only the editing of fields, and scrolling.
    for (const type of ["click", "auxclick", "dragstart", "submit", "reset", "cancel"]) {
      browser.listen(
        window,
        type,
        (event) => (type === "click" && isField(event.target)) || event.preventDefault(),
      );
    }
    browser.listen(
      window,
      "contextmenu",
      (event) => isField(event.target) || event.preventDefault(),
    );
    browser.listen(window, "touchmove", (event) => {
      const gestures = ["touchmove", "pointermove", "mousemove"];
      const isWanted =
        isHeardAt(event.target, gestures) ||
        [document, window].some((target) => events.listens(target, gestures));
      if (event.cancelable && isWanted && !isField(event.target)) event.preventDefault();
    });
  }

  /** @type {(kind: string, pointer: number, event: any) => void} */
  #notePointer(kind, pointer, event) {
    const { clientX, clientY } = event;
    // A finger's events stay with the element that it first touched, and a replay needs the one under it.
    const pointed =
      kind === "down" || pointer < FIRST_FINGER
        ? event.composedPath()[0]
        : browser.elementFromPoint(clientX, clientY);
    const lineage = pointed?.localName ? lineageOf(pointed) : [];
    const toInput = () => {
      const element = this.#input.mouse.locked ?? lineage.find((it) => it.isConnected);
      return [kind, pointer, ...this.#placeOf(element, clientX, clientY)];
    };
    if (kind === "move" || kind === "down")
      this.#note({ toInput, mergesAs: kind === "move" ? `move ${pointer}` : undefined });
    else this.#waiting.push({ toInput });
  }

  /** @param {any} event */
  #noteMouse(event) {
    const changed = event.buttons ^ this.#buttons;
    this.#buttons = event.buttons;
    if (changed === 0 && lockedElementOf(document))
      this.#noteSum("look", event.movementX, event.movementY);
    else if (changed === 0) this.#notePointer("move", 0, event);
    BUTTON_BITS.forEach((bit, button) => {
      if (changed & bit) this.#notePointer(event.buttons & bit ? "down" : "up", button, event);
    });
  }

  /** @param {any} event */
  #noteFinger(event) {
    const kind = event.type.slice("pointer".length);
    if (kind === "down") {
      const taken = [...this.#fingers.values()];
      let free = FIRST_FINGER;
      while (taken.includes(free)) free++;
      this.#fingers.set(event.pointerId, free);
    }
    const finger = this.#fingers.get(event.pointerId);
    if (finger !== undefined) this.#notePointer(kind, finger, event);
    if (kind === "up" || kind === "cancel") this.#fingers.delete(event.pointerId);
  }

  #pollGamepads() {
    /** @type {(Gamepad | null)[]} */
    let pads = [];
    try {
      pads = browser.getGamepads?.() ?? [];
    } catch {
      // The page around the frame has not been allowed gamepads.
    }
    this.#mayHaveGamepads = pads.some(Boolean);
    for (let index = 0; index < MAX_GAMEPADS; index++) {
      const pad = pads[index];
      let input = ["unplug", index];
      if (pad) {
        const pressed = pad.buttons
          .slice(0, BUTTONS)
          .reduce((bits, button, at) => bits | (Number(button.pressed) << at), 0);
        const axes = Array.from({ length: AXES }, (_, at) =>
          Math.abs(pad.axes[at]) > DEAD_ZONE ? Math.round(pad.axes[at] * AXIS_STEPS) : 0,
        );
        input = ["pad", index, pressed, ...axes];
      }
      if (`${input}` === this.#pads[index]) continue;
      this.#pads[index] = `${input}`;
      this.add(input);
    }
  }
}
