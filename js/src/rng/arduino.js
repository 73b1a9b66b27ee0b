import { withDraws } from "./draws.js";
import { refuse } from "./refuse.js";
import { seedWord } from "./seeds.js";

/**
 * `random` and `randomSeed` are the Arduino core's, with its 32-bit arithmetic.
 * @typedef {(() => number) & import("./draws.js").Draws & {
 *   fork: () => Arduino,
 *   random: (...bounds: [] | [high: number] | [low: number, high: number]) => number,
 *   randomSeed: (seed: number) => void,
 * }} Arduino
 */

const MODULUS = 2 ** 31 - 1;

/** @param {number} n */
const long = (n) => (Number.isFinite(n) ? n | 0 : refuse("arduino needs finite numbers", n));

/**
 * @param {number} start The state, which unlike a seed may be 0.
 * @returns {Arduino}
 */
export function arduinoAt(start) {
  const state = Int32Array.of(start);
  const word = () => {
    // The product has at most 46 bits, so it is exact.
    const product = 16807 * (state[0] || 123459876);
    state[0] = product - Math.floor(product / MODULUS) * MODULUS;
    return state[0];
  };
  /** @param {number} n */
  const modulo = (n) => n && word() % n;
  const next = () => word() * 2 ** -31;
  const generator = /** @type {Arduino} */ (
    withDraws("arduino", state, word, (word) => arduino(word()), next, modulo, MODULUS)
  );
  generator.belowUnbiased = (n) => {
    // Words run from 1 to 2³¹ − 2.
    const words = MODULUS - 1;
    if (!(Number.isSafeInteger(n) && n > 0 && n <= words)) {
      refuse(`a draw needs 1 to ${words} choices`, n);
    }
    for (;;) {
      const k = word();
      if (k && k <= words - (words % n)) return k % n;
    }
  };
  generator.random = (...bounds) => {
    const [a, b] = bounds.map(long);
    if (bounds.length < 2) return bounds.length ? modulo(a) : word();
    return a < b ? (a + modulo((b - a) | 0)) | 0 : a;
  };
  generator.randomSeed = (seed) => {
    long(seed);
    state[0] = seedWord(seed) || state[0];
  };
  return generator;
}

/**
 * avr-libc's `random`, on a board that has called `randomSeed(seed)` after booting. Its words have
 * 31 bits, so `f` is `k / 2³¹` and `below(n)` is `k % n`.
 * @param {string | number} seed
 * @returns {Arduino}
 */
export const arduino = (seed) => arduinoAt(seedWord(seed) || 1);
