// Arithmetic on about 106 bits, so that a function rounds only once, at its end. It relies on what
// every engine does alike: + − × ÷ and the square root, each rounded to the nearest double.

/**
 * The number `high + low`, where `high` is that sum rounded.
 * @typedef {{high: number, low: number}} Pair
 */

/** @type {(high: number, low: number) => Pair} */
export const pair = (high, low) => ({ high, low });

/**
 * `large + small`, exactly, if `small` is no larger in size.
 * @type {(large: number, small: number) => Pair}
 */
export function join(large, small) {
  const high = large + small;
  return { high, low: small - (high - large) };
}

/**
 * What rounding took from `a + b` (Knuth).
 * @type {(a: number, b: number) => number}
 */
export function sumError(a, b) {
  const rounded = a + b;
  const partOfB = rounded - a;
  return a - (rounded - partOfB) + (b - partOfB);
}

/**
 * What rounding took from `a * b` (Dekker), for factors far from overflow and underflow.
 * @type {(a: number, b: number) => number}
 */
export function productError(a, b) {
  // Multiplying by 2²⁷ + 1 splits a number into halves whose products are exact.
  const wideA = a * 134217729;
  const wideB = b * 134217729;
  const topA = wideA - (wideA - a);
  const topB = wideB - (wideB - b);
  const restA = a - topA;
  const restB = b - topB;
  return topA * topB - a * b + topA * restB + restA * topB + restA * restB;
}

/** @type {(a: number, b: number) => Pair} */
export const exactSum = (a, b) => pair(a + b, sumError(a, b));

/** @type {(a: number, b: number) => Pair} */
export const exactProduct = (a, b) => pair(a * b, productError(a, b));

/** @type {(a: Pair, b: Pair) => Pair} */
export const add = (a, b) => join(a.high + b.high, sumError(a.high, b.high) + a.low + b.low);

/** @type {(a: Pair, b: Pair) => Pair} */
export const subtract = (a, b) => join(a.high - b.high, sumError(a.high, -b.high) + a.low - b.low);

/** @type {(a: Pair, b: Pair) => Pair} */
export const multiply = (a, b) =>
  join(a.high * b.high, productError(a.high, b.high) + a.high * b.low + a.low * b.high);

/** @type {(a: Pair, b: Pair) => Pair} */
export function divide(a, b) {
  const quotient = a.high / b.high;
  const remainder = a.high - quotient * b.high - productError(quotient, b.high);
  return join(quotient, (remainder + a.low - quotient * b.low) / b.high);
}

/** @type {(a: Pair) => Pair} */
export function squareRoot(a) {
  if (a.high === 0) return a;
  const root = Math.sqrt(a.high);
  return join(root, (a.high - root * root - productError(root, root) + a.low) / (2 * root));
}
