// One draw on the path to a leaf, with the probability of the path up to its current outcome.

/** @import { Sets } from "./sets.js" */

/**
 * One of these: so many equally likely outcomes, their weights, the chance of outcome 1, or sets.
 * @typedef {{count?: number, weights?: number[], chance?: number, sets?: Sets}} Odds
 */

const FINE_STEPS = Number.MAX_SAFE_INTEGER;

export class Fork {
  outcome = 0;
  /** How many paths of this length there would be, if all draws at one depth were alike. */
  breadth = 1;
  /** What the draw has worked out about its list, for the runs that repeat it. @type {any} */
  detail;
  // The path up to here has the probability `#timesBefore` × `#weight` / `#outOf` × the factors. Those
  // are the chances, and whatever has grown too large for a number.
  #timesBefore = 1;
  #outOf = 1;
  #factors = "";
  #unit = "";

  /**
   * @param {string} kind
   * @param {number} sign What the rules asked for, to notice if they ask for something else.
   * @param {Odds} odds
   * @param {Fork | undefined} before
   */
  constructor(kind, sign, { count = 2, weights, chance, sets }, before) {
    this.kind = kind;
    this.sign = sign;
    this.weights = weights;
    this.chance = chance;
    this.sets = sets;
    this.count = sets?.count() ?? weights?.length ?? count;
    this.total =
      sets?.total ?? weights?.reduce((sum, weight) => sum + weight) ?? (chance ? 1 : count);
    this.breadth = (before?.breadth ?? 1) * this.count;
    while (weights?.[this.outcome] === 0) this.outcome++;
    this.#outOf = this.total;
    if (!before) return;
    this.#factors = before.#factors + before.#ownFactor;
    if (before.#outOf * this.total > Number.MAX_SAFE_INTEGER) {
      this.#factors += `*${before.times}/${before.#outOf}`;
    } else {
      this.#timesBefore = before.times;
      this.#outOf *= before.#outOf;
    }
  }

  /** The path's probability is `times` its `unit`. @returns {number} */
  get times() {
    return this.#timesBefore * this.#weight;
  }

  get unit() {
    this.#unit ||= this.#outOf + this.#factors;
    return this.chance === undefined ? this.#unit : this.#unit + this.#ownFactor;
  }

  /** Of this draw alone. */
  get roughProbability() {
    if (this.chance === undefined) return this.#weight / this.total;
    return this.outcome ? this.chance : 1 - this.chance;
  }

  /** Moves to the next possible outcome, if there is one. */
  advance() {
    do this.outcome++;
    while (this.weights?.[this.outcome] === 0);
    if (this.outcome >= this.count) return false;
    this.sets?.advance();
    return true;
  }

  /** Moves to an outcome that is drawn by chance. @param {(n: number) => number} below */
  draw(below) {
    if (this.sets) this.sets.draw(below);
    else if (this.chance) this.outcome = Number(below(FINE_STEPS) < this.chance * FINE_STEPS);
    else if (this.weights) this.outcome = indexOfShare(this.weights, below(this.total));
    else this.outcome = below(this.count);
  }

  get #weight() {
    if (this.sets) return this.sets.ways;
    return this.weights ? this.weights[this.outcome] : 1;
  }

  get #ownFactor() {
    if (this.chance === undefined) return "";
    return `*${this.outcome ? "" : "!"}${this.chance}`;
  }
}

/** The first index whose running total exceeds `share`. @type {(weights: number[], share: number) => number} */
export function indexOfShare(weights, share) {
  let total = 0;
  return weights.findIndex((weight) => {
    total += weight;
    return total > share;
  });
}
