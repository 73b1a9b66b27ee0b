// Generators that are chosen by data, such as a name in a replay.

import { arduino, arduinoAt } from "./arduino.js";
import { cyrb128, cyrb128Old, fnv1a } from "./hash.js";
import { mulberry32 } from "./mulberry32.js";
import { absoluteSeed, seedText, seedWord, stream, wrappedSeed } from "./seeds.js";
import { sfc32, sfc32CounterFirst } from "./sfc32.js";

/** @import { Generator, GeneratorState } from "./draws.js" */

/**
 * How a seed becomes a generator. Only mulberry32 and arduino take a salt, which is XORed into the
 * seed's word.
 * @typedef {{name: string, seeding?: string | null, salt?: number | null}} Recipe
 */

/** @typedef {(seed: string, salt?: number) => Generator} Start */

/**
 * @typedef {object} Kind
 * @property {Start} start The usual seeding.
 * @property {Record<string, Start>} seedings The other ones.
 * @property {boolean} takesSalt
 * @property {string} expected What a sound state holds, for the error.
 * @property {(words: number[]) => Generator | false} restore
 */

/** @param {unknown} value */
const isWord = (value) => typeof value === "number" && value >>> 0 === value;

/** @param {unknown} value */
const quoted = (value) => (typeof value === "string" ? JSON.stringify(value) : String(value));

/**
 * Reads the whole part of a number that an f64 holds exactly, and hashes other text.
 * @param {(n: number) => number} toWord
 * @returns {(seed: string) => number}
 */
const numeric = (toWord) => (seed) =>
  /^-?\d{1,15}(\.\d+)?$/.test(seed) ? toWord(Number.parseInt(seed, 10)) : fnv1a(seed);

/**
 * @param {(seed: number) => Generator} fromSeed
 * @param {(state: number) => Generator} fromState
 * @returns {Kind}
 */
function oneWordKind(fromSeed, fromState) {
  /** @type {(toWord: (seed: string) => number) => Start} */
  const salted =
    (toWord) =>
    (seed, salt = 0) =>
      fromSeed(toWord(seed) ^ salt);
  return {
    start: salted(seedWord),
    seedings: {
      fnv1a: salted(fnv1a),
      wrapped: salted(numeric(wrappedSeed)),
      absolute: salted(numeric(absoluteSeed)),
      cyrb128: salted((seed) => cyrb128(seed)[0]),
    },
    takesSalt: true,
    expected: "1 word",
    restore: (words) => words.length === 1 && fromState(words[0]),
  };
}

/** @type {Map<string, Kind>} */
export const kinds = new Map();
kinds.set("sfc32", {
  start: (seed) => sfc32(seed),
  seedings: {
    cyrb128: (seed) => sfc32(seed),
    "cyrb128-old": (seed) => sfc32(...cyrb128Old(seed)),
    "cyrb128-counter-first": (seed) => sfc32CounterFirst(seed),
    "cyrb128-old-counter-first": (seed) => sfc32CounterFirst(...cyrb128Old(seed)),
  },
  takesSalt: false,
  expected: "4 words",
  restore: (words) => words.length === 4 && sfc32(words[0], words[1], words[2], words[3]),
});
kinds.set("mulberry32", oneWordKind(mulberry32, mulberry32));
kinds.set("arduino", oneWordKind(arduino, arduinoAt));

/** These add themselves when their entry of the package is imported. */
const ENTRIES = ["chacha20", "seedrandom", "alea", "python", "java"];

/** @param {string} name */
function kindNamed(name) {
  const kind = kinds.get(name);
  if (kind) return kind;
  throw new RangeError(
    ENTRIES.includes(name)
      ? `the generator ${name} is not loaded: import "sameluck/${name}" first`
      : `unknown generator ${quoted(name)}: use sfc32, mulberry32, arduino, ${ENTRIES.join(", ")}`,
  );
}

/**
 * The generator that `recipe`, or just a generator's name, makes from `seed`.
 * @param {Recipe | string} recipe
 * @param {string | number} seed
 * @returns {Generator}
 */
export function createGenerator(recipe, seed) {
  const { name, seeding, salt } = typeof recipe === "string" ? { name: recipe } : recipe;
  const kind = kindNamed(name);
  if (salt != null && !kind.takesSalt) {
    throw new RangeError(`${name} takes no salt; use a named stream instead`);
  }
  if (salt != null && !isWord(salt)) {
    throw new RangeError(`a salt is a whole number from 0 to 4294967295, not ${quoted(salt)}`);
  }
  if (seeding != null && !(typeof seeding === "string" && Object.hasOwn(kind.seedings, seeding))) {
    throw new RangeError(`${name} has no seeding ${quoted(seeding)}`);
  }
  return (seeding == null ? kind.start : kind.seedings[seeding])(seedText(seed), salt ?? 0);
}

/**
 * The stream `streamName` of `seed`, by the generator called `name`.
 * @param {string} name
 * @param {string | number} seed
 * @param {string} streamName
 * @returns {Generator}
 */
export function createStream(name, seed, streamName) {
  return stream(kindNamed(name).start, seed, streamName);
}

/**
 * The generator at the position that its `state()` gave. A damaged state throws.
 * @param {GeneratorState} saved
 * @returns {Generator}
 */
export function restoreGenerator(saved) {
  if (typeof saved?.generator !== "string" || Object.keys(saved).length !== 2 || !saved.state) {
    throw new TypeError('damaged state: expected an object with just "generator" and "state"');
  }
  const kind = kindNamed(saved.generator);
  const words = saved.state;
  // Spreading makes holes visible to `every`.
  const generator = Array.isArray(words) && [...words].every(isWord) && kind.restore(words);
  if (generator) return generator;
  throw new RangeError(`damaged ${saved.generator} state: expected ${kind.expected}`);
}
