#!/usr/bin/env node
// Writes testdata/vectors/libraries.json from the real libraries; no code of sameluck's takes part.
// It needs `npm ci --prefix bench`, python3 and a JDK.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const require = createRequire(path("../../bench/"));
const seedrandom = require("seedrandom");
const Alea = require("alea");

const SAFE = Number.MAX_SAFE_INTEGER;
const TEXTS = ["", "a", "aa", "hello.", "2026-10-23", "Zu groß 🎲", "日本語", "\0x", " 1", "1.5"];
// Past RC4's key, Python's block, and either side of where SHA-512 needs a second block.
const LONG_TEXTS = ["größer ".repeat(45), "x".repeat(111), "x".repeat(112), "seed ".repeat(520)];
const INTEGERS = ["0", "42", "007", "-5", "4294967296", `${2n ** 63n - 1n}`, `${-(2n ** 63n)}`];

const stepsOf = (text) => text.split(/,\s*/).map((step) => step.split(" "));
// `skip N` is the last of N fractions, and `resume` marks where a test saves and restores.
// A game's `luck` has all the steps before `word`.
const SHARED = stepsOf(`next, next, int 1 6, int -5 -5, int 0 15, int -3 1073741822, pick 7,
  shuffle 12, resume, skip 290, resume, skip 700, int 0 2147483646, int 1 100`);

const upTo = (n) => [...Array(n).keys()];

/** Runs a script on a package, with the draws that games make from its fractions. */
function inPackage(rng, steps, word) {
  const below = (n) => Math.floor(rng() * n);
  const draws = {
    next: rng,
    word,
    int: (low, high) => low + below(high - low + 1),
    pick: below,
    skip: (count) => upTo(count).map(() => rng())[count - 1],
    resume: () => null,
    shuffle(count) {
      const list = upTo(count);
      for (let last = count - 1; last > 0; last--) {
        const other = below(last + 1);
        [list[last], list[other]] = [list[other], list[last]];
      }
      return list;
    },
  };
  return steps.map(([draw, ...args]) => (draws[draw] ?? rng[draw])(...args.map(Number)));
}

/** Runs a script in a program that reads a step a line, and prints a result a line. */
const inProgram = (command, file) => (steps, seed, seeding) => {
  const isInteger = /^-?\d+$/.test(seed) && !seeding;
  const start = isInteger ? `integer ${seed}` : `text ${Buffer.from(seed).toString("hex")}`;
  const input = [start, ...steps.map((step) => step.join(" "))].join("\n");
  const output = execFileSync(command, [path(file)], { input, encoding: "utf8" });
  return JSON.parse(`[${output.trim().split("\n")}]`);
};

const LIBRARIES = {
  seedrandom: {
    steps: `int 0 4294967295, int -7 ${SAFE - 8}, word, quick, int32, int32`,
    seeds: [...TEXTS, ...LONG_TEXTS.slice(0, 1), "42", "-5"],
    seedings: { number: ["0", "42", "-5", "0.25", "1e+21"] },
    run(steps, seed, seeding) {
      const rng = seedrandom(seeding ? Number(seed) : seed);
      return inPackage(rng, steps, () => rng.int32() >>> 0);
    },
  },
  alea: {
    steps: `int 0 4294967295, int -7 ${SAFE - 8}, word, uint32, fract53, fract53`,
    seeds: [...TEXTS, ...LONG_TEXTS.slice(0, 1), "42", "-5", "1e+21"],
    run(steps, seed) {
      const rng = Alea(seed);
      const twin = seedrandom.alea(seed);
      Object.assign(twin, { uint32: () => twin.int32() >>> 0, fract53: twin.double });
      const [results, twins] = [rng, twin].map((it) => inPackage(it, steps, it.uint32));
      if (`${results}` !== `${twins}`) throw new Error(`the two packages differ on "${seed}"`);
      return results;
    },
  },
  python: {
    steps: `int 0 4294967295, int -7 ${SAFE - 8}, int ${-SAFE} ${SAFE}, word, randrange 0 10 1,
      randrange 100 -50 -7, randrange ${-SAFE} ${SAFE} 3, getrandbits 0, getrandbits 1, getrandbits 32,
      getrandbits 53, getrandbits 100, sample 21 5, sample 22 5, sample 85 6, sample 86 6,
      sample 90 22, sample 6 6, sample 3 0, next`,
    seeds: [...TEXTS, ...LONG_TEXTS, ...INTEGERS, `-${3n ** 200n}`],
    seedings: { text: ["42", "-5"] },
    run: inProgram("python3", "draws.py"),
  },
  java: {
    steps: `int 0 1073741823, int 0 1073741824, word, nextInt, nextInt, nextLong, nextLong, nextLong,
      nextBoolean, nextBoolean, nextBoolean, next`,
    seeds: [...TEXTS, ...LONG_TEXTS.slice(0, 1), ...INTEGERS, `${3n ** 50n}`],
    seedings: { text: ["42", "-5"] },
    run: inProgram("java", "Draws.java"),
  },
};

const cases = Object.entries(LIBRARIES).flatMap(([generator, library]) => {
  const steps = [...SHARED, ...stepsOf(library.steps)];
  const script = (seed, seeding) => {
    const results = library.run(steps, seed, seeding);
    const written = steps.map(([draw, ...args], i) => [draw, args.map(Number), results[i]]);
    return JSON.stringify({ generator, seed, seeding, steps: written });
  };
  const others = Object.entries(library.seedings ?? {});
  return [
    ...library.seeds.map((seed) => script(seed)),
    ...others.flatMap(([seeding, seeds]) => seeds.map((seed) => script(seed, seeding))),
  ];
});

const versionOf = (command) => `${execFileSync(command, ["--version"])}`.split("\n")[0];
const madeBy = [
  ...["seedrandom", "alea"].map((name) => `${name} ${require(`${name}/package.json`).version}`),
  ...["python3", "java"].map(versionOf),
];
writeFileSync(
  path("../../testdata/vectors/libraries.json"),
  `{"made_by": ${JSON.stringify(madeBy)}, "cases": [\n${cases.join(",\n")}\n]}\n`,
);
