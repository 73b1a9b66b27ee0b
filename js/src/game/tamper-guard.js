import { Baseline } from "../state/baseline.js";
import { GameError } from "./error.js";

/** @import { Play } from "./play.js" */

/** @typedef {Play["host"] & {liveVariables?: () => object | undefined}} Host */

/**
 * Under `vite dev` a large state is compared only now and then, at about this many values a step.
 */
const VALUES_A_STEP = 10_000;

/** The variables of a sealed game's modules, as they were at one moment. */
class VariablesBaseline {
  #host;
  #values;
  #baseline;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#values = { ...host.liveVariables?.() };
    this.#baseline = new Baseline(this.#values, String);
  }

  get size() {
    return this.#baseline.size;
  }

  change() {
    Object.assign(this.#values, this.#host.liveVariables?.());
    return this.#baseline.change();
  }
}

/**
 * Notices when a page changes the state, or a sealed game's variables, between two steps. The
 * server would reject such a run, so `watchState` tells the developer at once.
 */
export class TamperGuard {
  #valuesAStep;
  /** @type {Baseline | undefined} */
  #baseline;
  /** @type {VariablesBaseline | undefined} */
  #variables;
  /** A change to the variables that was noticed before a question. @type {string | undefined} */
  #earlierChange;
  #stepsToSkip = 0;

  /** @param {number} valuesAStep */
  constructor(valuesAStep) {
    this.#valuesAStep = valuesAStep;
  }

  /** The Vite plugin sets the global in development. @param {boolean | undefined} setting */
  static for(setting) {
    if (setting !== undefined) return setting ? new TamperGuard(Infinity) : undefined;
    return "__SAMELUCK_WATCH_STATE__" in globalThis ? new TamperGuard(VALUES_A_STEP) : undefined;
  }

  /** Takes the baselines for the next step, unless that one is skipped. @param {Play} play */
  remember({ host }) {
    this.#baseline = undefined;
    this.#variables = undefined;
    this.#earlierChange = undefined;
    if (this.#stepsToSkip-- > 0) return;
    this.#baseline = new Baseline(host.liveState());
    this.#variables = new VariablesBaseline(host);
    this.#stepsToSkip = Math.floor(
      (this.#baseline.size + this.#variables.size) / this.#valuesAStep,
    );
  }

  /**
   * Runs a question to the rules. It may fill a cache in a module, which is not the page's doing.
   * @template T
   * @param {Play} play
   * @param {() => T} question
   */
  ask({ host }, question) {
    const variables = this.#variables;
    if (!variables?.size) return question();
    this.#earlierChange ??= variables.change();
    try {
      return question();
    } finally {
      // A page may ask in every frame, so many variables are watched only up to its first question.
      this.#variables =
        variables.size <= this.#valuesAStep ? new VariablesBaseline(host) : undefined;
    }
  }

  /** @param {Play} play */
  requireUnchanged({ steps: step }) {
    const inState = this.#baseline?.change();
    if (inState !== undefined) {
      const message = `step ${step}: the state was changed outside the rules, so this run would be rejected: ${inState}`;
      throw new GameError("diverged", message, { step });
    }
    const inModule = this.#earlierChange ?? this.#variables?.change();
    if (inModule !== undefined) {
      const message = `step ${step}: a variable of the rules was changed outside them, so this run may be rejected: ${inModule}. For menus and previews, use a second load of the game`;
      throw new GameError("diverged", message, { step });
    }
  }
}
