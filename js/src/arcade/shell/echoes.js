// Tells a press that was meant from the echo of the one before: a held key, or a doubled key, click
// or tap. An echo would meet whatever the first press has brought up.

import { isPress } from "./keys.js";

const DOUBLE_MS = 400;
const NEAR_PIXELS = 24;

export class Echoes {
  /** The last press that counted. @type {{timeStamp: number, control?: Element | null, x?: number, y?: number}} */
  #last = { timeStamp: -Infinity };
  #hasNewMeaning = false;

  /** Call it when the same press would now do something else. */
  expect() {
    this.#hasNewMeaning = true;
  }

  /** @param {KeyboardEvent} event */
  isEchoKey({ key, repeat, timeStamp }) {
    if (!isPress({ key })) return this.#count({ timeStamp: -Infinity });
    if (repeat || (this.#hasNewMeaning && this.#isSoon(timeStamp))) return true;
    return this.#count({ timeStamp });
  }

  /**
   * A control of the class `repeats`, such as a digit, takes every click that follows one on itself.
   * @param {MouseEvent} event
   */
  isEchoClick({ target, detail, timeStamp, clientX: x, clientY: y }) {
    // With no count, it comes from a key or a screen reader.
    if (!detail) return false;
    const last = this.#last;
    const control = /** @type {Element} */ (target).closest("button");
    // A phone does not count its taps.
    const isNear = Math.hypot(x - (last.x ?? Infinity), y - (last.y ?? Infinity)) < NEAR_PIXELS;
    const hasChanged = this.#hasNewMeaning || control !== last.control;
    // A player who keeps on clicking is heard again.
    const isDoubled =
      detail === 2 || ((detail > 2 || (hasChanged && isNear)) && this.#isSoon(timeStamp));
    const isRepeated = control === last.control && control?.matches(".repeats");
    return (isDoubled && !isRepeated) || this.#count({ timeStamp, control, x, y });
  }

  /** @param {number} timeStamp */
  #isSoon(timeStamp) {
    return timeStamp - this.#last.timeStamp < DOUBLE_MS;
  }

  /** @param {{timeStamp: number, control?: Element | null, x?: number, y?: number}} press */
  #count(press) {
    this.#last = press;
    this.#hasNewMeaning = false;
    return false;
  }
}
