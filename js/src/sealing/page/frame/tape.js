// A run in the frame, with its generator and its checkpoints. It does for a page game what a `Session` does
// for any other, at a fraction of the download.

import { digestOf } from "../../../game/chance.js";
import { isCheckpoint } from "../../../game/recording.js";
import { cyrb128 } from "../../../rng/hash.js";
import { bareSfc32 } from "../../../rng/sfc32.js";
import { Run } from "../run.js";

/** @import { Replay } from "../../../game/replay.js" */
/** @import { PageGame } from "../../../page.js" */
/** @import { Manifest, Side } from "../types.js" */

export class Tape {
  /** @type {[steps: number, digest: string][]} */
  checkpoints = [];
  /** Each step up to this one gets a checkpoint, so that a developer learns where the two sides first differ. */
  denseSteps = 0;
  #generator;
  #recorded;

  /**
   * @param {PageGame} game
   * @param {Manifest} manifest
   * @param {Side} side
   * @param {Replay} replay Its actions are those that `playRecorded` plays.
   */
  constructor(game, manifest, side, { seed, options, actions, repeats }) {
    const defaults = Object.entries(game.options ?? {}).map(([name, spec]) => [name, spec.default]);
    this.run = new Run(game, manifest, side, {
      seed,
      options: JSON.stringify({ ...Object.fromEntries(defaults), ...options }),
    });
    this.recordedSteps = actions.reduce(
      (/** @type {number} */ sum, _, at) => sum + (repeats?.[at] ?? 1),
      0,
    );
    this.#generator = bareSfc32(cyrb128(seed));
    this.#recorded = (function* () {
      for (const [at, action] of actions.entries()) {
        for (let left = repeats?.[at] ?? 1; left > 0; left--) yield action;
      }
    })();
  }

  /** Plays the next recorded action, once the files that the game waits for have come. */
  async playRecorded() {
    const { run } = this;
    const { underway } = run.loop;
    while (underway.size > 0) await underway.values().next().value;
    const action = this.#recorded.next().value;
    if (run.scores || !Array.isArray(action) || !run.allows(action)) {
      throw new Error(`step ${run.ticks}: ${JSON.stringify(action)} is not legal`);
    }
    this.play(action);
  }

  /** @param {unknown[]} action */
  play(action) {
    const { run } = this;
    const failure = run.step(action, this.#luck);
    if (failure !== undefined) throw new Error(failure);
    if (run.scores || run.ticks <= this.denseSteps || isCheckpoint(run.ticks)) {
      this.checkpoints.push([run.ticks, this.digest()]);
    }
  }

  /** A tick after the end, in which the game can show its own ending. */
  idle() {
    this.run.step([], this.#luck);
  }

  digest() {
    const fingerprint = JSON.stringify(this.run.fingerprint());
    const state = Array.from(this.#generator.state, (word) => word >>> 0);
    return digestOf({ main: { generator: "sfc32", state }, streams: {} }, fingerprint);
  }

  #luck = () => this.#generator.nextWord() / 2 ** 32;
}
