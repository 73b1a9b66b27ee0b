/** @typedef {"up" | "right" | "down" | "left"} Way */

/** @type {Record<string, Way | undefined>} By position on the keyboard, so WASD works on any layout. */
const KEYS = {
  ArrowUp: "up",
  KeyW: "up",
  ArrowRight: "right",
  KeyD: "right",
  ArrowDown: "down",
  KeyS: "down",
  ArrowLeft: "left",
  KeyA: "left",
};

/** @type {Record<Way, Way>} */
const OPPOSITE = { up: "down", right: "left", down: "up", left: "right" };

const MOST_QUEUED_TURNS = 3;
const SWIPE_PIXELS = 20;

/** Turns wait here for a tick each, so that two quick presses make a U-turn and neither is lost. */
export class TurnQueue {
  /** @type {Way[]} */
  #turns = [];

  /** @param {Way} heading */
  constructor(heading) {
    /** Where the snake will be heading once the queue is empty. */
    this.last = heading;
  }

  /** @param {Way} way */
  push(way) {
    if (way === this.last || way === OPPOSITE[this.last]) return;
    if (this.#turns.length === MOST_QUEUED_TURNS) return;
    this.#turns.push(way);
    this.last = way;
  }

  /** The next tick's button. */
  take() {
    return this.#turns.shift() ?? "none";
  }
}

/** @param {KeyboardEvent} event */
export const wayOfKey = (event) => KEYS[event.code];

/**
 * Reports swipes. One finger can steer round several corners without lifting.
 * @param {HTMLElement} area
 * @param {(event: PointerEvent) => boolean} mayBegin
 * @param {(way: Way) => void} steer
 */
export function onSwipe(area, mayBegin, steer) {
  /** @type {PointerEvent | undefined} */
  let anchor;
  area.onpointerdown = (event) => {
    anchor = mayBegin(event) ? event : undefined;
  };
  area.onpointermove = (event) => {
    if (anchor?.pointerId !== event.pointerId || event.buttons === 0) return;
    const dx = event.clientX - anchor.clientX;
    const dy = event.clientY - anchor.clientY;
    if (Math.max(Math.abs(dx), Math.abs(dy)) < SWIPE_PIXELS) return;
    anchor = event;
    if (Math.abs(dx) > Math.abs(dy)) steer(dx > 0 ? "right" : "left");
    else steer(dy > 0 ? "down" : "up");
  };
}
