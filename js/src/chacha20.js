// Importing this entry also lets games, saves and replays name the generator "chacha20".

import { withDraws } from "./rng/draws.js";
import { kinds } from "./rng/registry.js";
import { seedText } from "./rng/seeds.js";
import { hexOf, sha256 } from "./rng/sha2.js";

/** @import { Generator } from "./rng/draws.js" */

const KEY_WORDS = 8;
const BLOCK_WORDS = 16;
/** "expand 32-byte k" */
const CONSTANTS = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574];
// The counter's last value is not used, so that a state never wraps round to the start.
const BLOCKS = 2 ** 32 - 1;
// Where the state holds the block's number and how many of its words are used.
const BLOCK = 8;
const USED = 9;

/** @type {(x: Int32Array, a: number, b: number, c: number, d: number) => void} */
function quarterRound(x, a, b, c, d) {
  /** @type {(word: number, by: number) => number} */
  const rotated = (word, by) => (word << by) | (word >>> (32 - by));
  x[a] += x[b];
  x[d] = rotated(x[d] ^ x[a], 16);
  x[c] += x[d];
  x[b] = rotated(x[b] ^ x[c], 12);
  x[a] += x[b];
  x[d] = rotated(x[d] ^ x[a], 8);
  x[c] += x[d];
  x[b] = rotated(x[b] ^ x[c], 7);
}

/** The block function of RFC 8439. @type {(block: Int32Array, input: Int32Array) => void} */
function fill(block, input) {
  block.set(input);
  for (let round = 0; round < 20; round++) {
    // Columns in the even rounds, and diagonals in the odd.
    const slant = round & 1;
    for (let i = 0; i < 4; i++) {
      quarterRound(
        block,
        i,
        4 + ((i + slant) & 3),
        8 + ((i + 2 * slant) & 3),
        12 + ((i + 3 * slant) & 3),
      );
    }
  }
  for (let i = 0; i < BLOCK_WORDS; i++) block[i] += input[i];
}

/** @param {(index: number) => number} keyWord */
const atStart = (keyWord) => at([...Array.from({ length: KEY_WORDS }, (_, i) => keyWord(i)), 0, 0]);

/**
 * @param {number[]} words
 * @returns {Generator}
 */
function at(words) {
  const state = new Int32Array(words);
  const input = new Int32Array([...CONSTANTS, ...words.slice(0, KEY_WORDS), 0, 0, 0, 0]);
  const block = new Int32Array(BLOCK_WORDS);
  let isFilled = false;

  function word() {
    if (!isFilled) {
      if (state[BLOCK] >>> 0 === BLOCKS) {
        throw new RangeError("this chacha20 generator has used all its words");
      }
      input[12] = state[BLOCK];
      fill(block, input);
    }
    const result = block[state[USED]++] >>> 0;
    isFilled = state[USED] < BLOCK_WORDS;
    if (!isFilled) {
      state[BLOCK]++;
      state[USED] = 0;
    }
    return result;
  }

  return withDraws("chacha20", state, word, atStart);
}

/**
 * The RFC 8439 keystream, for games where a player must not be able to predict a draw. The key is
 * the SHA-256 of the seed, and the nonce is zero.
 * @param {string | number} seed
 * @returns {Generator}
 */
export function chacha20(seed) {
  const key = new DataView(new ArrayBuffer(4 * KEY_WORDS));
  for (const [i, word] of sha256(hexOf(seedText(seed))).entries()) key.setInt32(4 * i, word);
  return atStart((i) => key.getUint32(4 * i, true));
}

kinds.set("chacha20", {
  start: chacha20,
  seedings: {},
  takesSalt: false,
  expected: "10 words, the last below 16",
  restore: (words) => words.length === 10 && words[USED] < BLOCK_WORDS && at(words),
});
