// Moves a projector in time: it plays at a speed, and jumps without holding up the page.

/** @import { Motion, Position, Projector } from "./types.js" */

/** After a stall, playing goes on where it was. */
const LONGEST_FRAME_MILLISECONDS = 250;
/**
 * At this pace or below, steps are turns, and the pause between two begins when an animation ends.
 */
const MOST_TURNS_PER_SECOND = 4;

/**
 * @typedef {object} Viewer
 * @property {() => number} stepsPerSecond
 * @property {(position: Position, motion: Motion) => unknown} show It is awaited.
 * @property {() => void} onChange Called when any of the playback's fields has changed.
 * @property {(error: unknown) => void} onFault Nothing moves afterwards.
 */

export class Playback {
  isPlaying = false;
  speed = 1;
  /** The step that is on show. */
  step = 0;
  /** The step that a jump is on its way to. @type {number | undefined} */
  target;
  /** How far a long jump has come, from 0 to 1. @type {number | undefined} */
  progress;
  #projector;
  #viewer;
  #signal;
  /** @type {Promise<void> | undefined} */
  #running;
  #stepsDue = 0;
  #lastTime = 0;
  /** Ends the wait for the next animation frame. */
  #wake = () => {};

  /**
   * @param {Projector} projector
   * @param {number} steps
   * @param {Viewer} viewer
   * @param {AbortSignal} signal
   */
  constructor(projector, steps, viewer, signal) {
    this.#projector = projector;
    /** @readonly */
    this.steps = steps;
    this.#viewer = viewer;
    this.#signal = signal;
  }

  /** At the end, it starts again. */
  play() {
    if ((this.target ?? this.step) === this.steps) this.target = 0;
    this.isPlaying = true;
    this.#stepsDue = 0;
    this.#lastTime = performance.now();
    this.#start();
  }

  pause() {
    this.isPlaying = false;
    this.#start();
  }

  /** Pauses at a step. A later jump replaces one that is under way. @param {number} step */
  seek(step) {
    this.target = Math.min(Math.max(Math.round(step) || 0, 0), this.steps);
    this.isPlaying = false;
    return this.#start();
  }

  #start() {
    this.#viewer.onChange();
    this.#wake();
    this.#running ??= this.#run();
    return this.#running;
  }

  /** One move at a time, so that a jump never lands in the middle of an animation. */
  async #run() {
    try {
      // This waits for a microtask, so that commands which come together cause only one move.
      await undefined;
      while (!this.#signal.aborted && (this.isPlaying || this.target !== undefined)) {
        if (this.target !== undefined) await this.#jump(this.target);
        else if (this.step < this.steps) await this.#playOn();
        else this.pause();
      }
    } catch (error) {
      this.isPlaying = false;
      this.target = this.progress = undefined;
      if (!this.#signal.aborted) this.#viewer.onFault(error);
    }
    this.#running = undefined;
  }

  /** @param {number} target */
  async #jump(target) {
    const motion = { isPlaying: false, speed: this.speed };
    const position = await this.#projector.advance(target, motion);
    if (position.step === target || position.failure) {
      await this.#arrive(position, motion);
      if (this.target === target) this.target = undefined;
      this.#lastTime = performance.now();
      this.#viewer.onChange();
    } else {
      this.progress = position.step / target;
      this.#viewer.onChange();
      await nextTask();
    }
  }

  async #playOn() {
    await new Promise((resolve) => {
      this.#wake = () => resolve(undefined);
      requestAnimationFrame(resolve);
    });
    if (!this.isPlaying || this.target !== undefined || this.#signal.aborted) return;
    const pace = this.#viewer.stepsPerSecond();
    const now = performance.now();
    const elapsed = Math.min(now - this.#lastTime, LONGEST_FRAME_MILLISECONDS);
    this.#lastTime = now;
    this.#stepsDue += (elapsed * pace * this.speed) / 1000;
    if (this.#stepsDue < 1) return;

    const isTurnBased = pace <= MOST_TURNS_PER_SECOND;
    const target = Math.min(this.step + (isTurnBased ? 1 : Math.floor(this.#stepsDue)), this.steps);
    this.#stepsDue %= 1;
    const motion = { isPlaying: true, speed: this.speed };
    // Rules that are too slow for this speed are shown at the speed that they can keep.
    let position = await this.#projector.advance(target, motion);
    if (position.step < target && !position.failure) {
      position = await this.#projector.advance(position.step, motion);
    }
    await this.#arrive(position, motion);
    if (isTurnBased) this.#lastTime = performance.now();
  }

  /** @type {(position: Position, motion: Motion) => Promise<void>} */
  async #arrive(position, motion) {
    if (this.#signal.aborted) return;
    this.step = position.step;
    this.progress = undefined;
    if (position.failure) this.isPlaying = false;
    this.#viewer.onChange();
    await this.#viewer.show(position, motion);
  }
}

/** Lets the page draw and take input. Unlike a timer, this is not slowed down in a hidden tab. */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}
