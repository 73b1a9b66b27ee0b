// Turns the vector files into bytes for the probe, with the lines that it must print.

import { readFileSync } from "node:fs";

/** @param {string} name */
export const readVectors = (name) =>
  JSON.parse(readFileSync(new URL(`../../testdata/vectors/${name}.json`, import.meta.url), "utf8"));

// In the order of `Kind::ALL` and `Seeding::ALL`.
const KINDS = ["sfc32", "mulberry32", "arduino", "chacha20"];
const SEEDINGS = [
  ...["fnv1a", "wrapped", "absolute", "cyrb128", "cyrb128-old"],
  ...["cyrb128-counter-first", "cyrb128-old-counter-first"],
];
const CODES = {
  ...{ word: "w", next: "n", below: "b", belowUnbiased: "u", int: "i", float: "f", chance: "c" },
  ...{ ratio: "r", pick: "p", weighted: "g", sample: "a", state: "s", skip: ".", shuffle: "h" },
  ...{
    memory: "m",
    probing: "d",
    fork: "k",
    jump: "j",
    randomSeed: "0",
    random1: "1",
    random2: "2",
  },
};

/** Stops the probe. */
export const END = 255;

const code = (letter) => letter.charCodeAt(0);
const bitsOf = (number) => new BigInt64Array(Float64Array.of(number).buffer)[0];
const real = (number) => whole(bitsOf(Number(number)));
const words = (list) => [list.length, ...list.flatMap(whole)];
const text = (string) => [Buffer.byteLength(string), ...Buffer.from(string)];

function whole(number) {
  const value = BigInt(number);
  let length = 1;
  while (BigInt.asIntN(8 * length, value) !== value) length++;
  const byte = (_, index) => Number((value >> BigInt(8 * (length - 1 - index))) & 255n);
  return [length, ...Array.from({ length }, byte)];
}

function start({ seed, seeding, salt, stream, state, counterFirst, wrapped, absolute }) {
  if (state) return [code("w"), ...words(state)];
  if (counterFirst) return [code("c"), ...words(counterFirst)];
  if (wrapped !== undefined) return [code(">"), ...real(wrapped)];
  if (absolute !== undefined) return [code("|"), ...real(absolute)];
  if (stream !== undefined) return [code("s"), ...text(seed), ...text(stream)];
  return [code("r"), SEEDINGS.indexOf(seeding) & 255, ...whole(salt ?? -1), ...text(seed)];
}

function encode(script) {
  const bytes = [KINDS.indexOf(script.generator), ...start(script)];
  const lines = [];
  for (const [draw, args, result] of script.steps) {
    const number = draw === "float" || draw === "chance" ? real : whole;
    bytes.push(code(CODES[draw]), ...(draw === "weighted" ? words(args) : args.flatMap(number)));
    const toBits = draw === "float" || draw === "next" ? bitsOf : BigInt;
    const hex = (value) => BigInt.asUintN(64, toBits(value)).toString(16).padStart(16, "0");
    lines.push(...(result === "refused" ? [result] : [result].flat().map(hex)));
  }
  return { generator: script.generator, bytes: [...bytes, 0], lines };
}

const each = (draw, args, results) => results.map((result) => [draw, args, result]);
const wordSteps = (results) => each("word", [], results);

function* mulberry32(vectors) {
  const script = (start, steps) => ({ generator: "mulberry32", ...start, steps });
  for (const { seed, wrapped, absolute } of vectors.numbers) {
    yield script({ wrapped: seed }, wordSteps(wrapped));
    yield script({ absolute: seed }, wordSteps(absolute));
  }
  for (const { text: seed, fnv1a, rules, music } of vectors.texts) {
    yield script({ seed }, [["state", [], fnv1a]]);
    yield script({ seed, salt: 0x1234abcd }, wordSteps(rules));
    yield script({ seed, salt: 0x9e3779b9 }, wordSteps(music));
  }
  for (const { seed, int_1_6, chance_half } of vectors.dice_then_coin) {
    yield script({ seed: `${seed}` }, [
      ...each("int", [1, 6], int_1_6),
      ["chance", [0.5], chance_half],
    ]);
  }
  for (const { seed, cells } of vectors.three_picks_from_12_without_return) {
    yield script({ seed: `${seed}` }, [["sample", [12, 3], cells]]);
  }
  for (const { seed, n, value } of vectors.wide_below) {
    yield script({ seed: `${seed}` }, [["below", [n], value]]);
  }
}

function* sfc32(vectors) {
  const script = (start, steps) => ({ generator: "sfc32", ...start, steps });
  for (const { seed, new: current, old } of vectors.cases) {
    for (const [seeding, ending] of Object.entries({ cyrb128: current, "cyrb128-old": old })) {
      yield script({ seed, seeding }, [
        ["state", [], ending.hash],
        ...wordSteps(ending.sfc32_post),
      ]);
      yield script({ seed, seeding: `${seeding}-counter-first` }, wordSteps(ending.sfc32_pre));
    }
  }
  for (const { state, post, pre } of vectors.raw_state) {
    yield script({ state }, wordSteps(post));
    yield script({ counterFirst: state }, wordSteps(pre));
  }
}

function* arduino(vectors) {
  yield { generator: "arduino", state: [0], steps: wordSteps([vectors.srandom0_first]) };
  for (const { seed, raw, raw_10000th, calls, ...rest } of vectors.cases) {
    const seeding = seed === null ? [] : [["randomSeed", [seed], []]];
    const script = (...steps) => ({
      generator: "arduino",
      state: [1],
      steps: [...seeding, ...steps],
    });
    yield script(...wordSteps(raw), ["skip", [9999 - raw.length], []], ["word", [], raw_10000th]);
    for (const { args, values, next_raw } of calls) {
      yield script(...each(`random${args.length}`, args, values), ["word", [], next_raw]);
    }
    const [before, after] = wordSteps(rest.draw_then_randomSeed0_then_draw);
    yield script(before, ["randomSeed", [0], []], after);
  }
}

const memory = (vectors) =>
  vectors.cases.map(({ seed, dealer, board }) =>
    dealer === "probing"
      ? { generator: "arduino", seed, steps: [["probing", [24], board]] }
      : { generator: "sfc32", seed, steps: [["memory", [24], board]] },
  );

/** @type {{generator: string, bytes: number[], lines: string[]}[]} */
export const scripts = Object.entries({ mulberry32, sfc32, arduino, memory, draws: (v) => v.cases })
  .flatMap(([name, toScripts]) => [...toScripts(readVectors(name))])
  .map(encode);
