// Every game ships this file, so a generator with its draws must stay under 1.5 KB gzipped.

import { refuse } from "./refuse.js";

/**
 * A generator's position, as plain JSON. It is the same in Rust.
 * @typedef {{generator: string, state: number[]}} GeneratorState
 */

/**
 * With `k` the next word, `f` is `k / 2³²`. A draw uses one word unless it says otherwise. A bad
 * draw throws and uses none. The functions need no `this`.
 * @typedef {object} Draws
 * @property {() => number} word The next raw output.
 * @property {() => number} next `f`: from 0 up to, and not including, 1.
 * @property {(n: number) => number} below `⌊f·n⌋`: a whole number from 0 to `n - 1`.
 * @property {(n: number) => number} belowUnbiased Like `below`, but draws again where a word would
 *   favour some results.
 * @property {(low: number, high: number) => number} int A whole number, both ends included.
 * @property {(low: number, high: number) => number} float From `low` up to, and not including,
 *   `high`. Equal ends give `low`.
 * @property {(probability: number) => boolean} chance `f < probability`.
 * @property {(times: number, outOf: number) => boolean} ratio `below(outOf) < times`.
 * @property {<T>(list: ArrayLike<T>) => T} pick The item at `below(list.length)`.
 * @property {(weights: ArrayLike<number>) => number} weighted An index, each as likely as its
 *   whole-number weight.
 * @property {<L extends {length: number, [index: number]: unknown}>(list: L) => L} shuffle
 *   Shuffles in place and returns the list. Uses `list.length - 1` words.
 * @property {<T>(list: Iterable<T>, count: number) => T[]} sample A new array of `count` items,
 *   picked without replacement. Uses `count` words.
 * @property {() => GeneratorState} state The position, for `restoreGenerator`.
 */

/**
 * A seeded generator. Calling it is `next()`, so it can stand in for `Math.random`. `fork()` makes
 * an independent child from the current position.
 * @typedef {(() => number) & Draws & {fork: () => Generator}} Generator
 */

const WORDS = 2 ** 32;
const isWhole = Number.isSafeInteger;

/**
 * Room for a generator's state. An array with a buffer of its own never moves, so V8 compiles its
 * address into the draws.
 * @param {ArrayLike<number>} words
 */
export const stateOf = (words) => {
  const state = new Int32Array(new ArrayBuffer(4 * words.length));
  state.set(words);
  return state;
};

/**
 * Builds the draws on a source of words. The last three arguments are for a generator whose library
 * makes fractions or whole numbers in a way of its own.
 * @param {string} name
 * @param {Int32Array} state The array that `word` advances.
 * @param {() => number} word
 * @param {(word: () => number) => Generator} spawn Makes a generator whose state is these words.
 * @param {() => number} next
 * @param {(n: number) => number} index
 * @param {number} widest
 * @returns {Generator}
 */
export const withDraws = (
  name,
  state,
  word,
  spawn,
  next = () => word() * 2 ** -32,
  index = (n) => (word() * 2 ** -32 * n) >>> 0,
  widest = WORDS,
) => {
  /** @param {number} n */
  const choices = (n, most = widest) =>
    isWhole(n) && n > 0 && n <= most ? n : refuse(`a draw needs 1 to ${most} choices`, n);
  /** @param {number} n */
  const below = (n) => index(choices(n));

  // The draws are assigned one by one, since `Object.assign` would double the time that seeding takes.
  const draws = /** @type {Generator} */ (next);
  draws.word = word;
  draws.next = next;
  draws.below = below;
  draws.belowUnbiased = (n) => {
    // Lemire's method. The product may round, but by too little to change its high word.
    for (choices(n, WORDS); ; ) {
      const k = word();
      const low = Math.imul(k, n) >>> 0;
      if (low >= n || low >= WORDS % n) return Math.round((k * n - low) / WORDS) >>> 0;
    }
  };
  draws.int = (low, high) =>
    isWhole(low) && isWhole(high) && low <= high && high - low < widest
      ? low + index(high - low + 1)
      : refuse(`int needs whole numbers low <= high, less than ${widest} apart`, low, high);
  draws.float = (low, high) => {
    if (!(low === +low && high === +high && low <= high && high - low < 1 / 0)) {
      refuse("float needs finite numbers low <= high", low, high);
    }
    const value = low + next() * (high - low);
    if (value < high || low === high) return value;
    // Rounding reached `high`: step to the number below it.
    const top = Float64Array.of(high || -0);
    new BigInt64Array(top.buffer)[0] += high > 0 ? -1n : 1n;
    return top[0];
  };
  draws.chance = (p) => (p === +p ? next() < p : refuse("chance needs a number", p));
  draws.ratio = (times, outOf) =>
    isWhole(times) ? below(outOf) < times : refuse("ratio needs whole numbers", times, outOf);
  draws.pick = (list) => list[below(list.length)];
  draws.weighted = (weights) => {
    let total = 0;
    let i = weights.length;
    while (i--) {
      const weight = weights[i];
      total += weight >>> 0 === weight ? weight : refuse("weighted needs whole numbers", weight);
    }
    for (total = below(total); total >= 0; ) total -= weights[++i];
    return i;
  };
  draws.shuffle = (list) => {
    // `isFrozen` is true of a string too, so this also refuses text.
    if (Object.isFrozen(list) || !isWhole(list.length))
      refuse("shuffle needs a mutable list", list);
    for (let n = list.length; n > 1; ) {
      const other = index(n--);
      const item = list[n];
      list[n] = list[other];
      list[other] = item;
    }
    return list;
  };
  draws.sample = (list, count) => {
    const rest = [...list];
    return isWhole(count) && count >= 0 && count <= rest.length
      ? Array.from({ length: count }, () => rest.splice(index(rest.length), 1)[0])
      : refuse(`sample needs a count of 0 to ${rest.length}`, count);
  };
  // MurmurHash3's finaliser keeps the child from just continuing the parent's sequence.
  draws.fork = () =>
    spawn(() => {
      let k = word() + 0x9e3779b9;
      k = Math.imul(k ^ (k >>> 16), 0x85ebca6b);
      k = Math.imul(k ^ (k >>> 13), 0xc2b2ae35);
      return k ^ (k >>> 16);
    });
  draws.state = () => ({ generator: name, state: Array.from(state, (k) => k >>> 0) });
  return draws;
};
