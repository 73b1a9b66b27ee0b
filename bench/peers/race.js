// Times lines of code against each other, and prints each one's nanoseconds as JSON.

const CALLS = 20_000;
const deck = [...Array(52).keys()];

/**
 * Each `code` sees `rng`, `deck`, the loop's `i`, and a `sum` to add its result to.
 * @param {{name: string, draw: string, code: string, rng: unknown}[]} entries
 */
export function race(entries) {
  const runs = entries.map(({ name, draw, code, rng }) => {
    const calls = /shuffle|seeding/.test(draw) ? CALLS / 50 : CALLS;
    // Each loop is its own function, or the engine would tune one loop for all the generators.
    const body = `let sum = 0; for (let i = 0; i < ${calls}; i++) { ${code} } return sum; // ${name}`;
    const loop = new Function("rng", "deck", body);
    return { name, draw, calls, run: () => loop(rng, deck), best: Number.POSITIVE_INFINITY };
  });

  // They take turns, and the best round counts, so that a busy spell slows them all alike.
  for (let round = 0; round < 300; round++) {
    for (const run of runs) {
      const start = performance.now();
      run.run();
      run.best = Math.min(run.best, ((performance.now() - start) * 1e6) / run.calls);
    }
  }
  console.log(JSON.stringify(runs.map(({ name, draw, best }) => ({ name, draw, best }))));
}
