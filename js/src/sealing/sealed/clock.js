// The time that sealed code sees. It moves only between steps.

import { hexOf, sha256 } from "../../rng/sha2.js";
import { Timers } from "./timers.js";

export const DEFAULT_TICKS_PER_SECOND = 60;
/** A game starts at one of the 2⁴¹ milliseconds, about 70 years, that follow the start of 2020. */
const EARLIEST_START = 1_577_836_800_000;
/** Far more readings than a step of any game makes, and few enough to stop a waiting loop at once. */
const MAX_READINGS = 1_000_000;

export class ClockError extends Error {}

export class Clock {
  timers = new Timers();
  ticks = 0;
  #seedOf;
  /** @type {number | undefined} */
  #start;
  #readings = 0;

  /** @param {() => string} seedOf Asked only if the game reads the date. */
  constructor(seedOf) {
    this.#seedOf = seedOf;
  }

  /** @param {unknown} ticksPerSecond The game's own, if it has one. */
  advance(ticksPerSecond) {
    const isGiven = typeof ticksPerSecond === "number" && ticksPerSecond > 0;
    this.timers.now = (++this.ticks * 1000) / (isGiven ? ticksPerSecond : DEFAULT_TICKS_PER_SECOND);
  }

  /** Call this whenever the game has given control back, which a waiting loop never does. */
  forgetReadings() {
    this.#readings = 0;
  }

  /** Milliseconds since the start. */
  elapsed() {
    if (++this.#readings > MAX_READINGS) {
      throw new ClockError(
        "this loop waits for the clock, which stands still within a step: count rounds, or go on in a timer",
      );
    }
    return this.timers.now;
  }

  /**
   * Many games seed their own generator from the date, so it follows from the seed. The hash keeps the
   * date from giving the seed away.
   */
  start() {
    if (this.#start === undefined) {
      const [high, low] = sha256(hexOf(`${this.#seedOf()}\0clock`));
      this.#start = EARLIEST_START + (high & 0x1ff) * 2 ** 32 + (low >>> 0);
    }
    return this.#start;
  }

  /** What `Date.now()` gives. */
  date() {
    return this.start() + Math.floor(this.elapsed());
  }

  /** The global `performance`. */
  performance() {
    const ignore = () => {};
    const performance = {
      now: () => this.elapsed(),
      mark: ignore,
      measure: ignore,
      clearMarks: ignore,
      clearMeasures: ignore,
      getEntriesByName: () => [],
      getEntriesByType: () => [],
    };
    return Object.defineProperty(performance, "timeOrigin", { get: () => this.start() });
  }
}
