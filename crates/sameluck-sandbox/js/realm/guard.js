// What the checks that `guards.rs` adds to every module call, as the global `__sameluck`.

/** @import { Natives } from "./bridge.js" */

export const OR_SEAL = 'or wrap the game in sealGame from "sameluck/sealed"';

const { isInteger, isSafeInteger } = Number;

/**
 * `base ** exponent` where nothing needs rounding, or only one product does, so that all engines
 * agree. It multiplies, because the C library's `pow` is what differs.
 * @param {number} base
 * @param {number} exponent
 */
const exactPower = (base, exponent) => {
  if (exponent === 2) return base * base;
  if (exponent === 1) return base;
  if (exponent === 0) return 1;
  if (exponent === 0.5) {
    const root = Math.sqrt(base + 0);
    return isSafeInteger(base) && isInteger(root) && root * root === base ? root : undefined;
  }
  if (!isInteger(exponent)) return undefined;
  let result = 1;
  for (let rest = Math.abs(exponent), square = base; rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2) result *= square;
    square *= square;
  }
  if (exponent > 0 && isInteger(base) && isSafeInteger(result)) return result;
  const size = Math.abs(base) < 1 ? 1 / Math.abs(base) : Math.abs(base);
  const isPowerOfTwo =
    size === size >>> 0 &&
    !(size & (size - 1)) &&
    (size === Math.abs(base) || size * Math.abs(base) === 1);
  const isNormal = Math.abs(result) > 2e-308 && Math.abs(result) < 1 / 0;
  return isPowerOfTwo && isNormal ? (exponent > 0 ? result : 1 / result) : undefined;
};

/** @param {Natives} natives */
export const createGuard = ({ refuse, inspect, exhaust, memoryBytes }) => {
  /** @type {(base: any, exponent: any) => any} */
  const power = (base, exponent) =>
    typeof base === "bigint" || typeof exponent === "bigint"
      ? base ** exponent
      : (exactPower(+base, +exponent) ??
        refuse(
          `engines round ${base} ** ${exponent} differently: use pow from "sameluck/math", ${OR_SEAL}`,
        ));

  return {
    /** The overflow or failed allocation that a `try` caught. */
    limit: /** @type {unknown} */ (undefined),
    /** The same. Setting it may be a call, for which the stack may have no room. */
    alarm: /** @type {unknown} */ (undefined),
    /** Given up for the error that stops the rules: without memory it would be one that they can catch. */
    reserve: new ArrayBuffer(1 << 16),
    /** The steps that `play` has completed, and how many it had at a fault that may be swallowed. */
    steps: 0,
    stoppedAt: /** @type {number | undefined} */ (undefined),
    /** The last value that the rules threw, and where. */
    thrown: /** @type {unknown} */ (undefined),
    file: "",
    line: 0,
    /** Wrapped, since a native function would lead the rules out of their context. */
    inspect: (/** @type {unknown} */ thrown) => inspect(thrown),
    /** @type {(length: unknown, itemBytes: number) => unknown} */
    sized: (length, itemBytes) =>
      typeof length === "number" && length * itemBytes > memoryBytes ? exhaust() : length,
    power,
    /** @type {(object: any, key: any, exponent: any) => any} */
    raise(object, key, exponent) {
      object[key] = power(object[key], exponent);
      return object[key];
    },
    import: () => refuse("rules cannot use import(): use an import statement"),
  };
};
