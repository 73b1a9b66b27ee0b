// Importing this entry also lets games, saves and replays name the generator "python".

import { stateOf, withDraws } from "./rng/draws.js";
import { refuse } from "./rng/refuse.js";
import { kinds } from "./rng/registry.js";
import { seedInteger, seedText } from "./rng/seeds.js";
import { hexOf, sha512 } from "./rng/sha2.js";
import { isTwister, keyedTwister, twisterWord } from "./rng/twister.js";

/**
 * Calling it is `random()`, `int` is `randint`, `pick` is `choice`, and `shuffle` and `sample` are
 * Python's. `getrandbits` gives a number for up to 53 bits, and a BigInt for more.
 * @typedef {(() => number) & import("./rng/draws.js").Draws & {
 *   fork: () => Python,
 *   random: () => number,
 *   randint: (low: number, high: number) => number,
 *   randrange: (...range: [stop: number] | [start: number, stop: number, step?: number]) => number,
 *   getrandbits: (count: number) => number | bigint,
 *   choice: <T>(list: ArrayLike<T>) => T,
 * }} Python
 */

const isWhole = Number.isSafeInteger;

/**
 * Python's `sample`, which keeps a pool of the rest or a set of the picks, whichever it deems smaller.
 * @template T
 * @param {T[]} pool
 * @param {number} count
 * @param {(n: number) => number} index
 */
function sample(pool, count, index) {
  if (!(isWhole(count) && count >= 0 && count <= pool.length)) {
    refuse(`sample needs a count of 0 to ${pool.length}`, count);
  }
  let tableSize = count > 5 ? 1 : 0;
  while (tableSize > 0 && tableSize < 3 * count) tableSize *= 4;
  if (pool.length > 21 + tableSize) {
    const places = new Set();
    while (places.size < count) places.add(index(pool.length));
    return Array.from(places, (place) => pool[place]);
  }
  return Array.from({ length: count }, (_, taken) => {
    const place = index(pool.length - taken);
    const item = pool[place];
    pool[place] = pool[pool.length - taken - 1];
    return item;
  });
}

/**
 * @param {Int32Array} state
 * @returns {Python}
 */
function at(state) {
  const word = () => twisterWord(state);
  const next = () => ((word() >>> 5) * 2 ** 26 + (word() >>> 6)) * 2 ** -53;
  /** @param {number} count */
  const bits = (count) => {
    let all = 0n;
    for (let done = 0; done < count; done += 32) {
      all |= BigInt(word() >>> Math.max(done + 32 - count, 0)) << BigInt(done);
    }
    return all;
  };
  /** @param {bigint} n */
  const wideIndex = (n) => {
    for (const count = n.toString(2).length; ; ) {
      const drawn = bits(count);
      if (drawn < n) return drawn;
    }
  };
  /** @param {number} n */
  const index = (n) => {
    if (n >= 2 ** 32) return Number(wideIndex(BigInt(n)));
    for (;;) {
      const drawn = word() >>> Math.clz32(n);
      if (drawn < n) return drawn;
    }
  };
  const generator = /** @type {Python} */ (
    withDraws("python", state, word, fromWords, next, index, 2 ** 53)
  );
  const { int } = generator;
  // Two safe numbers can be further apart than a number holds exactly.
  generator.int = generator.randint = (low, high) =>
    isWhole(low) && isWhole(high) && high - low >= 2 ** 53
      ? Number(BigInt(low) + wideIndex(BigInt(high) - BigInt(low) + 1n))
      : int(low, high);
  generator.random = next;
  generator.choice = generator.pick;
  generator.sample = (list, count) => sample([...list], count, index);
  generator.getrandbits = (count) => {
    if (!(isWhole(count) && count >= 0)) refuse("getrandbits needs a count from 0", count);
    return count <= 53 ? Number(bits(count)) : bits(count);
  };
  generator.randrange = (...range) => {
    const start = range.length === 1 ? 0 : range[0];
    const stop = range.length === 1 ? range[0] : range[1];
    const step = range[2] === undefined ? 1 : range[2];
    if (![start, stop, step].every(isWhole) || (stop - start) * step <= 0) {
      refuse("randrange needs whole numbers, and a range that is not empty", ...range);
    }
    const first = BigInt(start);
    const stride = BigInt(step);
    const count = (BigInt(stop) - first - (step > 0 ? 1n : -1n)) / stride + 1n;
    return Number(first + stride * wideIndex(count));
  };
  return generator;
}

/** @param {() => number} word */
const fromWords = (word) => at(keyedTwister(Array.from({ length: 8 }, word)));

/** @param {bigint} seed Python ignores its sign. */
function fromInteger(seed) {
  const hex = (seed < 0n ? -seed : seed).toString(16);
  const key = [];
  for (let end = hex.length; end > 0; end -= 8) {
    key.push(Number.parseInt(hex.slice(Math.max(end - 8, 0), end), 16));
  }
  return at(keyedTwister(key));
}

/** The integer is the text's UTF-8, and then its SHA-512. @param {string} text */
function fromString(text) {
  const hex = hexOf(text);
  return fromInteger(BigInt(`0x${hex}${sha512(hex)}`));
}

/**
 * CPython 3's `random.Random(seed)`. Digits are that integer, however long, and other text is a `str`.
 * @param {string | number | bigint} seed
 * @returns {Python}
 */
export function python(seed) {
  const text = typeof seed === "bigint" ? `${seed}` : seedText(seed);
  const integer = seedInteger(text);
  return integer === undefined ? fromString(text) : fromInteger(integer);
}

kinds.set("python", {
  start: python,
  seedings: { text: fromString },
  takesSalt: false,
  expected: "624 words that are not all 0, and one up to 624",
  restore: (words) => isTwister(words) && at(stateOf(words)),
});
