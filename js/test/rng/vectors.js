// Runs the files in testdata/vectors. It imports nothing of Node's, so that every engine can run it.

import {
  absoluteSeed,
  arduino,
  createGenerator,
  cyrb128,
  cyrb128Old,
  daySeed,
  fnv1a,
  mulberry32,
  probingDeal,
  seriesSeed,
  sfc32,
  sfc32CounterFirst,
  wrappedSeed,
} from "../../src/index.js";
import { runScript } from "./scripts.js";

const draws = (like, draw) => like.map(() => draw());

function* scripts(vectors) {
  for (const [index, script] of vectors.cases.entries()) {
    yield [`case ${index}`, runScript(script), script.steps.map((step) => step[2])];
  }
}

/** Each of these yields `[label, actual, expected]` for the vector file of its name. */
export const vectorChecks = {
  *mulberry32(vectors) {
    for (const { seed, wrapped, absolute } of vectors.numbers) {
      yield [`number ${seed}`, draws(wrapped, mulberry32(seed).word), wrapped];
      yield [`wrapped ${seed}`, draws(wrapped, mulberry32(wrappedSeed(seed)).word), wrapped];
      yield [`absolute ${seed}`, draws(absolute, mulberry32(absoluteSeed(seed)).word), absolute];
      for (const [seeding, words] of Object.entries({ wrapped, absolute })) {
        const rng = createGenerator({ name: "mulberry32", seeding }, `${seed}`);
        yield [`${seeding} text ${seed}`, draws(words, rng.word), words];
      }
    }
    for (const { text, fnv1a: hash, rules, music } of vectors.texts) {
      yield [`fnv1a ${text}`, fnv1a(text), hash];
      const salted = (salt) => createGenerator({ name: "mulberry32", salt }, text).word;
      yield [`rules ${text}`, draws(rules, salted(0x1234abcd)), rules];
      yield [`music ${text}`, draws(music, salted(0x9e3779b9)), music];
    }
    for (const { seed, int_1_6, chance_half } of vectors.dice_then_coin) {
      const rng = mulberry32(seed);
      yield [`dice ${seed}`, draws(int_1_6, () => rng.int(1, 6)), int_1_6];
      yield [`coin ${seed}`, rng.chance(0.5), chance_half];
    }
    for (const { seed, cells } of vectors.three_picks_from_12_without_return) {
      yield [`sample ${seed}`, mulberry32(seed).sample(Array(12).keys(), 3), cells];
    }
    for (const { seed, n, value } of vectors.wide_below) {
      yield [`below ${n}`, mulberry32(seed).below(n), value];
    }
  },

  *sfc32(vectors) {
    for (const { seed, new: current, old } of vectors.cases) {
      yield [`cyrb128 ${seed}`, cyrb128(seed), current.hash];
      yield [`cyrb128Old ${seed}`, cyrb128Old(seed), old.hash];
      yield [`sfc32 ${seed}`, draws(current.sfc32_post, sfc32(seed).word), current.sfc32_post];
      for (const [seeding, words] of Object.entries({
        cyrb128: current.sfc32_post,
        "cyrb128-counter-first": current.sfc32_pre,
        "cyrb128-old": old.sfc32_post,
        "cyrb128-old-counter-first": old.sfc32_pre,
      })) {
        const rng = createGenerator({ name: "sfc32", seeding }, seed);
        yield [`${seeding} ${seed}`, draws(words, rng.word), words];
      }
    }
    for (const { state, post, pre } of vectors.raw_state) {
      yield [`words ${state}`, draws(post, sfc32(...state).word), post];
      yield [`counter first ${state}`, draws(pre, sfc32CounterFirst(...state).word), pre];
    }
  },

  *arduino(vectors) {
    const unmasked = createGenerator({ name: "arduino" }, "2147483647");
    yield ["state 0", [unmasked.random(), unmasked.random()], [0, vectors.srandom0_first]];
    for (const { seed, raw, raw_10000th, calls, ...rest } of vectors.cases) {
      const boot = () => {
        const rng = arduino(1);
        if (seed !== null) rng.randomSeed(seed);
        return rng;
      };
      yield [`raw ${seed}`, draws(raw, boot().random), raw];
      yield [`words ${seed}`, draws(raw, arduino(seed ?? 0).word), raw];
      yield [`10000th ${seed}`, draws([...Array(10000)], boot().word)[9999], raw_10000th];
      for (const { args, values, next_raw } of calls) {
        const rng = boot();
        yield [`random(${args}) ${seed}`, draws(values, () => rng.random(...args)), values];
        yield [`after random(${args}) ${seed}`, rng.random(), next_raw];
      }
      const rng = boot();
      const first = rng.random();
      rng.randomSeed(0);
      yield [`randomSeed(0) ${seed}`, [first, rng.random()], rest.draw_then_randomSeed0_then_draw];
    }
  },

  *memory(vectors) {
    for (const { seed, dealer, board } of vectors.cases) {
      const cards = board.map((_, card) => card >> 1);
      const dealt =
        dealer === "probing" ? probingDeal(arduino(seed), 12) : sfc32(seed).shuffle(cards);
      yield [`${dealer} ${seed}`, dealt, board];
    }
  },

  draws: scripts,
  libraries: scripts,

  *seeds(vectors) {
    for (const [seed, n, expected] of vectors.series) {
      yield [`series ${seed} ${n}`, seriesSeed(seed, n), expected];
    }
    for (const [zone, at, date] of vectors.days) yield [`${zone} ${at}`, daySeed(zone, at), date];
  },
};
