import { scale, signed, TINY } from "./binary.js";
import { ONE } from "./constants.js";
import { EXP_LIMIT, expPair, expWithout, logOfTwice, logPair, twosIn } from "./exponential.js";
import {
  add,
  divide,
  exactProduct,
  exactSum,
  multiply,
  pair,
  squareRoot,
  subtract,
} from "./pairs.js";

/** Above this, e⁻ˣ is lost beside eˣ. */
const LOPSIDED = 25;
/** Above this, 1 is lost beside x². */
const HUGE = 1e10;

/**
 * Half of eˣ combined with e⁻ˣ, also where eˣ itself overflows.
 * @type {(size: number, combine: typeof add) => number}
 */
function halfOfExps(size, combine) {
  if (size < LOPSIDED) {
    const grown = expPair(size);
    return combine(grown, divide(ONE, grown)).high / 2;
  }
  if (!(size < EXP_LIMIT)) return size * Infinity;
  const twos = twosIn(size);
  return scale(expWithout(size, 0, twos).high, twos - 1);
}

/**
 * The hyperbolic sine.
 * @param {number} x
 */
export const sinh = (x) => (Math.abs(x) < TINY ? +x : signed(x, halfOfExps(Math.abs(x), subtract)));

/**
 * The hyperbolic cosine.
 * @param {number} x
 */
export const cosh = (x) => halfOfExps(Math.abs(x), add);

/**
 * The hyperbolic tangent.
 * @param {number} x
 */
export function tanh(x) {
  const size = Math.abs(x);
  if (!(size >= TINY)) return +x;
  const grown = expPair(2 * Math.min(size, LOPSIDED));
  return signed(x, divide(subtract(grown, ONE), add(grown, ONE)).high);
}

/**
 * The inverse hyperbolic sine.
 * @param {number} x
 */
export function asinh(x) {
  const size = Math.abs(x);
  if (!(size >= TINY)) return +x;
  if (size > HUGE) return signed(x, logOfTwice(size));
  return signed(x, logPair(add(pair(size, 0), squareRoot(add(exactProduct(x, x), ONE)))).high);
}

/**
 * The inverse hyperbolic cosine.
 * @param {number} x
 */
export function acosh(x) {
  if (!(x >= 1)) return NaN;
  const size = +x;
  if (size > HUGE) return logOfTwice(size);
  return logPair(add(pair(size, 0), squareRoot(multiply(exactSum(size, -1), exactSum(size, 1)))))
    .high;
}

/**
 * The inverse hyperbolic tangent.
 * @param {number} x
 */
export function atanh(x) {
  const size = Math.abs(x);
  if (size < TINY) return +x;
  if (!(size < 1)) return size === 1 ? x * Infinity : NaN;
  return signed(x, logPair(divide(exactSum(1, size), exactSum(1, -size))).high / 2);
}
