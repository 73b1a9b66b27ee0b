// Tells a press that was meant from an accidental repeat: a held key, or a doubled key, click or tap.
// The repeat would hit whatever the first press has brought up, such as "New game".

import { isPress } from "./keys.js";

const DOUBLE_MS = 400;
const NEAR_PIXELS = 24;

export class DoublePresses {
  /**
   * The last press that counted.
   * @type {{timeStamp: number, control?: Element | null, x?: number, y?: number}}
   */
  #last = { timeStamp: -Infinity };
  #hasNewMeaning = false;

  /** Call it when the same press would now do something else. */
  expect() {
    this.#hasNewMeaning = true;
  }

  /** @param {KeyboardEvent} event */
  isDoubledKey({ key, repeat, timeStamp }) {
    if (!isPress({ key })) return this.#accept({ timeStamp: -Infinity });
    if (repeat || (this.#hasNewMeaning && this.#isSoon(timeStamp))) return true;
    return this.#accept({ timeStamp });
  }

  /**
   * A control of the class `repeats`, such as a digit, takes every click that follows one on itself.
   * @param {MouseEvent} event
   */
  isDoubledClick({ target, detail, timeStamp, clientX: x, clientY: y }) {
    // `detail` counts the clicks in a row. It is 0 for a click that a key or a screen reader made.
    if (!detail) return false;
    const last = this.#last;
    const control = /** @type {Element} */ (target).closest("button");
    // A phone reports each tap as a first one, so taps are compared by their place.
    const isNear = Math.hypot(x - (last.x ?? Infinity), y - (last.y ?? Infinity)) < NEAR_PIXELS;
    const hasChanged = this.#hasNewMeaning || control !== last.control;
    // From the third click on, only quick ones are dropped, so that a player who keeps clicking
    // gets through.
    const isDoubled =
      detail === 2 || ((detail > 2 || (hasChanged && isNear)) && this.#isSoon(timeStamp));
    const isRepeated = control === last.control && control?.matches(".repeats");
    return (isDoubled && !isRepeated) || this.#accept({ timeStamp, control, x, y });
  }

  /** @param {number} timeStamp */
  #isSoon(timeStamp) {
    return timeStamp - this.#last.timeStamp < DOUBLE_MS;
  }

  /**
   * Remembers a press that was meant, and gives false, since it was not doubled.
   * @param {{timeStamp: number, control?: Element | null, x?: number, y?: number}} press
   */
  #accept(press) {
    this.#last = press;
    this.#hasNewMeaning = false;
    return false;
  }
}
