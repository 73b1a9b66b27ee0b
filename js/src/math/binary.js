// Powers of two, from a number's bits: engines round `**` differently too.

const bits = new DataView(new ArrayBuffer(8));

/** @param {number} exponent From −1022 to 1023. */
export function powerOfTwo(exponent) {
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/**
 * `x · 2^exponent`, in two steps so that the exponent may be up to ±2044.
 * @type {(x: number, exponent: number) => number}
 */
export const scale = (x, exponent) =>
  x * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));

/**
 * ⌊log₂ x⌋ of a positive finite number.
 * @param {number} x
 * @returns {number}
 */
export function exponentOf(x) {
  bits.setFloat64(0, x);
  const field = bits.getUint16(0) >> 4;
  return field > 0 ? field - 1023 : exponentOf(x * powerOfTwo(64)) - 64;
}

/** Below this size, an odd function that starts like `x` rounds to `x`. */
export const TINY = powerOfTwo(-28);

/**
 * `size` with the sign of `x`, which is not zero.
 * @type {(x: number, size: number) => number}
 */
export const signed = (x, size) => (x < 0 ? -size : size);
