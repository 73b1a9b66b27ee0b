// The newer functions of `Math`, whose results the language fixes exactly.

/** Rounds to the nearest 16-bit float. @param {number} value */
export function f16round(value) {
  const size = Math.abs(value);
  if (!Number.isFinite(size) || size === 0) return +value;
  if (size >= 65520) return Math.sign(value) * Infinity;
  // The gap between 16-bit floats of this size. The smallest ones are 2⁻²⁴ apart.
  let gap = 1 / 0x1000000;
  while (size >= gap * 2048) gap *= 2;
  // Adding 2⁵² gaps leaves no bits for less than a gap, so the addition does the rounding.
  const shift = gap * 0x10000000000000;
  return Math.sign(value) * (size + shift - shift);
}

/** The exact sum, rounded once. @param {Iterable<number>} numbers */
export function sumPrecise(numbers) {
  const all = [...numbers];
  if (all.some((number) => typeof number !== "number"))
    throw new TypeError("sumPrecise adds numbers");
  const unbounded = all.filter((number) => !Number.isFinite(number));
  if (unbounded.length > 0) return unbounded.reduce((sum, number) => sum + number);
  if (all.every((number) => Object.is(number, -0))) return -0;

  const total = all.reduce((sum, number) => sum + inSmallestUnits(number), 0n);
  const size = total < 0n ? -total : total;
  // Cut the sum to 64 bits, of which the last says whether any were lost. `Number` then rounds rightly.
  const cut = Math.max(0, size.toString(2).length - 64);
  const kept = size >> BigInt(cut);
  let sum = Number(kept << BigInt(cut) === size ? kept : kept | 1n);
  for (let exponent = cut - 1074; exponent !== 0; exponent -= Math.sign(exponent)) {
    sum *= exponent < 0 ? 0.5 : 2;
  }
  return total < 0n ? -sum : sum;
}

/** A finite number as a whole multiple of 2⁻¹⁰⁷⁴. @param {number} number */
function inSmallestUnits(number) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(number)).buffer);
  const exponent = bits >> 52n;
  const fraction = BigInt.asUintN(52, bits);
  const units = exponent === 0n ? fraction : (fraction | (1n << 52n)) << (exponent - 1n);
  return number < 0 ? -units : units;
}
