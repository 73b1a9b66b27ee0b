// Reads weights such as 0.1 as the fractions that were meant, so that their odds are exact.

import { refuse } from "./refuse.js";

/** Every generator can choose from this many. */
const MAX_TOTAL = 2 ** 31 - 1;
const ROUNDED_TOTAL = 2 ** 30;

/** @type {(a: number, b: number) => number} */
const greatestDivisor = (a, b) => (b === 0 ? a : greatestDivisor(b, a % b));

/**
 * The denominator of the first convergent of its continued fraction that rounds to `weight`.
 * @param {number} weight
 */
function denominator(weight) {
  let aboveBefore = 0;
  let belowBefore = 1;
  let above = 1;
  let below = 0;
  for (let rest = weight; ; rest = 1 / (rest % 1)) {
    const whole = Math.floor(rest);
    const nextAbove = whole * above + aboveBefore;
    const nextBelow = whole * below + belowBefore;
    aboveBefore = above;
    belowBefore = below;
    above = nextAbove;
    below = nextBelow;
    if (above > MAX_TOTAL || below > MAX_TOTAL) return undefined;
    if (above / below === weight) return below;
  }
}

/** @param {number[]} weights */
function overCommonDenominator(weights) {
  let common = 1;
  for (const weight of weights) {
    const below = denominator(weight);
    if (!below) return undefined;
    common *= below / greatestDivisor(common, below);
    if (common > MAX_TOTAL) return undefined;
  }
  const wholes = weights.map((weight) => Math.floor(weight * common + 0.5));
  return sumOf(wholes) <= MAX_TOTAL ? wholes : undefined;
}

/** @param {number[]} weights */
export const sumOf = (weights) => weights.reduce((sum, weight) => sum + weight, 0);

/**
 * Whole numbers in the proportions of `list`. Where the fractions have no common denominator that is
 * small enough, each share is rounded up to a multiple of 2⁻³⁰.
 * @param {ArrayLike<number>} list
 */
export function wholeWeights(list) {
  if (!Number.isSafeInteger(list?.length)) refuse("weights must be a list", list);
  const weights = Array.from(list, (weight) =>
    Number.isFinite(weight) && weight >= 0
      ? weight
      : refuse("a weight must be a finite number from 0", weight),
  );
  const total = sumOf(weights);
  if (!(total > 0 && total < Infinity)) refuse("weights need a finite total above 0", total);
  return (
    overCommonDenominator(weights) ??
    weights.map((weight) => Math.ceil((weight / total) * ROUNDED_TOTAL))
  );
}

/**
 * An index, each as likely as its weight, which may be a fraction.
 * @param {{weighted: (weights: number[]) => number}} generator
 * @param {ArrayLike<number>} weights
 * @returns {number}
 */
export const weightedFloat = (generator, weights) => generator.weighted(wholeWeights(weights));
