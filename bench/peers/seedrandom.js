// Our draws beside the same ones made from seedrandom's generators. Prints nanoseconds as JSON.

import { mulberry32, sfc32 } from "sameluck";
import seedrandom from "seedrandom";

const CALLS = 20_000;
const deck = [...Array(52).keys()];

// `quick` is seedrandom's fastest form: 32 bits a call, like ours.
const theirs = {
  next: "sum += rng.quick()",
  "die roll": "sum += 1 + Math.floor(rng.quick() * 6)",
  "52-card shuffle": `for (let last = 51; last > 0; last--) {
    const other = Math.floor(rng.quick() * (last + 1));
    const card = deck[last]; deck[last] = deck[other]; deck[other] = card;
  }`,
};
const ours = {
  next: "sum += rng()",
  "die roll": "sum += rng.int(1, 6)",
  "52-card shuffle": "rng.shuffle(deck)",
};

const contenders = [
  ...["alea", "xor128", "tychei", "xorwow", "xor4096", "xorshift7"].map((name) => ({
    name: `seedrandom.${name}`,
    rng: seedrandom[name]("a"),
    draws: theirs,
  })),
  { name: "seedrandom", rng: seedrandom("a"), draws: theirs },
  { name: "mulberry32", rng: mulberry32("a"), draws: ours },
  { name: "sfc32", rng: sfc32("a"), draws: ours },
];

const runs = contenders.flatMap(({ name, rng, draws }) =>
  Object.entries(draws).map(([draw, code]) => {
    const calls = draw.endsWith("shuffle") ? CALLS / 50 : CALLS;
    // Each loop is its own function, or the engine would tune one loop for all the generators.
    const body = `let sum = 0; for (let i = 0; i < ${calls}; i++) { ${code} } return sum; // ${name}`;
    const loop = new Function("rng", "deck", body);
    return { name, draw, calls, run: () => loop(rng, deck), best: Number.POSITIVE_INFINITY };
  }),
);

// They take turns, and the best round counts, so that a busy spell slows them all alike.
for (let round = 0; round < 300; round++) {
  for (const run of runs) {
    const start = performance.now();
    run.run();
    run.best = Math.min(run.best, ((performance.now() - start) * 1e6) / run.calls);
  }
}

console.log(JSON.stringify(runs.map(({ name, draw, best }) => ({ name, draw, best }))));
