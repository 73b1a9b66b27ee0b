// MT19937, the Mersenne Twister of Matsumoto and Nishimura. Its state is a block of words, and then
// how many of them are used.

import { stateOf } from "./draws.js";

const WORDS = 624;
const SHIFT = 397;
const TOP_BIT = 1 << 31;

/** @type {(word: number, factor: number) => number} */
const spread = (word, factor) => Math.imul(word ^ (word >>> 30), factor);

/**
 * The authors' seeding from a list of words, which must not be empty.
 * @param {number[]} key
 */
export function keyedTwister(key) {
  const state = stateOf(new Int32Array(WORDS + 1));
  state[0] = 19650218;
  for (let i = 1; i < WORDS; i++) state[i] = spread(state[i - 1], 1812433253) + i;
  const keySteps = Math.max(key.length, WORDS);
  let previous = state[0];
  for (let step = 0; step < keySteps + WORDS - 1; step++) {
    const place = 1 + (step % (WORDS - 1));
    const inKey = step % key.length;
    state[place] =
      step < keySteps
        ? (state[place] ^ spread(previous, 1664525)) + key[inKey] + inKey
        : (state[place] ^ spread(previous, 1566083941)) - place;
    previous = state[place];
  }
  state[0] = TOP_BIT;
  state[WORDS] = WORDS;
  return state;
}

/** @param {Int32Array} state */
function refill(state) {
  for (let i = 0; i < WORDS; i++) {
    const joined = (state[i] & TOP_BIT) | (state[(i + 1) % WORDS] & ~TOP_BIT);
    state[i] = state[(i + SHIFT) % WORDS] ^ (joined >>> 1) ^ (-(joined & 1) & 0x9908b0df);
  }
  state[WORDS] = 0;
}

/** @param {Int32Array} state */
export function twisterWord(state) {
  if (state[WORDS] === WORDS) refill(state);
  let word = state[state[WORDS]++];
  word ^= word >>> 11;
  word ^= (word << 7) & 0x9d2c5680;
  word ^= (word << 15) & 0xefc60000;
  return (word ^ (word >>> 18)) >>> 0;
}

/**
 * Whether these words are a state that does not give 0 for ever.
 * @param {number[]} words
 */
export const isTwister = (words) =>
  words.length === WORDS + 1 &&
  words[WORDS] <= WORDS &&
  words.some((word, i) => (i === 0 ? word & TOP_BIT : i < WORDS && word));
