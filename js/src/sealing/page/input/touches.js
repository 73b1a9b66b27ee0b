// Fingers on a touch screen.

import { placeOf } from "./spot.js";

/** @import { Page } from "../types.js" */
/** @import { Mouse } from "./mouse.js" */
/** @import { Spot } from "./spot.js" */

/** @typedef {{start: Spot, spot: Spot, isTap: boolean, isPrimary: boolean, movesMouse: boolean}} Finger */

/** A finger that moves further than this has not tapped. */
const TAP_REACH = 10;

/** @param {unknown[]} touches */
const touchList = (touches) =>
  Object.assign(touches, { item: (/** @type {number} */ index) => touches[index] ?? null });

export class Touches {
  /** By their numbers in the replay. @type {Map<number, Finger>} */
  held = new Map();
  #page;
  #mouse;

  /**
   * @param {Page} page
   * @param {Mouse} mouse
   */
  constructor(page, mouse) {
    this.#page = page;
    this.#mouse = mouse;
  }

  /** @type {(id: number, spot: Spot) => void} */
  press(id, spot) {
    const { heard } = this.#page.events;
    const isPrimary = this.held.size === 0;
    // In a game that was written for the mouse alone, the first finger drags the mouse along.
    const knowsFingers =
      heard.has("touchstart") || heard.has("pointerdown") || spot.target.closest("[ontouchstart]");
    const movesMouse = isPrimary && !knowsFingers && !this.#mouse.held.has(0);
    const finger = { start: spot, spot, isTap: isPrimary, isPrimary, movesMouse };
    this.held.set(id, finger);
    if (movesMouse) {
      this.#mouse.move(spot);
      this.#mouse.press(0, spot);
    } else if (!this.#raise(id, finger, "pointerdown", "touchstart")) finger.isTap = false;
  }

  /** @type {(id: number, spot: Spot) => void} */
  move(id, spot) {
    const finger = this.#follow(id, spot);
    if (finger.movesMouse) this.#mouse.move(spot);
    else this.#raise(id, finger, "pointermove", "touchmove");
  }

  /** @type {(id: number, spot: Spot, isCancelled: boolean) => void} */
  release(id, spot, isCancelled) {
    const finger = this.#follow(id, spot);
    this.held.delete(id);
    if (finger.movesMouse)
      this.#mouse.release(0, isCancelled ? { ...spot, target: document.documentElement } : spot);
    else if (isCancelled) this.#raise(id, finger, "pointercancel", "touchcancel");
    else if (this.#raise(id, finger, "pointerup", "touchend") && finger.isTap)
      this.#mouse.tap(finger.start);
  }

  /** @type {(id: number, spot: Spot) => Finger} */
  #follow(id, spot) {
    const finger = /** @type {Finger} */ (this.held.get(id));
    finger.spot = spot;
    if (Math.abs(spot.x - finger.start.x) + Math.abs(spot.y - finger.start.y) > TAP_REACH)
      finger.isTap = false;
    return finger;
  }

  /** A finger's events all go to the element that it first touched. @type {(id: number, finger: Finger, pointerType: string, touchType: string) => boolean} */
  #raise(id, finger, pointerType, touchType) {
    const { start, isPrimary } = finger;
    const { target } = start;
    const offsetX = start.offsetX + finger.spot.x - start.x;
    const offsetY = start.offsetY + finger.spot.y - start.y;
    const buttons = this.held.has(id) ? 1 : 0;
    const pointer = {
      pointerId: id,
      pointerType: "touch",
      isPrimary,
      buttons,
      pressure: buttons / 2,
    };
    const raise = (/** @type {string} */ type) =>
      this.#mouse.raise(type, pointer, target, { ...finger.spot, target, offsetX, offsetY });
    if (pointerType === "pointerdown") raise("pointerover");
    raise(pointerType);
    if (!buttons) raise("pointerout");

    /** @param {[number, Finger]} entry */
    const touchOf = ([identifier, it]) => ({
      ...placeOf(it.spot),
      identifier,
      target: it.start.target,
      force: 1,
      radiusX: 1,
      radiusY: 1,
    });
    const touches = Array.from(this.held, touchOf);
    const lists = {
      touches: touchList(touches),
      targetTouches: touchList(touches.filter((touch) => touch.target === target)),
      changedTouches: touchList([touchOf([id, finger])]),
    };
    return this.#page.events.fireInput(target, touchType, lists, "TouchEvent");
  }
}
