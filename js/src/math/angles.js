import { exponentOf, scale, signed, TINY } from "./binary.js";
import { ATAN_OF_EIGHTHS, HALF_PI, ONE, PI } from "./constants.js";
import { add, divide, exactSum, join, multiply, pair, squareRoot, subtract } from "./pairs.js";

/** @import { Pair } from "./pairs.js" */

/**
 * The arctangent of a slope from 0 to 1: that of the nearest eighth, and a series for the rest.
 * @type {(slope: Pair) => Pair}
 */
function shallowAngle(slope) {
  const eighths = Math.round(slope.high * 8);
  const near = pair(eighths / 8, 0);
  const { high: u, low } = divide(subtract(slope, near), add(ONE, multiply(slope, near)));
  const z = u * u;
  const series =
    1 / 3 - z * (1 / 5 - z * (1 / 7 - z * (1 / 9 - z * (1 / 11 - z * (1 / 13 - z / 15)))));
  return add(ATAN_OF_EIGHTHS[eighths], join(u, low - u * z * series));
}

/**
 * The angle of a point, given its distances from the axes and its side.
 * @type {(up: Pair, across: Pair, isLeft: boolean) => number}
 */
function angle(up, across, isLeft) {
  const acute =
    up.high > across.high
      ? subtract(HALF_PI, shallowAngle(divide(across, up)))
      : shallowAngle(divide(up, across));
  return (isLeft ? subtract(PI, acute) : acute).high;
}

/** @type {(up: number, across: number, isLeft: boolean) => number} */
function unsignedAngle(up, across, isLeft) {
  if (up === across && up > 0) return angle(ONE, ONE, isLeft);
  const slope = up && up / across;
  if (slope < 1e-20) return isLeft ? PI.high : slope;
  if (slope > 1e20) return HALF_PI.high;
  if (up > 1e-100 && up < 1e100) return angle(pair(up, 0), pair(across, 0), isLeft);
  const twos = exponentOf(up);
  return angle(pair(scale(up, -twos), 0), pair(scale(across, -twos), 0), isLeft);
}

/**
 * The angle of the point (`x`, `y`), from −π to π.
 * @param {number} y
 * @param {number} x
 */
export function atan2(y, x) {
  if (Number.isNaN(+x) || Number.isNaN(+y)) return NaN;
  const size = unsignedAngle(Math.abs(y), Math.abs(x), x < 0 || 1 / x < 0);
  return y < 0 || 1 / y < 0 ? -size : size;
}

/**
 * The arctangent, from −π/2 to π/2.
 * @param {number} x
 */
export const atan = (x) => atan2(x, 1);

/**
 * √(1 − size²).
 * @param {number} size
 */
const otherSide = (size) => squareRoot(multiply(exactSum(1, -size), exactSum(1, size)));

/**
 * The arcsine, from −π/2 to π/2.
 * @param {number} x
 */
export function asin(x) {
  const size = Math.abs(x);
  if (size < TINY) return +x;
  return size <= 1 ? signed(x, angle(pair(size, 0), otherSide(size), false)) : NaN;
}

/**
 * The arccosine, from 0 to π.
 * @param {number} x
 */
export function acos(x) {
  const size = Math.abs(x);
  return size <= 1 ? angle(otherSide(size), pair(size, 0), x < 0) : NaN;
}
