// Says how many ticks are due at each of the screen's frames, whatever its refresh rate.

/** After a stall the game goes on from where it was, and does not rush. */
const MAX_TICKS_IN_A_FRAME = 4;

export class Pace {
  #tickLength;
  /** In ticks. It starts halfway, so that the jitter of a screen at the game's own rate gives no double ticks. */
  #owed = 0.5;
  /** @type {number | undefined} */
  #lastFrame;

  /** @param {number} ticksPerSecond */
  constructor(ticksPerSecond) {
    this.#tickLength = 1000 / ticksPerSecond;
  }

  /** @param {number} now The frame's time. */
  ticksDue(now) {
    const passed = (now - (this.#lastFrame ?? now)) / this.#tickLength;
    const most = MAX_TICKS_IN_A_FRAME * Math.max(1, 1000 / 60 / this.#tickLength);
    this.#lastFrame = now;
    this.#owed += Math.min(most, passed);
    const due = Math.floor(this.#owed);
    this.#owed -= due;
    // A screen at the game's own rate still drifts a little. Pulling the remainder back towards a half
    // keeps that drift from adding up to a skipped or a double tick.
    if (Math.abs(passed - 1) < 0.1) this.#owed += (0.5 - this.#owed) / 100;
    return due;
  }
}
