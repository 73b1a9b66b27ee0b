// Importing this entry also lets games, saves and replays name the generator "java".

import { stateOf, withDraws } from "./rng/draws.js";
import { kinds } from "./rng/registry.js";
import { seedInteger, seedText, stream } from "./rng/seeds.js";
import { sfc32 } from "./rng/sfc32.js";

/**
 * Calling it is `nextDouble()`, `below(n)` is `nextInt(n)`, and `shuffle` is `Collections.shuffle`.
 * @typedef {(() => number) & import("./rng/draws.js").Draws & {
 *   fork: () => Java,
 *   nextInt: (...bound: [] | [bound: number]) => number,
 *   nextLong: () => bigint,
 *   nextDouble: () => number,
 *   nextBoolean: () => boolean,
 * }} Java
 */

// The state and the multiplier are kept in halves of 24 bits, whose products are exact.
const HALF = 0xffffff;
const MULTIPLIER_HIGH = 0x5de;
const MULTIPLIER_LOW = 0xece66d;

/**
 * @param {number} high
 * @param {number} low
 * @returns {Java}
 */
function at(high, low) {
  const state = stateOf([high & HALF, low & HALF]);
  const word = () => {
    const low = state[1];
    const carry = ((low * MULTIPLIER_LOW + 11) * 2 ** -24) | 0;
    const crossed = Math.imul(state[0], MULTIPLIER_LOW) + Math.imul(low, MULTIPLIER_HIGH);
    state[0] = (crossed + carry) & HALF;
    state[1] = (Math.imul(low, MULTIPLIER_LOW) + 11) & HALF;
    return ((state[0] << 8) | (state[1] >>> 16)) >>> 0;
  };
  const next = () => ((word() >>> 6) * 2 ** 27 + (word() >>> 5)) * 2 ** -53;
  /** @param {number} n */
  const index = (n) => {
    for (;;) {
      const bits = word() >>> 1;
      if ((n & (n - 1)) === 0) return bits >>> Math.clz32(n);
      // The last run of `n` values is incomplete, and would favour the low results.
      if (bits - (bits % n) + n <= 2 ** 31) return bits % n;
    }
  };
  const generator = /** @type {Java} */ (
    withDraws("java", state, word, fromWords, next, index, 2 ** 31 - 1)
  );
  const { below } = generator;
  generator.belowUnbiased = below;
  generator.nextInt = (...bound) => (bound.length ? below(bound[0]) : word() | 0);
  generator.nextLong = () => BigInt.asIntN(64, (BigInt(word()) << 32n) + BigInt(word() | 0));
  generator.nextDouble = next;
  generator.nextBoolean = () => word() >= 2 ** 31;
  return generator;
}

/** @param {() => number} word */
const fromWords = (word) => at(word(), word());

/** @param {bigint} seed */
const fromLong = (seed) =>
  at(
    Number((seed >> 24n) & 0xffffffn) ^ MULTIPLIER_HIGH,
    Number(seed & 0xffffffn) ^ MULTIPLIER_LOW,
  );

/** `String.hashCode`. @param {string} text */
function hashCode(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (31 * hash + text.charCodeAt(i)) | 0;
  return BigInt(hash);
}

/**
 * `new java.util.Random(seed)`. Digits are that number, and other text is its `hashCode()`.
 * @param {string | number | bigint} seed
 * @returns {Java}
 */
export function java(seed) {
  const text = typeof seed === "bigint" ? `${seed}` : seedText(seed);
  return fromLong(seedInteger(text) ?? hashCode(text));
}

/**
 * Streams are seeded through sfc32, since "Aa" and "BB" have one `hashCode` and would share a stream.
 * @type {(seed: string | number, name: string) => Java}
 */
java.stream = (seed, name) => fromWords(stream(sfc32, seed, name).word);

kinds.set("java", {
  start: java,
  seedings: { text: (seed) => fromLong(hashCode(seed)) },
  takesSalt: false,
  expected: "2 words of 24 bits",
  restore: (words) =>
    words.length === 2 && words.every((word) => word <= HALF) && at(words[0], words[1]),
});
