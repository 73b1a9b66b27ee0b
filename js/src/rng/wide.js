import { refuse } from "./refuse.js";

const BLOCK = 2 ** 27;

/**
 * A whole number from `low` to `high`, both included, with no bias. The ends may be any safe integers.
 * @param {{belowUnbiased: (n: number) => number}} generator
 * @param {number} low
 * @param {number} high
 * @returns {number}
 */
export function wideInt(generator, low, high) {
  if (!(Number.isSafeInteger(low) && Number.isSafeInteger(high) && low <= high)) {
    refuse("wideInt needs whole numbers low <= high, less than 2 ** 53 from 0", low, high);
  }
  if (high - low < 8 * BLOCK) return low + generator.belowUnbiased(high - low + 1);
  const first = Math.floor(low / BLOCK);
  const last = Math.floor(high / BLOCK);
  for (;;) {
    const block = first + generator.belowUnbiased(last - first + 1);
    const value = block * BLOCK + generator.belowUnbiased(BLOCK);
    if (value >= low && value <= high) return value;
  }
}
