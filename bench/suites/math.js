// The portable maths, beside the engine's own functions.

import * as portable from "sameluck/math";
import { figure } from "../support/rows.js";

const CALLS = 10_000;
const NAMES = /** @type {const} */ (["sin", "atan2", "exp", "log", "pow", "hypot"]);

/** @type {(fn: Function, name: string) => {nanoseconds: number, sum: number}} */
function time(fn, name) {
  // Each loop is its own function, or the engine would tune one loop for all of them.
  const call = `fn(i / ${CALLS}, 1.7 + i / ${CALLS})`;
  const body = `let sum = 0; for (let i = 1; i < ${CALLS}; i++) sum += ${call}; return sum; // ${name}`;
  const loop = new Function("fn", body);
  let best = Infinity;
  for (let round = 0; round < 50; round++) {
    const start = performance.now();
    loop(fn);
    best = Math.min(best, performance.now() - start);
  }
  return { nanoseconds: (best * 1e6) / CALLS, sum: loop(fn) };
}

export default function* () {
  for (const [name, fn] of Object.entries(portable)) {
    const known = NAMES.find((known) => known === name);
    if (!known) continue;
    const ours = time(fn, name);
    const engine = time(Math[known], `Math.${name}`);
    if (Math.abs(ours.sum - engine.sum) > 1e-9) throw new Error(`the sums of ${name} differ`);
    yield {
      work: `Portable \`${name}\` in Node`,
      ours: figure(ours.nanoseconds, "ns"),
      beside: `${figure(engine.nanoseconds, "ns")}, \`Math.${name}\``,
      ratio: engine.nanoseconds / ours.nanoseconds,
    };
  }
}
