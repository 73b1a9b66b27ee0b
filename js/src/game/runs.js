import { frozenCopy, sameJson } from "./json.js";

/** @import { Json } from "./json.js" */
/** @import { Replay } from "./replay.js" */

/** Canonical actions, as runs of one action that are never expanded in memory. */
export class Runs {
  /** @type {Json[]} */
  actions = [];
  /** @type {number[]} */
  repeats = [];
  steps = 0;

  /** @param {Replay} replay One that `readReplay` gave, so its text is well formed. */
  static of({ actions, repeats }) {
    const runs = new Runs();
    runs.actions = actions.map((action) =>
      typeof action === "string" ? action : frozenCopy(action),
    );
    runs.repeats = repeats ?? actions.map(() => 1);
    runs.steps = runs.repeats.reduce((sum, count) => sum + count, 0);
    return runs;
  }

  /**
   * @param {Json} action
   * @param {number} count
   */
  push(action, count) {
    const last = this.actions.length - 1;
    if (last >= 0 && sameJson(action, this.actions[last])) {
      this.repeats[last] += count;
    } else {
      this.actions.push(action);
      this.repeats.push(count);
    }
    this.steps += count;
  }

  /**
   * The action of `step`.
   * @param {number} step
   */
  at(step) {
    let before = 0;
    return this.actions.find((_, run) => {
      before += this.repeats[run];
      return step < before;
    });
  }

  /** A function that cuts off the next `steps` steps each time it is called. */
  cursor() {
    let run = 0;
    let takenFromRun = 0;
    /** @param {number} steps */
    return (steps) => {
      const piece = new Runs();
      while (run < this.actions.length && piece.steps < steps) {
        const count = Math.min(this.repeats[run] - takenFromRun, steps - piece.steps);
        piece.push(this.actions[run], count);
        takenFromRun += count;
        if (takenFromRun === this.repeats[run]) {
          run++;
          takenFromRun = 0;
        }
      }
      return piece;
    };
  }
}
