// Gamepads, all in the standard layout.

import { window } from "../platform/patch.js";

/** @import { Page } from "../types.js" */

export const MAX_GAMEPADS = 4;
export const BUTTONS = 17;
export const AXES = 4;
/** A replay holds an axis as a whole number from -100 to 100. */
export const AXIS_STEPS = 100;

export class Gamepads {
  /** @type {(object | null)[]} */
  #pads = Array(MAX_GAMEPADS).fill(null);
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  list() {
    return [...this.#pads];
  }

  /**
   * @param {number} index
   * @param {number} pressed One bit for each button.
   * @param {number[]} axes
   */
  update(index, pressed, axes) {
    const isNew = !this.#pads[index];
    const buttons = Array.from({ length: BUTTONS }, (_, button) => {
      const value = (pressed >> button) & 1;
      return { pressed: value === 1, touched: value === 1, value };
    });
    const gamepad = {
      id: "Gamepad (STANDARD GAMEPAD)",
      index,
      connected: true,
      mapping: "standard",
      timestamp: this.#page.loop.timers.now,
      buttons,
      axes: axes.map((steps) => steps / AXIS_STEPS),
    };
    this.#pads[index] = gamepad;
    if (isNew) this.#page.events.fire(window, "gamepadconnected", { gamepad }, "GamepadEvent");
  }

  /** @param {number} index */
  unplug(index) {
    const gamepad = { ...this.#pads[index], connected: false };
    this.#pads[index] = null;
    this.#page.events.fire(window, "gamepaddisconnected", { gamepad }, "GamepadEvent");
  }
}
