// What the checks that `guards.rs` adds to every module call, as the global `__sameluck`.

import { OR_SEAL } from "./refusals.js";

/** @import { Natives } from "./bridge.js" */

/** The memory is counted each time the rules have made this many bytes of buffers. */
const BYTES_BETWEEN_COUNTS = 1 << 20;

const { isInteger, isSafeInteger } = Number;
const { isView } = ArrayBuffer;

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

/**
 * Every native is wrapped, since one of Node's would lead the rules out of their realm.
 * @param {Natives} natives
 */
export function createGuard({ refuse, inspect, countMemory, noteOverflow, newRealm }) {
  /** @type {(base: any, exponent: any) => any} */
  const power = (base, exponent) =>
    typeof base === "bigint" || typeof exponent === "bigint"
      ? base ** exponent
      : (exactPower(+base, +exponent) ??
        refuse(
          `engines round ${base} ** ${exponent} differently: use pow from "sameluck/math", ${OR_SEAL}`,
        ));
  let uncountedBytes = 0;

  const guard = {
    /** The overflow or failed allocation that a `try` caught. */
    limit: /** @type {unknown} */ (undefined),
    /** Tells Node of it at once. Unlike `limit` this is a call, for which the stack may have no room. */
    set alarm(/** @type {unknown} */ overflow) {
      noteOverflow?.(overflow);
    },
    /** QuickJS frees this for the error that stops the rules, which without memory they could catch. */
    reserve: noteOverflow ? undefined : new ArrayBuffer(1 << 16),
    /** The steps that `play` has completed, and how many it had at a fault that may be swallowed. */
    steps: 0,
    stoppedAt: /** @type {number | undefined} */ (undefined),
    /** The last value that the rules threw, and where. */
    thrown: /** @type {unknown} */ (undefined),
    file: "",
    line: 0,
    inspect: (/** @type {unknown} */ thrown) => inspect(thrown),
    /** Node keeps buffers outside its heap, where nothing else limits them. @param {object} object */
    made(object) {
      if (countMemory && (isView(object) || object instanceof ArrayBuffer)) {
        uncountedBytes += object.byteLength;
        if (uncountedBytes >= BYTES_BETWEEN_COUNTS) {
          uncountedBytes = 0;
          countMemory();
        }
      }
      return object;
    },
    power,
    /** @type {(object: any, key: any, exponent: any) => any} */
    raise(object, key, exponent) {
      object[key] = power(object[key], exponent);
      return object[key];
    },
    import: () => refuse("rules cannot use import(): use an import statement"),
    /** Built files call this, so it never changes. The README describes it. */
    newRealm:
      newRealm &&
      (() => {
        const run = newRealm();
        return (/** @type {string} */ text, /** @type {string} */ filename) => run(text, filename);
      }),
    /** Forgets the last game. */
    reset() {
      guard.thrown = undefined;
      guard.file = "";
      uncountedBytes = 0;
      // This replaces the match that `RegExp.$1` and its kin would show.
      /(?:)/.test("");
    },
  };
  // When the setter is needed, the stack will have no room to compile it.
  guard.alarm = undefined;
  return Object.seal(guard);
}
