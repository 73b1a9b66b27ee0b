import { exponentOf, powerOfTwo, scale } from "./binary.js";
import { FIFTH, LN2, LN2_PARTS, LOG2_E, LOG10_E, ONE, THIRD } from "./constants.js";
import {
  add,
  divide,
  exactSum,
  join,
  multiply,
  pair,
  productError,
  subtract,
  sumError,
} from "./pairs.js";

/** @import { Pair } from "./pairs.js" */

/** e to more than this overflows, and e to less than its negative is 0. */
export const EXP_LIMIT = 746;
/** Below this size, `expm1` and `log1p` round to `x`. */
const NEGLIGIBLE = powerOfTwo(-54);
const [LN2_TOP, LN2_REST] = LN2_PARTS;

/**
 * The power of two that is nearest to eˣ.
 * @param {number} x
 */
export const twosIn = (x) => Math.round(x * LOG2_E.high);

/**
 * `e^(x + extra) / 2^twos − 1`, by Taylor's series.
 * @type {(x: number, extra: number, twos: number) => Pair}
 */
function growth(x, extra, twos) {
  const top = x - twos * LN2_TOP;
  const rest = extra - twos * LN2_REST;
  const r = top + rest;
  const square = r * r;
  let series = 1 / 479001600 + r * (1 / 6227020800 + r * (1 / 87178291200));
  series = 1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800 + r * series));
  series = 1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * series));
  series = 1 / 6 + r * (1 / 24 + r * (1 / 120 + r * series));
  const lead = r + square / 2;
  const lost = square / 2 - (lead - r) + productError(r, r) / 2 + sumError(top, rest) * (1 + lead);
  return join(lead, lost + r * square * series);
}

/**
 * `e^(x + extra) / 2^twos`, for the `twos` of `twosIn(x)`.
 * @type {(x: number, extra: number, twos: number) => Pair}
 */
export const expWithout = (x, extra, twos) => add(ONE, growth(x, extra, twos));

/**
 * eˣ, where that is far from overflow and underflow.
 * @type {(x: number) => Pair}
 */
export function expPair(x) {
  const twos = twosIn(x);
  const { high, low } = expWithout(x, 0, twos);
  const factor = powerOfTwo(twos);
  return pair(high * factor, low * factor);
}

/**
 * The natural logarithm of a positive finite pair, to about 68 bits: `pow` multiplies its error.
 * @type {(x: Pair) => Pair}
 */
export function logPair(x) {
  let twos = exponentOf(x.high);
  let m = scale(x.high, -twos);
  if (m > 1.42) {
    m /= 2;
    twos++;
  }
  const mLow = x.low && scale(x.low, -twos);
  // ln m = 2(s + s³/3 + s⁵/5 + …) for s = (m − 1)/(m + 1). Each name with `Low` is the rest of the
  // name without it: pairs would make this several times slower.
  const { high: s, low: sLow } = divide(exactSum(m - 1, mLow), join(m + 1, sumError(m, 1) + mLow));
  const z = s * s;
  const zLow = productError(s, s) + 2 * s * sLow;
  let rest = 1 / 21 + z * (1 / 23 + z * (1 / 25 + z * (1 / 27)));
  rest = 1 / 15 + z * (1 / 17 + z * (1 / 19 + z * rest));
  rest = z * (1 / 7 + z * (1 / 9 + z * (1 / 11 + z * (1 / 13 + z * rest))));
  const inner = FIFTH.high + rest;
  const innerLow = FIFTH.high - inner + rest + FIFTH.low;
  const series = THIRD.high + z * inner;
  const termLow = productError(z, inner) + z * innerLow + zLow * inner;
  const seriesLow = THIRD.high - series + z * inner + THIRD.low + termLow;
  const cube = s * z;
  const cubeLow = productError(s, z) + s * zLow + sLow * z;
  const half = s + cube * series;
  const tailLow = productError(cube, series) + cube * seriesLow + cubeLow * series;
  const halfLow = s - half + cube * series + sLow + tailLow;
  const whole = twos * LN2_TOP;
  const total = whole + 2 * half;
  return join(total, whole - total + 2 * half + 2 * halfLow + twos * LN2_REST);
}

/**
 * e to the power `x`.
 * @param {number} x
 */
export function exp(x) {
  if (!(Math.abs(x) < EXP_LIMIT)) return x < 0 ? 0 : x * Infinity;
  const twos = twosIn(x);
  return scale(expWithout(x, 0, twos).high, twos);
}

/**
 * `exp(x) - 1`, accurate also near 0.
 * @param {number} x
 */
export function expm1(x) {
  if (Math.abs(x) < NEGLIGIBLE) return +x;
  if (!(Math.abs(x) < 50)) return exp(x) - 1;
  return (twosIn(x) === 0 ? growth(x, 0, 0) : subtract(expPair(x), ONE)).high;
}

/** @type {(x: number, unit: Pair) => number} */
function logTimes(x, unit) {
  if (x > 0 && x < Infinity) return multiply(logPair(pair(x, 0)), unit).high;
  return x === 0 ? -Infinity : x > 0 ? x : NaN;
}

/**
 * The natural logarithm.
 * @param {number} x
 */
export const log = (x) => logTimes(+x, ONE);

/**
 * The logarithm to base 2.
 * @param {number} x
 */
export const log2 = (x) => logTimes(+x, LOG2_E);

/**
 * The logarithm to base 10.
 * @param {number} x
 */
export const log10 = (x) => logTimes(+x, LOG10_E);

/**
 * `log(1 + x)`, accurate also near 0.
 * @param {number} x
 */
export function log1p(x) {
  if (Math.abs(x) < NEGLIGIBLE) return +x;
  return x > -1 && x < Infinity ? logPair(exactSum(1, +x)).high : log(+x + 1);
}

/**
 * `log(2x)`, where `2x` may overflow.
 * @param {number} x
 */
export const logOfTwice = (x) => (x < Infinity ? add(logPair(pair(x, 0)), LN2).high : x);
