import { createGenerator } from "../rng/registry.js";
import { brief, definedKeys, isPlainObject } from "./json.js";

/**
 * Which generator a game draws from, and how the seed starts it. `salt` is XORed into the seed of
 * mulberry32 or arduino, and `streams` gives named streams salts of their own.
 * @typedef {GeneratorName | {name: GeneratorName, seeding?: string, salt?: number, streams?: Record<string, number>}} GeneratorSpec
 */

/** @typedef {"sfc32" | "mulberry32" | "arduino" | "chacha20" | "seedrandom" | "alea" | "python" | "java" | (string & {})} GeneratorName */

const KEYS = ["name", "seeding", "salt", "streams"];

/** @param {unknown} value */
const isSalt = (value) => typeof value === "number" && value >>> 0 === value;

/**
 * Validates `spec`, and gives its shortest form. Throws a RangeError that names the fault.
 * @param {any} spec
 * @returns {GeneratorSpec}
 */
export function readGeneratorSpec(spec) {
  const fields = typeof spec === "string" ? { name: spec } : spec;
  const { name, seeding, salt, streams = {} } = fields ?? {};
  const fits =
    isPlainObject(fields) &&
    definedKeys(fields).every((key) => KEYS.includes(key)) &&
    typeof name === "string" &&
    (salt == null || isSalt(salt)) &&
    isPlainObject(streams) &&
    Object.values(streams).every(isSalt);
  if (!fits) {
    const shape = "a name or {name, seeding, salt, streams}, with salts from 0 to 4294967295";
    throw new RangeError(`a generator must be ${shape}, not ${brief(spec)}`);
  }
  const hasStreams = Object.keys(streams).length > 0;
  createGenerator({ name, seeding, salt: hasStreams ? 0 : salt }, "");
  if (seeding == null && salt == null && !hasStreams) return name;
  return {
    name,
    ...(seeding != null && { seeding }),
    ...(salt != null && { salt }),
    ...(hasStreams && { streams: { ...streams } }),
  };
}
