// Importing this entry also lets games, saves and replays name the generator "chacha20".

import { chacha20 as cipher } from "@noble/ciphers/chacha.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { withDraws } from "./rng/draws.js";
import { kinds } from "./rng/registry.js";
import { seedText } from "./rng/seeds.js";

/** @import { Generator } from "./rng/draws.js" */

const KEY_WORDS = 8;
const BLOCK_WORDS = 16;
// A call to the cipher costs as much as several blocks.
const BATCH_BLOCKS = 8;
// The cipher refuses the counter's last value.
const BLOCKS = 2 ** 32 - 1;
// Where the state holds the block's number and how many of its words are used.
const BLOCK = 8;
const USED = 9;

/** @param {(index: number) => number} keyWord */
const atStart = (keyWord) => at([...Array.from({ length: KEY_WORDS }, (_, i) => keyWord(i)), 0, 0]);

/**
 * @param {number[]} words
 * @returns {Generator}
 */
function at(words) {
  const state = new Int32Array(words);
  const key = new DataView(new ArrayBuffer(4 * KEY_WORDS));
  for (let i = 0; i < KEY_WORDS; i++) key.setUint32(4 * i, words[i], true);
  let batch = new DataView(new ArrayBuffer(0));
  let offset = 0;
  let end = 0;

  function refill() {
    const block = state[BLOCK] >>> 0;
    if (block === BLOCKS) throw new RangeError("this chacha20 generator has used all its words");
    const zeros = new Uint8Array(4 * BLOCK_WORDS * Math.min(BATCH_BLOCKS, BLOCKS - block));
    cipher(new Uint8Array(key.buffer), new Uint8Array(12), zeros, zeros, block);
    batch = new DataView(zeros.buffer);
    offset = 4 * state[USED];
    end = zeros.length;
  }

  function word() {
    if (offset === end) refill();
    if (++state[USED] === BLOCK_WORDS) {
      state[USED] = 0;
      state[BLOCK]++;
    }
    offset += 4;
    return batch.getUint32(offset - 4, true);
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
  const hash = sha256(utf8ToBytes(seedText(seed)));
  const key = new DataView(hash.buffer, hash.byteOffset);
  return atStart((i) => key.getUint32(4 * i, true));
}

kinds.set("chacha20", {
  start: chacha20,
  seedings: {},
  takesSalt: false,
  expected: "10 words, the last below 16",
  restore: (words) => words.length === 10 && words[USED] < BLOCK_WORDS && at(words),
});
