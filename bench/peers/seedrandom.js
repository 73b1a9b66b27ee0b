// Our draws beside the same ones made from seedrandom's generators. Prints nanoseconds as JSON.

import { mulberry32, sfc32 } from "sameluck";
import seedrandom from "seedrandom";
import { race } from "./race.js";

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

race(
  contenders.flatMap(({ name, rng, draws }) =>
    Object.entries(draws).map(([draw, code]) => ({ name, draw, code, rng })),
  ),
);
