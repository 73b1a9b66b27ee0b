// Every way in which the draws of one call can fall, found as in the odds crate's `branches.rs`: a run
// repeats the path so far, and the real generator answers the draws beyond it.

import { isData } from "/sameluck/state/unsaved.js";

/** @import { Draws } from "/sameluck/game/luck.js" */

const MAX_DRAWS = 1000;

/**
 * One draw on the path to the current leaf. Its outcomes are equally likely, unless it has `weights`
 * or a `chance`. The path before it has the probability `times` / `outOf`, times the `chances`.
 * @typedef {object} Fork
 * @property {string} kind
 * @property {number} sign What the rules asked for, to notice if they ask for something else.
 * @property {number} count
 * @property {number} total
 * @property {number[] | undefined} weights
 * @property {number | undefined} chance
 * @property {number[] | undefined} places Where each kind of item begins in its list.
 * @property {number[] | undefined} order What sorts that list, if it needs sorting.
 * @property {number} first
 * @property {number} outcome
 * @property {bigint} times
 * @property {bigint} outOf With this draw's total.
 * @property {string} chances
 * @property {string} unit `outOf` and `chances` as text.
 */

/** @type {(fork: Fork) => number} */
const weightOf = (fork) => (fork.weights ? fork.weights[fork.outcome] : 1);

/** @type {(fork: Fork) => string} */
const factorOf = ({ chance, outcome }) =>
  chance === undefined ? "" : `*${outcome ? "" : "!"}${chance}`;

/** @type {(one: number | string, other: number | string) => number} */
const byKind = (one, other) => {
  if (typeof one !== typeof other) return typeof one === "number" ? -1 : 1;
  return one < other ? -1 : Number(one > other);
};

/** Where each item stands in a list. @param {ArrayLike<unknown>} list */
function placesOfEach(list) {
  /** @type {Map<unknown, number[]>} */
  const items = new Map();
  for (let place = 0; place < list.length; place++) {
    const places = items.get(list[place]);
    if (places) places.push(place);
    else items.set(list[place], [place]);
  }
  return items;
}

export class Branches {
  /** @type {Fork[]} */
  path = [];
  /** Why the call cannot be followed. It outlives a `catch` in the rules. @type {unknown} */
  obstacle;
  #depth = 0;

  /** @param {Draws} real */
  constructor(real) {
    /** @type {(kind: string, hit: () => boolean, probability: number, odds: Partial<Fork>) => boolean} */
    const coin = (kind, hit, probability, odds) =>
      (this.#known(kind, probability) ?? this.#add(kind, probability, +hit(), odds)).outcome === 1;
    /** @type {(kind: string, sign: number, weights: number[], more?: Partial<Fork>) => Fork} */
    const weigh = (kind, sign, weights, more) =>
      this.#add(kind, sign, real.weighted(weights), { weights, ...more });

    /** @type {Draws} */
    this.draws = {
      int: (kind, low, high) => {
        const count = high - low + 1;
        const known = this.#known(kind, count);
        return (
          low +
          (known ?? this.#add(kind, count, real.int(kind, low, high) - low, { count })).outcome
        );
      },
      belowUnbiased: (count) =>
        (
          this.#known("below", count) ??
          this.#add("below", count, real.belowUnbiased(count), { count })
        ).outcome,
      chance: (probability) => {
        if (probability <= 0 || probability >= 1) return real.chance(probability);
        return coin("chance", () => real.chance(probability), probability, {
          count: 2,
          chance: probability,
        });
      },
      ratio: (times, outOf) => {
        const hits = Math.min(Math.max(times, 0), outOf);
        return coin("ratio", () => real.ratio(times, outOf), hits / (outOf || 1), {
          weights: [outOf - hits, hits],
        });
      },
      weighted: (weights) => {
        const sign = weights.reduce((sum, weight) => sum / 2 + weight, 0);
        return (this.#known("weighted", sign) ?? weigh("weighted", sign, weights)).outcome;
      },
      // Only the very same object is alike, since the rules may change the one that they pick.
      pick: (list) => {
        let fork = this.#known("pick", list.length);
        if (!fork) {
          const kinds = [...placesOfEach(list).values()];
          fork = weigh(
            "pick",
            list.length,
            kinds.map((places) => places.length),
            { places: kinds.map((places) => places[0]) },
          );
        }
        return list[/** @type {number[]} */ (fork.places)[fork.outcome]];
      },
      take: (list, key) => {
        let fork = this.#known("take", list.length);
        if (!fork) {
          const { weights, ...more } = sortIntoKinds(list, key);
          fork = weigh("take", list.length, weights, more);
        }
        return takeKind(list, fork, key !== undefined);
      },
      float: (kind) => this.stop({ Continuous: kind }),
      seed: () => this.stop({ Continuous: "seed" }),
      stream: () => this.draws,
    };
  }

  /** @type {(obstacle: unknown) => never} */
  stop(obstacle) {
    this.obstacle ??= obstacle;
    throw new RangeError("exact odds cannot follow this");
  }

  /** Runs `call` down the path, and extends the path to a leaf. @param {() => void} call */
  run(call) {
    this.#depth = 0;
    call();
    if (this.#depth < this.path.length) this.stop("Impure");
  }

  /** Moves to the next leaf. False, with an empty path, if there is none. */
  advance() {
    for (let fork = this.path.at(-1); fork; this.path.pop(), fork = this.path.at(-1)) {
      do fork.outcome = (fork.outcome + 1) % fork.count;
      while (weightOf(fork) === 0);
      if (fork.outcome !== fork.first) return true;
    }
    return false;
  }

  /** The leaf is `times` as likely as its `unit`, such as `52*0.1*!0.5` for 1/52 × 0.1 × (1 − 0.5). */
  get unit() {
    const last = this.path.at(-1);
    return last ? last.unit + factorOf(last) : "1";
  }

  get times() {
    const last = this.path.at(-1);
    if (!last) return 1n;
    return last.weights ? last.times * BigInt(weightOf(last)) : last.times;
  }

  get outline() {
    return this.path.map(({ kind, count }) => [kind, count]);
  }

  get roughProbability() {
    return this.path.reduce((product, fork) => {
      const { chance, outcome, total } = fork;
      if (chance === undefined) return (product * weightOf(fork)) / total;
      return product * (outcome ? chance : 1 - chance);
    }, 1);
  }

  /** @type {(kind: string, sign: number) => Fork | undefined} */
  #known(kind, sign) {
    if (this.#depth === this.path.length) return undefined;
    const fork = this.path[this.#depth++];
    if (fork.kind !== kind || fork.sign !== sign) this.stop("Impure");
    return fork;
  }

  /** @type {(kind: string, sign: number, first: number, odds: Partial<Fork>) => Fork} */
  #add(kind, sign, first, { weights, count = weights?.length ?? 1, chance, places, order }) {
    if (++this.#depth > MAX_DRAWS) this.stop({ Endless: this.outline });
    const last = this.path.at(-1);
    const total = weights?.reduce((sum, weight) => sum + weight) ?? (chance ? 1 : count);
    const outOf = (last?.outOf ?? 1n) * BigInt(total);
    const chances = last ? last.chances + factorOf(last) : "";
    const [times, unit] = [this.times, outOf + chances];
    const fork = {
      kind,
      sign,
      count,
      total,
      weights,
      chance,
      places,
      order,
      first,
      outcome: first,
      times,
      outOf,
      chances,
      unit,
    };
    this.path.push(fork);
    return fork;
  }
}

/** @type {(list: any[], key?: (item: any) => unknown) => {weights: number[], places: number[], order?: number[]}} */
function sortIntoKinds(list, key) {
  let kinds = list.map((item, place) => {
    const kind = key ? key(item) : item;
    if (Number.isFinite(kind)) return kind;
    const text = JSON.stringify(kind);
    return text !== undefined && isData(kind) ? text : `#${place}`;
  });
  let order;
  if (kinds.some((kind, place) => place > 0 && byKind(kinds[place - 1], kind) > 0)) {
    order = [...kinds.keys()].sort((one, other) => byKind(kinds[one], kinds[other]));
    kinds = order.map((place) => kinds[place]);
  }
  const [weights, places] = /** @type {number[][]} */ ([[], []]);
  for (let place = 0; place < kinds.length; place++) {
    if (place > 0 && kinds[place] === kinds[place - 1]) weights[weights.length - 1]++;
    else {
      weights.push(1);
      places.push(place);
    }
  }
  return { weights, places, order };
}

/**
 * Leaves the list sorted, so that equal bags are equal states. It always gives the first item of the
 * kind, or a seat could tell from its card how many others were dealt.
 * @type {(list: any[], fork: Fork, hasKey: boolean) => any}
 */
function takeKind(list, fork, hasKey) {
  const { order } = fork;
  if (order) {
    const items = list.slice();
    for (let place = 0; place < order.length; place++) list[place] = items[order[place]];
  }
  const start = /** @type {number[]} */ (fork.places)[fork.outcome];
  const first = list[start];
  const [removed] = list.splice(start + weightOf(fork) - 1, 1);
  return hasKey && removed !== first ? copyOf(first) : removed;
}

/**
 * A copy of JSON data, in a fraction of the time that parsing takes.
 * @param {any} data
 */
export function copyOf(data) {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) {
    const copy = data.slice();
    for (let index = 0; index < copy.length; index++) {
      if (typeof copy[index] === "object") copy[index] = copyOf(copy[index]);
    }
    return copy;
  }
  const copy = { ...data };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = copyOf(copy[key]);
  return copy;
}
