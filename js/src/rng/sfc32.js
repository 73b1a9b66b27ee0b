import { stateOf, withDraws } from "./draws.js";
import { cyrb128 } from "./hash.js";
import { refuse } from "./refuse.js";
import { seedText } from "./seeds.js";

/** @import { Generator } from "./draws.js" */

/**
 * Chris Doty-Humphrey's sfc32, the default generator. It starts from a seed's cyrb128, or from four
 * words as `sfc32(a, b, c, d)`.
 * @param {[seed: string | number] | [a: number, b: number, c: number, d: number]} seed
 * @returns {Generator}
 */
export function sfc32(...seed) {
  const words = seed.length < 2 ? cyrb128(seedText(seed[0])) : seed;
  if (words.length !== 4 || !words.every(Number.isFinite)) {
    refuse("sfc32 needs a seed or four words", ...seed);
  }
  const { state, nextWord } = bareSfc32(/** @type {number[]} */ (words));
  return withDraws("sfc32", state, nextWord, (word) => sfc32(word(), word(), word(), word()));
}

/**
 * The algorithm without the draws, which a page game's frame has no use for.
 * @param {number[]} words
 */
export function bareSfc32(words) {
  const state = stateOf(words);
  const nextWord = () => {
    const b = state[1];
    const c = state[2];
    const d = state[3];
    const output = (((state[0] + d) | 0) + b) | 0;
    state[3] = (d + 1) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + output;
    return output >>> 0;
  };
  return { state, nextWord };
}

/**
 * Matches the copies of sfc32 that raise the counter `d` before they use it.
 * @param {Parameters<typeof sfc32>} seed
 * @returns {Generator}
 */
export function sfc32CounterFirst(...seed) {
  const [a, b, c, d] = sfc32(...seed).state().state;
  return sfc32(a, b, c, d + 1);
}
