// What a session has played, with its checkpoints, and the replay that comes of it.

import { Runs } from "./runs.js";

/** @import { GeneratorSpec } from "./generator-spec.js" */
/** @import { Json } from "./json.js" */
/** @import { Play } from "./play.js" */
/** @import { Replay } from "./replay.js" */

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

/**
 * The checkpoint of this moment, in a list. Validity never depends on checkpoints, so the list is
 * empty for a state that has no digest.
 * @type {(play: Play) => Checkpoint[]}
 */
function checkpointOf(play) {
  try {
    return [[play.steps, play.digest()]];
  } catch {
    return [];
  }
}

/** Copies of a recording share their past, so one costs the same at any length. */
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

  /** @param {Play} play */
  addCheckpoint(play) {
    this.checkpoints.push(...checkpointOf(play));
  }

  /**
   * Plays and records `runs` from the start of a game, in batches that end at the checkpoints.
   * @param {Play} play
   * @param {Runs} runs
   */
  playAll(play, runs) {
    const take = runs.cursor();
    for (let checkpoint = 16; checkpoint <= runs.steps; checkpoint *= 4) {
      play.playAll(take(checkpoint - play.steps));
      this.addCheckpoint(play);
    }
    play.playAll(take(Infinity));
    this.#latest = runs;
  }

  /**
   * The replay up to where `play` stands. It ends with a checkpoint, unless the rules have failed.
   * @param {Play} play
   * @param {{generator: GeneratorSpec | undefined, hasFailed: boolean}} settings
   * @returns {Replay<any>}
   */
  toReplay(play, { generator, hasFailed }) {
    const { host, chance, options, scores, steps } = play;
    const { actions, repeats } = this.runs();
    const checkpoints = [...this.checkpoints];
    if (!hasFailed && checkpoints.at(-1)?.[0] !== steps) checkpoints.push(...checkpointOf(play));
    const replay = {
      sameluck: 1,
      game: host.info.id,
      version: host.info.version,
      seed: chance.seed,
      options,
      generator,
      actions,
      repeats: repeats.some((count) => count > 1) ? repeats : undefined,
      result: scores ? { scores } : undefined,
      checkpoints: checkpoints.length > 0 ? checkpoints : undefined,
    };
    // The round trip drops the undefined keys, and gives the caller a copy of their own.
    return JSON.parse(JSON.stringify(replay));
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
