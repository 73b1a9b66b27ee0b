import { Watch } from "../state/watch.js";
import { GameError } from "./error.js";

/** @import { Play } from "./play.js" */

/** Unless it is asked for by name, watching compares about this many values a step. */
const VALUES_A_STEP = 10_000;

/** Holds a page to leaving the state alone between steps. */
export class Watchman {
  #valuesAStep;
  /** @type {Watch | undefined} */
  #watch;
  #stepsToSkip = 0;

  /** @param {number} valuesAStep */
  constructor(valuesAStep) {
    this.#valuesAStep = valuesAStep;
  }

  /** The Vite plugin sets the global in development. @param {boolean | undefined} setting */
  static for(setting) {
    if (setting !== undefined) return setting ? new Watchman(Infinity) : undefined;
    return "__SAMELUCK_WATCH_STATE__" in globalThis ? new Watchman(VALUES_A_STEP) : undefined;
  }

  /** @param {Play} play */
  note(play) {
    this.#watch = this.#stepsToSkip-- > 0 ? undefined : new Watch(play.host.liveState());
    if (this.#watch) this.#stepsToSkip = Math.floor(this.#watch.size / this.#valuesAStep);
  }

  /** @param {Play} play */
  requireUnchanged({ steps: step }) {
    const change = this.#watch?.change();
    if (change === undefined) return;
    const message = `step ${step}: the state was changed outside the rules, so this run would be rejected: ${change}`;
    throw new GameError("diverged", message, { step });
  }
}
