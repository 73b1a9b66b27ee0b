import { exponentOf, scale, signed } from "./binary.js";
import { EXP_LIMIT, expWithout, logPair, twosIn } from "./exponential.js";
import { add, exactProduct, multiply, pair, squareRoot } from "./pairs.js";

/** @type {(size: number, y: number) => number} */
function positivePower(size, y) {
  if (size === 1) return Math.abs(y) < Infinity ? 1 : NaN;
  if (size === 0 || size === Infinity) return size > 1 === y > 0 ? Infinity : 0;
  if (y === 0.5) return Math.sqrt(size);
  const logarithm = logPair(pair(size, 0));
  const rough = y * logarithm.high;
  if (Math.abs(rough) > EXP_LIMIT) return rough > 0 ? Infinity : 0;
  const { high, low } = multiply(logarithm, pair(y, 0));
  const twos = twosIn(high);
  return scale(expWithout(high, low, twos).high, twos);
}

/**
 * `base` to the power `exponent`. It also replaces `**`.
 * @param {number} base
 * @param {number} exponent
 */
export function pow(base, exponent) {
  const x = +base;
  const y = +exponent;
  if (y === 0) return 1;
  if (y === 2) return x * x;
  if (Number.isNaN(x) || Number.isNaN(y)) return NaN;
  if (x < 0 && x > -Infinity && Math.floor(y) !== y) return NaN;
  const size = positivePower(Math.abs(x), y);
  return (x < 0 || 1 / x < 0) && Math.abs(y % 2) === 1 ? -size : size;
}

/**
 * The cube root.
 * @param {number} x
 */
export function cbrt(x) {
  const size = Math.abs(x);
  if (!(size > 0 && size < Infinity)) return +x;
  const twos = Math.floor(exponentOf(size) / 3);
  const cube = scale(size, -3 * twos);
  // Newton's method from a line through (1, 1) and (8, 2), with a last step in higher precision.
  let root = (cube + 6) / 7;
  for (let step = 0; step < 4; step++) root = (2 * root + cube / (root * root)) / 3;
  const { high, low } = multiply(exactProduct(root, root), pair(root, 0));
  return signed(x, scale(root + (cube - high - low) / (3 * root * root), twos));
}

/**
 * The square root of the sum of the squares.
 * @param {number[]} values
 */
export function hypot(...values) {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    if (size === Infinity) return size;
    largest = Math.max(largest, size);
  }
  if (!(largest > 0)) return largest;
  // Only extreme sizes need scaling to keep their squares in range.
  const twos = largest > 1e-100 && largest < 1e100 ? 0 : exponentOf(largest);
  let sum = pair(0, 0);
  for (let i = 0; i < values.length; i++) {
    const value = twos ? scale(values[i], -twos) : values[i];
    sum = add(sum, exactProduct(value, value));
  }
  const length = squareRoot(sum).high;
  return twos ? scale(length, twos) : length;
}
