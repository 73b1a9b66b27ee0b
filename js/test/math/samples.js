// Seeded arguments, and digests of the results' bits. Every engine can run it.

import { cyrb128, sfc32 } from "../../src/index.js";
import * as portable from "../../src/math/index.js";

const bits = new DataView(new ArrayBuffer(8));

function argument(rng) {
  const kind = rng.below(5);
  if (kind > 0) return rng.float(-1, 1) * [1e-6, 1, 8, 800][kind - 1];
  bits.setUint32(0, rng.word());
  bits.setUint32(4, rng.word());
  return bits.getFloat64(0);
}

export function samples(name) {
  const rng = sfc32(name);
  const length = ["atan2", "hypot", "pow"].includes(name) ? 2 : 1;
  return Array.from({ length: 20_000 }, () => Array.from({ length }, () => argument(rng)));
}

function bitsOf(number) {
  if (Number.isNaN(number)) return "NaN";
  bits.setFloat64(0, number);
  return bits.getBigUint64(0).toString(16);
}

/** A digest for each function's name, of `library`'s results. */
export function digests(library = portable) {
  const digest = (name) => {
    const results = samples(name).map((args) => bitsOf(library[name](...args)));
    return cyrb128(results.join())
      .map((word) => word.toString(16).padStart(8, "0"))
      .join("");
  };
  return Object.fromEntries(
    Object.keys(portable)
      .sort()
      .map((name) => [name, digest(name)]),
  );
}
