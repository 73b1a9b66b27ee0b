// `node js/bench/math.js`: nanoseconds a call, beside the engine's own functions.

import * as portable from "sameluck/math";

const CALLS = 10_000;

function time(fn, name) {
  // Each loop is its own function, or the engine would tune one loop for all of them.
  const call = `fn(${name.endsWith("acosh") ? 1 : 0} + i / ${CALLS}, 1.7 + i / ${CALLS})`;
  const body = `let sum = 0; for (let i = 1; i < ${CALLS}; i++) sum += ${call}; return sum; // ${name}`;
  const loop = new Function("fn", body);
  let best = Infinity;
  for (let round = 0; round < 50; round++) {
    const start = performance.now();
    loop(fn);
    best = Math.min(best, performance.now() - start);
  }
  return Math.round((best * 1e6) / CALLS);
}

const row = ([name, fn]) => [
  name,
  { ours: time(fn, name), Math: time(Math[name], `Math.${name}`) },
];
console.table(Object.fromEntries(Object.entries(portable).map(row)));
