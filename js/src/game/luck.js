import { loot } from "../rng/loot.js";
import { exponential, normal } from "../rng/variates.js";
import { weightedFloat } from "../rng/weights.js";
import { wideInt } from "../rng/wide.js";
import { sortHand } from "./hand.js";
import { brief } from "./json.js";

/** @import { Draws as GeneratorDraws } from "../rng/draws.js" */
/** @import { LootTable } from "../rng/loot.js" */

/**
 * The package's functions of these names, with `luck` as their generator.
 * @typedef {object} ComposedDraws
 * @property {(weights: ArrayLike<number>) => number} weightedFloat
 * @property {(table: LootTable) => number} loot
 * @property {(low: number, high: number) => number} wideInt
 * @property {(mean?: number, deviation?: number) => number} normal
 * @property {(rate?: number) => number} exponential
 */

/**
 * The rules' only source of chance. It never rewinds. Calling it is `next()`, so it can stand in
 * for `Math.random`. `take(list, key)` removes a random item and returns it; `key` says which items the
 * rules treat alike. `deal(deck, count, key)` takes `count` items, sorted by key and then by value, and
 * `roll(count, sides)` gives dice in ascending order; exact odds branch once for each such set.
 * `stream(name)` continues where that stream stopped, and its draws never shift
 * another's. `seed` is the seed's text, for a game that has a generator of its own.
 * @typedef {(() => number) & Omit<GeneratorDraws, "word" | "state"> & ComposedDraws
 *   & {stream: (name: string) => Luck, readonly seed: string,
 *   take: <T>(list: T[], key?: (item: T) => unknown) => T,
 *   deal: <T>(deck: T[], count: number, key?: (item: T) => unknown) => T[],
 *   roll: (count: number, sides: number) => number[]}} Luck
 */

/**
 * The few draws that all others are made of. Their arguments have the right types; they throw on a
 * bad range. `kind` is the name that a log of draws shows.
 * @typedef {object} Draws
 * @property {(kind: string, low: number, high: number) => number} int
 * @property {(kind: string, low: number, high: number) => number} float
 * @property {(n: number) => number} belowUnbiased
 * @property {(probability: number) => boolean} chance
 * @property {(times: number, outOf: number) => boolean} ratio
 * @property {(weights: number[]) => number} weighted
 * @property {(name: string) => Draws} stream
 * @property {() => string} seed
 * @property {(list: any) => any} [pick] Exact odds have their own, which branch once for items that are alike.
 * @property {(list: any[], key?: (item: any) => unknown) => any} [take]
 * @property {(deck: any[], count: number, key?: (item: any) => unknown) => any[]} [deal] In any order.
 * @property {(count: number, sides: number) => number[]} [roll] In any order.
 */

/**
 * `open` is true only while the rules may draw. `fault` keeps the first bad draw, so that it fails
 * the step even if the rules catch it.
 * @typedef {{open: boolean, hidesSeed: boolean, fault?: Error}} Gate
 */

const READ_SEED = Symbol();

/**
 * Every `luck` shares this getter of `seed`, since an object with a getter of its own is slow to
 * use.
 */
const SEED = {
  /** @this {any} */
  get() {
    return this[READ_SEED]();
  },
};

/** @param {unknown} value */
function whole(value) {
  if (Number.isSafeInteger(value)) return /** @type {number} */ (value);
  throw new RangeError(`${brief(value)} is not a whole number`);
}

/** @param {unknown} value */
function number(value) {
  if (typeof value === "number" && !Number.isNaN(value)) return value;
  throw new RangeError(`${brief(value)} is not a number`);
}

/** @param {unknown} value */
function weight(value) {
  if (typeof value === "number" && value >>> 0 === value) return value;
  throw new RangeError(`the weight ${brief(value)} is not a whole number from 0 to 4294967295`);
}

/** @param {any} list */
function lengthOf(list) {
  if (typeof list !== "function" && Number.isSafeInteger(list?.length)) return list.length;
  throw new RangeError(`${brief(list)} is not a list`);
}

/** @type {(list: unknown, key: unknown) => void} */
function requireDeck(list, key) {
  if (!Array.isArray(list)) throw new RangeError(`${brief(list)} is not a list`);
  if (key !== undefined && typeof key !== "function") {
    throw new RangeError(`the key ${brief(key)} is not a function`);
  }
}

/**
 * @param {Draws} draws
 * @param {Gate} gate
 * @returns {Luck}
 */
export function createLuck(draws, gate) {
  /** @type {(kind: string, draw: (a: any, b: any, c: any) => any) => (a?: any, b?: any, c?: any) => any} */
  const guarded = (kind, draw) => (a, b, c) => {
    try {
      if (!gate.open) throw new RangeError("it works only in the call that was given it");
      return draw(a, b, c);
    } catch (error) {
      gate.fault ??= new RangeError(`luck.${kind}: ${/** @type {Error} */ (error)?.message}`);
      throw gate.fault;
    }
  };
  /** @type {(kind: string, n: number) => number} */
  const below = (kind, n) => {
    if (n < 1) throw new RangeError("there is nothing to choose from");
    return draws.int(kind, 0, n - 1);
  };
  /** @type {(kind: string, list: unknown[]) => unknown} */
  const remove = (kind, list) => {
    const index = below(kind, list.length);
    const item = list[index];
    list[index] = list[list.length - 1];
    list.pop();
    return item;
  };
  /** @type {(kind: string, draw: (generator: any, a: any, b: any) => number) => unknown} */
  const composed = (kind, draw) => {
    const generator = {
      next: () => draws.float(kind, 0, 1),
      below: (/** @type {number} */ n) => below(kind, n),
      belowUnbiased: (/** @type {number} */ n) => draws.belowUnbiased(n),
      weighted: (/** @type {number[]} */ weights) => draws.weighted(weights.map(weight)),
    };
    return guarded(kind, (a, b) => draw(generator, a, b));
  };
  /** @type {Map<string, Luck>} */
  const streams = new Map();
  const next = guarded("next", () => draws.float("next", 0, 1));

  const luck = Object.assign(() => next(), {
    [READ_SEED]: guarded("seed", () => {
      if (gate.hidesSeed) throw new RangeError("the seed of a hidden game is its secret");
      return draws.seed();
    }),
    next,
    below: guarded("below", (n) => below("below", whole(n))),
    belowUnbiased: guarded("belowUnbiased", (n) => draws.belowUnbiased(whole(n))),
    int: guarded("int", (low, high) => draws.int("int", whole(low), whole(high))),
    float: guarded("float", (low, high) => draws.float("float", number(low), number(high))),
    chance: guarded("chance", (probability) => draws.chance(number(probability))),
    ratio: guarded("ratio", (times, outOf) => draws.ratio(whole(times), whole(outOf))),
    pick: guarded("pick", (list) =>
      draws.pick && lengthOf(list) > 0 ? draws.pick(list) : list[below("pick", lengthOf(list))],
    ),
    take: guarded("take", (list, key) => {
      requireDeck(list, key);
      return draws.take && list.length > 0 ? draws.take(list, key) : remove("take", list);
    }),
    deal: guarded("deal", (deck, count, key) => {
      requireDeck(deck, key);
      if (whole(count) < 0 || count > deck.length) {
        throw new RangeError(`cannot deal ${count} of ${deck.length} items`);
      }
      const hand =
        draws.deal?.(deck, count, key) ?? Array.from({ length: count }, () => remove("deal", deck));
      return sortHand(hand, key);
    }),
    roll: guarded("roll", (count, sides) => {
      if (whole(count) < 0 || whole(sides) < 1) {
        throw new RangeError(`cannot roll ${count} dice of ${sides} sides`);
      }
      const dice =
        draws.roll?.(count, sides) ??
        Array.from({ length: count }, () => draws.int("roll", 1, sides));
      return sortHand(dice);
    }),
    weighted: guarded("weighted", (weights) =>
      draws.weighted(Array.from({ length: lengthOf(weights) }, (_, i) => weight(weights[i]))),
    ),
    weightedFloat: composed("weightedFloat", weightedFloat),
    loot: composed("loot", loot),
    wideInt: composed("wideInt", wideInt),
    normal: composed("normal", normal),
    exponential: composed("exponential", exponential),
    shuffle: guarded("shuffle", (list) => {
      for (let last = lengthOf(list) - 1; last > 0; last--) {
        const other = draws.int("shuffle", 0, last);
        const item = list[last];
        list[last] = list[other];
        list[other] = item;
      }
      return list;
    }),
    sample: guarded("sample", (list, count) => {
      const rest = [...list];
      if (whole(count) < 0 || count > rest.length) {
        throw new RangeError(`cannot take ${count} of ${rest.length} items`);
      }
      return Array.from({ length: count }, () => rest.splice(below("sample", rest.length), 1)[0]);
    }),
    stream: guarded("stream", (name) => {
      if (typeof name !== "string") throw new RangeError(`${brief(name)} is not a name`);
      // This is called even for a known name, since a restored game must open the stream again.
      const streamDraws = draws.stream(name);
      if (!streams.has(name)) streams.set(name, createLuck(streamDraws, gate));
      return streams.get(name);
    }),
  });
  return /** @type {any} */ (Object.defineProperty(luck, "seed", SEED));
}
