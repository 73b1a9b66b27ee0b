import { exponentOf, powerOfTwo, scale, signed, TINY } from "./binary.js";
import { HALF_PI, HALF_PI_PARTS, TWO_OVER_PI, TWO_OVER_PI_BITS } from "./constants.js";
import { add, divide, join, multiply, pair, productError, sumError } from "./pairs.js";

/** @import { Pair } from "./pairs.js" */

/**
 * An angle as whole quarter turns, and the rest of about ±π/4 at most.
 * @typedef {{quarters: number, rest: Pair}} Reduced
 */

const [PART_1, PART_2, PART_3, PART_4] = HALF_PI_PARTS;

/** @type {(size: number) => Reduced} */
function reduce(size) {
  if (size > 1e6) return reduceLarge(size);
  const quarters = Math.round(size / HALF_PI.high);
  const first = size - quarters * PART_1;
  const second = first - quarters * PART_2;
  const lost = sumError(first, -quarters * PART_2) + sumError(second, -quarters * PART_3);
  return { quarters, rest: join(second - quarters * PART_3, lost - quarters * PART_4) };
}

/**
 * Multiplies by 2/π in whole numbers, since all but the last bits of a large angle cancel.
 * @type {(size: number) => Reduced}
 */
function reduceLarge(size) {
  const twos = exponentOf(size) - 52;
  const point = TWO_OVER_PI_BITS - twos;
  const product = BigInt(scale(size, -twos)) * TWO_OVER_PI;
  const nearest = (product + (1n << BigInt(point - 1))) >> BigInt(point);
  const difference = product - (nearest << BigInt(point));
  const distance = difference < 0n ? -difference : difference;
  let fraction = pair(0, 0);
  for (let place = 200; place > 0; place -= 50) {
    const digits = Number((distance >> BigInt(point - place)) & ((1n << 50n) - 1n));
    fraction = add(
      fraction,
      pair(signed(difference < 0n ? -1 : 1, digits) * powerOfTwo(-place), 0),
    );
  }
  return { quarters: Number(nearest & 3n), rest: multiply(fraction, HALF_PI) };
}

/**
 * Taylor's series, with its first two terms in higher precision.
 * @type {(angle: Pair) => Pair}
 */
function smallSine({ high: r, low }) {
  const z = r * r;
  const cube = r * z;
  const sixth = cube / 6;
  const cubeError = productError(r, z) + r * productError(r, r);
  const sixthError = (cube - 4 * sixth - 2 * sixth + cubeError) / 6;
  let series = 1 / 6227020800 - z * (1 / 1307674368000 - z * (1 / 355687428096000));
  series = 1 / 120 - z * (1 / 5040 - z * (1 / 362880 - z * (1 / 39916800 - z * series)));
  const lead = r - sixth;
  return join(lead, r - lead - sixth - sixthError + low * (1 - z / 2) + cube * z * series);
}

/** @type {(angle: Pair) => Pair} */
function smallCosine({ high: r, low }) {
  const z = r * r;
  let series = 1 / 87178291200 - z * (1 / 20922789888000 - z * (1 / 6402373705728000));
  series = 1 / 40320 - z * (1 / 3628800 - z * (1 / 479001600 - z * series));
  series = 1 / 24 - z * (1 / 720 - z * series);
  const lead = 1 - z / 2;
  const moved = (productError(r, r) / 2 + low * r) * (1 - z / 6);
  return join(lead, 1 - lead - z / 2 - moved + z * z * series);
}

/**
 * The sine of `size` plus some quarter turns.
 * @type {(size: number, extraQuarters: number) => number}
 */
function turnedSine(size, extraQuarters) {
  if (!(size < Infinity)) return NaN;
  const { quarters, rest } = reduce(size);
  const turn = quarters + extraQuarters;
  const { high } = turn & 1 ? smallCosine(rest) : smallSine(rest);
  return turn & 2 ? -high : high;
}

/**
 * The sine of an angle in radians.
 * @param {number} x
 */
export const sin = (x) => (Math.abs(x) < TINY ? +x : signed(x, turnedSine(Math.abs(x), 0)));

/**
 * The cosine of an angle in radians.
 * @param {number} x
 */
export const cos = (x) => turnedSine(Math.abs(x), 1);

/**
 * The tangent of an angle in radians.
 * @param {number} x
 */
export function tan(x) {
  const size = Math.abs(x);
  if (size < TINY) return +x;
  if (!(size < Infinity)) return NaN;
  const { quarters, rest } = reduce(size);
  const sine = smallSine(rest);
  const cosine = smallCosine(rest);
  return signed(x, quarters & 1 ? -divide(cosine, sine).high : divide(sine, cosine).high);
}
