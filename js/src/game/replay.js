// Reads and validates replays. See docs/reference/replays.md.

import { isDeal, requireTrueDeal } from "./deal.js";
import { GameError } from "./error.js";
import { readGeneratorSpec } from "./generator-spec.js";
import { brief, isPlainObject } from "./json.js";
import { parseStrictly } from "./strict-json.js";

/** @import { Deal } from "./deal.js" */
/** @import { GeneratorSpec } from "./generator-spec.js" */
/** @import { Json, JsonObject } from "./json.js" */

/**
 * A game as its seed and its actions.
 * @template [Action=Json]
 * @typedef {object} Replay
 * @property {1} sameluck The format's number.
 * @property {string} game
 * @property {number} version
 * @property {string} seed
 * @property {JsonObject} [options]
 * @property {GeneratorSpec} [generator] Replaces the game's own.
 * @property {Action[]} actions
 * @property {number[]} [repeats] How often each action occurs in a row.
 * @property {{scores: number[] | null}} [result] A claim, which the verifier checks.
 * @property {[steps: number, digest: string][]} [checkpoints]
 * @property {Deal} [deal] A server-dealt game's commitment, and what opens it.
 * @property {Json} [meta] Your own data, which is ignored.
 */

/**
 * A replay as an object, as JSON text, or as the bytes of that text: in UTF-8, or in UTF-16 with
 * its byte-order mark.
 * @typedef {object | string | Uint8Array} ReplaySource
 */

/** @typedef {{bytes: number, steps: number, nesting: number, seedCharacters: number}} Limits */

/** @type {Limits} */
const DEFAULT_LIMITS = { bytes: 64 << 20, steps: 5_000_000, nesting: 64, seedCharacters: 1024 };

/**
 * For replays that were accepted before, under limits that may have changed since.
 * @type {Limits}
 */
export const WIDEST_LIMITS = {
  bytes: Infinity,
  steps: 0xffffffff,
  nesting: 120,
  seedCharacters: Infinity,
};

const KEYS =
  "sameluck game version seed options generator actions repeats result checkpoints deal meta";

/** @param {string} message */
const malformed = (message) => new GameError("malformed", message);

/** @param {string} message */
const overLimit = (message) => new GameError("over-limit", message);

/**
 * Reads one replay, or throws a GameError with the reason `over-limit` or `malformed`.
 * @param {ReplaySource} source
 * @param {Partial<Limits>} [limits]
 * @returns {Replay}
 */
export function readReplay(source, limits = {}) {
  const {
    bytes = DEFAULT_LIMITS.bytes,
    steps = DEFAULT_LIMITS.steps,
    nesting = DEFAULT_LIMITS.nesting,
    seedCharacters = DEFAULT_LIMITS.seedCharacters,
  } = limits;
  const text = toText(source).replace(/^\ufeff+/, "");
  if (
    text.length > bytes ||
    (text.length * 3 > bytes && new TextEncoder().encode(text).length > bytes)
  ) {
    throw overLimit(`the replay is larger than the limit of ${bytes} bytes`);
  }
  const replay = validate(parseStrictly(text, Math.min(nesting, WIDEST_LIMITS.nesting)));
  if (replay.seed.length > seedCharacters && [...replay.seed].length > seedCharacters) {
    throw overLimit(`the seed is longer than the limit of ${seedCharacters} characters`);
  }
  if (countSteps(replay) > steps)
    throw overLimit(`the replay is longer than the limit of ${steps} steps`);
  return replay;
}

/**
 * The replays of a file, as text: one a line if its first non-blank line is complete JSON, and
 * otherwise one in all.
 * @param {string | Uint8Array} file
 * @returns {string[]}
 */
export function splitReplays(file) {
  const text = toText(file);
  const lines = text.split("\n").filter((line) => !/^\ufeff*[ \t\r]*$/.test(line));
  try {
    JSON.parse(lines[0].replace(/^\ufeff+/, ""));
    return lines;
  } catch {
    return [text];
  }
}

/** @param {Pick<Replay<unknown>, "actions" | "repeats">} replay */
export const countSteps = ({ actions, repeats }) =>
  repeats ? repeats.reduce((sum, count) => sum + count, 0) : actions.length;

/**
 * The first byte of each byte-order mark, which no UTF-8 has. Windows PowerShell saves UTF-16, and
 * `TextDecoder` must be told of that.
 * @type {Record<number, string | undefined>}
 */
const UTF_16_MARKS = { 255: "utf-16le", 254: "utf-16be" };

/** @param {ReplaySource} source */
function toText(source) {
  if (typeof source === "string") return source;
  try {
    if (!(source instanceof Uint8Array)) return JSON.stringify(source) ?? "null";
    return new TextDecoder(UTF_16_MARKS[source[0]] ?? "utf-8", { fatal: true }).decode(source);
  } catch (error) {
    if (error instanceof RangeError)
      throw overLimit("the replay is too large, or nests too deeply");
    throw malformed(
      `the replay is not JSON in UTF-8 or UTF-16: ${/** @type {Error} */ (error).message}`,
    );
  }
}

/**
 * @param {unknown} value
 * @returns {Replay}
 */
function validate(value) {
  if (!isPlainObject(value)) throw malformed(`a replay is an object, not ${brief(value)}`);
  if ("sameluck_save" in value)
    throw malformed('this is a saved session; its replay is under "replay"');

  /** @type {(key: string, shape: string, fits: (field: any) => boolean) => void} */
  const optional = (key, shape, fits) => {
    // Other languages write `null` for what is absent, so it is.
    if (value[key] === null) delete value[key];
    if (key in value && !fits(value[key]))
      throw malformed(`"${key}" must be ${shape}, not ${brief(value[key])}`);
  };
  /** @type {typeof optional} */
  const required = (key, shape, fits) => {
    optional(key, shape, fits);
    if (!(key in value)) throw malformed(`the replay has no "${key}"`);
  };

  required("sameluck", "the format's number, 1", Number.isSafeInteger);
  if (value.sameluck !== 1) {
    throw malformed(`the replay has format ${value.sameluck}, and this release reads format 1`);
  }
  const known = KEYS.split(" ");
  const unknown = Object.keys(value).filter((key) => !known.includes(key));
  if (unknown.length > 0) {
    throw malformed(
      `a replay has no key ${brief(unknown.sort()[0])}; put your own data under "meta"`,
    );
  }
  required("game", "text", (game) => typeof game === "string");
  required(
    "version",
    "a whole number from 0 to 4294967295",
    (version) => typeof version === "number" && version >>> 0 === version,
  );
  required("seed", "text, or a whole number within ±(2^53 − 1)", isSeed);
  value.seed = String(value.seed);
  optional("options", "an object", isPlainObject);
  optional("generator", "a generator", () => true);
  if ("generator" in value) value.generator = readGenerator(value.generator);
  required("actions", "a list", Array.isArray);
  optional("repeats", "a list of whole numbers of at least 1", (list) => isListOf(list, isCount));
  optional("result", '{"scores": [whole numbers]}', isClaim);
  optional("checkpoints", "a list of [steps done, 32 hex digits]", (list) =>
    isListOf(list, isCheckpoint),
  );
  optional("deal", "{commitment, secret, text}, each as text", isDeal);
  if (value.repeats && value.repeats.length !== value.actions.length) {
    throw malformed(
      `"repeats" has ${value.repeats.length} number(s) for ${value.actions.length} action(s)`,
    );
  }
  const replay = /** @type {Replay} */ (value);
  requireTrueDeal(replay);
  return replay;
}

/** @param {unknown} generator */
function readGenerator(generator) {
  try {
    return readGeneratorSpec(generator);
  } catch (error) {
    throw malformed(/** @type {Error} */ (error).message);
  }
}

/** @type {(list: unknown, fits: (item: any) => boolean) => boolean} */
const isListOf = (list, fits) => Array.isArray(list) && list.every(fits);

/** @param {unknown} seed */
export const isSeed = (seed) => typeof seed === "string" || Number.isSafeInteger(seed);

/** @param {number} count */
const isCount = (count) => Number.isInteger(count) && count >= 1;

/** @param {unknown} result */
const isClaim = (result) =>
  isPlainObject(result) &&
  Object.keys(result).length === 1 &&
  (result.scores === null || isListOf(result.scores, Number.isSafeInteger));

/** @param {unknown} pair */
const isCheckpoint = (pair) =>
  Array.isArray(pair) &&
  pair.length === 2 &&
  Number.isSafeInteger(pair[0]) &&
  pair[0] >= 0 &&
  typeof pair[1] === "string" &&
  /^[0-9a-f]{32}$/i.test(pair[1]);
