// Runs scripts of draws, in the format of testdata/vectors/draws.json. Every engine can run it.

import "../../src/alea.js";
import "../../src/java.js";
import "../../src/python.js";
import "../../src/seedrandom.js";
import {
  createGenerator,
  createStream,
  exponential,
  loot,
  lootTable,
  normal,
  restoreGenerator,
  weightedFloat,
  wideInt,
} from "../../src/index.js";

const upTo = (n) => [...Array(n).keys()];

const special = {
  pick: (rng, n) => rng.pick(upTo(n)),
  weighted: (rng, ...weights) => rng.weighted(weights),
  shuffle: (rng, n) => rng.shuffle(upTo(n)),
  sample: (rng, n, count) => rng.sample(upTo(n), count),
  fork: (rng) => upTo(3).map(rng.fork().word),
  skip: (rng, count) => upTo(count).map(rng.next)[count - 1],
  resume: () => null,
  // JSON would round them.
  nextLong: (rng) => `${rng.nextLong()}`,
  getrandbits: (rng, count) => `${rng.getrandbits(count)}`,
  weightedFloat: (rng, ...weights) => weightedFloat(rng, weights),
  loot: (rng, ...weights) => loot(rng, lootTable(weights)),
  wideInt,
  normal,
  exponential,
  state: (rng) => rng.state().state,
  jump(rng, count) {
    rng.jump(count);
    return rng.state().state[0];
  },
};

function orRefused(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof RangeError) return "refused";
    throw error;
  }
}

/** The result of each step, or "refused" if the generator cannot start. */
export function runScript({ generator, seed, seeding, salt, stream, state, steps }) {
  let rng = orRefused(() => {
    if (state) return restoreGenerator({ generator, state });
    if (stream !== undefined) return createStream(generator, seed, stream);
    return createGenerator({ name: generator, seeding, salt }, seed);
  });
  if (rng === "refused") return rng;
  return steps.map(([draw, written]) => {
    // JSON has no NaN or Infinity, so they are written as text.
    const args = written.map(Number);
    if (draw === "state" || draw === "resume")
      rng = restoreGenerator(JSON.parse(JSON.stringify(rng.state())));
    return orRefused(() => (special[draw] ? special[draw](rng, ...args) : rng[draw](...args)));
  });
}
