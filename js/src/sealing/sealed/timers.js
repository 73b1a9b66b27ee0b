// Timers and animation frames that follow a game's ticks.

/** @typedef {{id: number, due: number, period: number | undefined, task: () => void}} Timer */

/** Browsers slow a chain of timers to this many milliseconds, which also makes each tick finite. */
const SHORTEST_CHAINED_DELAY = 4;
/** A tick's time is a fraction, whose rounding must not make a timer a tick late. */
const ROUNDING = 1e-6;

export class Timers {
  /** Milliseconds since the start. */
  now = 0;
  #lastId = 0;
  /** In the order in which they fire. @type {Timer[]} */
  #timers = [];
  /** @type {Timer | undefined} */
  #firing;
  /** @type {Map<number, (now: number) => void>} */
  #frames = new Map();

  /**
   * @param {() => void} task
   * @param {unknown} delay
   * @param {boolean} [repeats]
   */
  set(task, delay, repeats = false) {
    const shortest = this.#firing || repeats ? SHORTEST_CHAINED_DELAY : 0;
    const wait = Math.max(shortest, Number(delay) | 0);
    // A timer fires at the tick after its time. One that it sets counts from that time and not from the
    // tick, so that a loop of timers keeps its pace.
    const due = (this.#firing?.due ?? this.now) + wait;
    const id = ++this.#lastId;
    this.#schedule({ id, due, period: repeats ? wait : undefined, task });
    return id;
  }

  /** @param {unknown} id */
  clear(id) {
    const index = this.#timers.findIndex((timer) => timer.id === Number(id));
    if (index >= 0) this.#timers.splice(index, 1);
  }

  /** @param {(now: number) => void} callback */
  requestFrame(callback) {
    this.#frames.set(++this.#lastId, callback);
    return this.#lastId;
  }

  /** @param {unknown} id */
  cancelFrame(id) {
    this.#frames.delete(Number(id));
  }

  /**
   * Fires the timers that are due, and then the animation frames.
   * @param {(task: () => void) => void} run Runs one task, and the promises that it settles.
   */
  fire(run) {
    while (this.#timers.length > 0 && this.#timers[0].due <= this.now + ROUNDING) {
      const timer = /** @type {Timer} */ (this.#timers.shift());
      if (timer.period !== undefined) this.#schedule({ ...timer, due: timer.due + timer.period });
      this.#firing = timer;
      run(timer.task);
    }
    this.#firing = undefined;

    // A frame that is requested from here on waits for the next tick.
    const lastId = this.#lastId;
    for (const [id, callback] of this.#frames) {
      if (id > lastId) break;
      this.#frames.delete(id);
      run(() => callback(this.now));
    }
  }

  /** @param {Timer} timer */
  #schedule(timer) {
    let index = this.#timers.length;
    while (index > 0 && this.#timers[index - 1].due > timer.due) index--;
    this.#timers.splice(index, 0, timer);
  }

  /** The global functions that use these timers. */
  globals() {
    /** @type {(repeats: boolean) => (callback: any, delay?: unknown, ...values: unknown[]) => number} */
    const setter =
      (repeats) =>
      (callback, delay, ...values) =>
        this.set(() => callback?.(...values), delay, repeats);
    return {
      setTimeout: setter(false),
      setInterval: setter(true),
      clearTimeout: this.clear.bind(this),
      clearInterval: this.clear.bind(this),
      requestAnimationFrame: this.requestFrame.bind(this),
      cancelAnimationFrame: this.cancelFrame.bind(this),
    };
  }
}
