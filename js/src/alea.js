// Importing this entry also lets games, saves and replays name the generator "alea".

import { withDraws } from "./rng/draws.js";
import { kinds } from "./rng/registry.js";
import { seedText } from "./rng/seeds.js";

/**
 * `uint32` and `fract53` are those of the package `alea`; `quick`, `int32` and `double` are those
 * of `seedrandom.alea`. `below(n)` is `Math.floor(rng() * n)`.
 * @typedef {(() => number) & import("./rng/draws.js").Draws & {
 *   fork: () => Alea,
 *   uint32: () => number,
 *   fract53: () => number,
 *   quick: () => number,
 *   int32: () => number,
 *   double: () => number,
 * }} Alea
 */

const MULTIPLIER = 2091639;

/**
 * @param {number[]} words The last three outputs, oldest first, and the carry.
 * @returns {Alea}
 */
function at(words) {
  // `stateOf` would make seeding slower, and would not speed up the draws of this generator.
  const state = Int32Array.of(words[0], words[1], words[2], words[3]);
  const word = () => {
    const oldest = state[0];
    const carry = state[3];
    const output = (Math.imul(oldest, MULTIPLIER) + carry) | 0;
    state[0] = state[1];
    state[1] = state[2];
    state[2] = output;
    // The sum has at most 53 bits, so it is exact.
    state[3] = ((oldest >>> 0) * MULTIPLIER + carry) * 2 ** -32;
    return output >>> 0;
  };
  const next = () => word() * 2 ** -32;
  /** @param {number} n */
  const index = (n) => Math.floor(next() * n);
  const generator = /** @type {Alea} */ (
    withDraws("alea", state, word, fromWords, next, index, 2 ** 53)
  );
  generator.uint32 = word;
  generator.fract53 = generator.double = () => next() + (word() >>> 11) * 2 ** -53;
  generator.quick = next;
  generator.int32 = () => word() | 0;
  return generator;
}

/** @param {() => number} word */
const fromWords = (word) => at([word(), word(), word(), 1]);

/**
 * Alea's hash, whose rounding errors are a part of its definition.
 * @param {number} start
 * @param {string} text
 */
function mash(start, text) {
  let hash = start;
  for (let i = 0; i < text.length; i++) {
    const first = 0.02519603282416938 * (hash + text.charCodeAt(i));
    const second = (first - (first >>> 0)) * (first >>> 0);
    hash = (second >>> 0) + (second - (second >>> 0)) * 2 ** 32;
  }
  return hash;
}

/**
 * Johannes Baagøe's Alea, as the packages `alea` and `seedrandom` give it. A number is its text.
 * @param {string | number} seed
 * @param {...(string | number)} more Further seeds, as the package `alea` takes them.
 * @returns {Alea}
 */
export function alea(seed, ...more) {
  const words = [0, 0, 0, 1];
  let hash = 0xefc8249d;
  for (let lag = 0; lag < 3; lag++) {
    hash = mash(hash, " ");
    words[lag] = hash | 0;
  }
  for (const part of [seed, ...more]) {
    const text = Number.isFinite(part) ? `${part}` : seedText(part);
    for (let lag = 0; lag < 3; lag++) {
      hash = mash(hash, text);
      words[lag] = (words[lag] - (hash | 0)) | 0;
    }
  }
  return at(words);
}

/** These states repeat one word for ever, so a draw that rejects that word would never end. */
const STUCK = ["0,0,0,0", `${Array(3).fill(2 ** 32 - 1)},${MULTIPLIER - 1}`];

kinds.set("alea", {
  start: (seed) => alea(seed),
  seedings: {},
  takesSalt: false,
  expected: `4 words that are not stuck, the last below ${MULTIPLIER}`,
  restore: (words) =>
    words.length === 4 && words[3] < MULTIPLIER && !STUCK.includes(`${words}`) && at(words),
});
