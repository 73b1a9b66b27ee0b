// JSON.parse, with the refusals of the Rust reader, so that both accept the same replays.

import { GameError } from "./error.js";
import { brief, hasLoneSurrogate } from "./json.js";

const QUOTE = '"'.charCodeAt(0);
const COLON = ":".charCodeAt(0);
const BACKSLASH = "\\".charCodeAt(0);
const OPEN = "{".charCodeAt(0);
const CLOSE = "}".charCodeAt(0);

/** @param {string} fault */
const notJson = (fault) => new GameError("malformed", `the replay is not JSON: ${fault}`);

/**
 * Refuses deep nesting, repeated keys, lone surrogates and numbers beyond f64.
 * @param {string} text
 * @param {number} nesting
 * @returns {unknown}
 */
export function parseStrictly(text, nesting) {
  const keysWritten = scan(text, nesting);
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw notJson(/** @type {Error} */ (error).message);
  }
  const mayHaveSurrogates = /\\ud[89a-f]|[\ud800-\udfff]/i.test(text);
  if (countKeys(value, mayHaveSurrogates) !== keysWritten) {
    throw new GameError("malformed", `the key ${brief(repeatedKey(text))} occurs twice`);
  }
  return value;
}

/**
 * Checks the nesting, and counts the keys. The text need not be valid JSON.
 * @param {string} text
 * @param {number} nesting
 */
function scan(text, nesting) {
  let depth = 0;
  let keys = 0;
  let inString = false;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === QUOTE) inString = !inString;
    else if (inString) i += code === BACKSLASH ? 1 : 0;
    else if (code === COLON) keys++;
    // Square and curly brackets differ in one bit.
    else if ((code | 0x20) === CLOSE) depth = Math.max(0, depth - 1);
    else if ((code | 0x20) === OPEN && ++depth > nesting) {
      throw new GameError("over-limit", `the replay nests deeper than the limit of ${nesting}`);
    }
  }
  return keys;
}

/**
 * @param {any} value
 * @param {boolean} checkText
 * @returns {number}
 */
function countKeys(value, checkText) {
  if (typeof value === "number" && !Number.isFinite(value)) throw notJson("number out of range");
  if (checkText && typeof value === "string" && hasLoneSurrogate(value)) {
    throw notJson("a lone surrogate");
  }
  if (typeof value !== "object" || value === null) return 0;
  const isList = Array.isArray(value);
  const parts = isList ? value : Object.entries(value).flat();
  let keys = isList ? 0 : parts.length / 2;
  for (const part of parts) keys += countKeys(part, checkText);
  return keys;
}

/** @param {string} text Valid JSON. */
function repeatedKey(text) {
  /** @type {Set<string>[]} */
  const objects = [];
  let start = -1;
  let lastString = "";
  for (const { 0: token, index } of text.matchAll(/\\.|["{}:]/g)) {
    if (token === '"') {
      if (start >= 0) lastString = text.slice(start, index + 1);
      start = start < 0 ? index : -1;
    } else if (start >= 0) continue;
    else if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else {
      const key = JSON.parse(lastString);
      const keys = objects[objects.length - 1];
      if (keys.has(key)) return key;
      keys.add(key);
    }
  }
}
