import { Runs } from "./runs.js";

/** @import { Json } from "./json.js" */

/** @typedef {[steps: number, digest: string]} Checkpoint */

/**
 * A stretch of actions that no longer changes, and the one before it.
 * @typedef {{runs: Runs, before: Stretch | undefined}} Stretch
 */

/**
 * A replay gets a checkpoint after 0, 16, 64, 256, … steps: a few, however long it is.
 * @param {number} steps
 */
export const isCheckpoint = (steps) =>
  steps === 0 || (steps >= 16 && /^10*$/.test(steps.toString(4)));

/** What a session has played. Copies share their past, so one costs the same at any length. */
export class Recording {
  /** @type {Stretch | undefined} */
  #past;
  #latest;

  /**
   * @param {Runs} runs
   * @param {Checkpoint[]} checkpoints
   */
  constructor(runs = new Runs(), checkpoints = []) {
    this.#latest = runs;
    this.checkpoints = checkpoints;
  }

  /** @param {Json} action */
  push(action) {
    this.#latest.push(action, 1);
  }

  copy() {
    if (this.#latest.steps > 0) {
      this.#past = { runs: this.#latest, before: this.#past };
      this.#latest = new Runs();
    }
    const copy = new Recording(new Runs(), [...this.checkpoints]);
    copy.#past = this.#past;
    return copy;
  }

  runs() {
    if (!this.#past) return this.#latest;
    const all = new Runs();
    const stretches = [this.#latest];
    for (let at = /** @type {Stretch | undefined} */ (this.#past); at; at = at.before)
      stretches.push(at.runs);
    for (const { actions, repeats } of stretches.reverse()) {
      for (let run = 0; run < actions.length; run++) all.push(actions[run], repeats[run]);
    }
    return all;
  }
}
