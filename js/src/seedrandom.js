// Importing this entry also lets games, saves and replays name the generator "seedrandom".

import { stateOf, withDraws } from "./rng/draws.js";
import { kinds } from "./rng/registry.js";
import { seedText, stream } from "./rng/seeds.js";
import { sfc32 } from "./rng/sfc32.js";

/**
 * Calling it, `double`, `quick` and `int32` are the package's. `below(n)` is `Math.floor(rng() * n)`.
 * @typedef {(() => number) & import("./rng/draws.js").Draws & {
 *   fork: () => Seedrandom,
 *   double: () => number,
 *   quick: () => number,
 *   int32: () => number,
 * }} Seedrandom
 */

const SIZE = 256;
// The state is RC4's table, and then its two places.
const I = SIZE;
const J = SIZE + 1;
const UNKEYED = Int32Array.from({ length: SIZE + 2 }, (_, place) => (place < SIZE ? place : 0));

/**
 * The next `count` bytes, at most four, as a signed word with the first of them highest.
 * @param {Int32Array} state
 * @param {number} count
 */
function bytes(state, count) {
  let i = state[I];
  let j = state[J];
  let word = 0;
  for (let left = count; left > 0; left--) {
    i = (i + 1) & 255;
    const first = state[i];
    j = (j + first) & 255;
    const second = state[j];
    state[i] = second;
    state[j] = first;
    word = (word << 8) | state[(first + second) & 255];
  }
  state[I] = i;
  state[J] = j;
  return word;
}

/** @param {Int32Array} state */
function at(state) {
  const word = () => bytes(state, 4) >>> 0;
  // Reads bytes as the digits of a fraction until it has 53 significant bits.
  const next = () => {
    let high = bytes(state, 3);
    let low = bytes(state, 4);
    let unit = 2 ** -56;
    while (high < 2 ** 20) {
      high = (high << 8) | (low >>> 24);
      low = (low << 8) | bytes(state, 1);
      unit /= 256;
    }
    const spareBits = 11 - Math.clz32(high);
    return (high * 2 ** 32 + (((low >> spareBits) << spareBits) >>> 0)) * unit;
  };
  /** @param {number} n */
  const index = (n) => Math.floor(next() * n);
  const generator = /** @type {Seedrandom} */ (
    withDraws("seedrandom", state, word, fromWords, next, index, 2 ** 53)
  );
  generator.double = next;
  generator.quick = () => word() * 2 ** -32;
  generator.int32 = () => bytes(state, 4);
  return generator;
}

/**
 * @param {number[]} key
 * @returns {Seedrandom}
 */
function keyed(key) {
  const state = stateOf(UNKEYED);
  let other = 0;
  let inKey = 0;
  for (let place = 0; place < SIZE; place++) {
    const entry = state[place];
    other = (other + entry + key[inKey]) & 255;
    state[place] = state[other];
    state[other] = entry;
    if (++inKey === key.length) inKey = 0;
  }
  // The package drops these, since they give the key away.
  bytes(state, SIZE);
  return at(state);
}

/** @type {(word: () => number) => Seedrandom} */
const fromWords = (word) =>
  keyed(
    Array.from({ length: 8 }, word).flatMap((k) => [0, 8, 16, 24].map((by) => (k >> by) & 255)),
  );

/**
 * The default generator of David Bau's `seedrandom` 3. As there, a number is another seed than its
 * digits.
 * @param {string | number} seed
 * @returns {Seedrandom}
 */
export function seedrandom(seed) {
  const text = Number.isFinite(seed) ? `${seed}\0` : seedText(seed);
  const key = [0];
  let smear = 0;
  for (let i = 0; i < text.length; i++) {
    if (i >= SIZE) smear ^= key[i % SIZE] * 19;
    key[i % SIZE] = (smear + text.charCodeAt(i)) & 255;
  }
  return keyed(key);
}

/**
 * A key has only the low byte of each character, so many names would share a stream.
 * @type {(seed: string | number, name: string) => Seedrandom}
 */
seedrandom.stream = (seed, name) => fromWords(stream(sfc32, seed, name).word);

kinds.set("seedrandom", {
  start: seedrandom,
  seedings: { number: (seed) => seedrandom(`${seed}\0`) },
  takesSalt: false,
  expected: "0 to 255 in any order, and 2 more bytes",
  restore: (words) =>
    words.length === SIZE + 2 &&
    words.every((word) => word < SIZE) &&
    new Set(words.slice(0, SIZE)).size === SIZE &&
    at(stateOf(words)),
});
