// Canonical JSON (RFC 8785), in which equal values have equal text.

/** @typedef {null | boolean | number | string | readonly Json[] | JsonObject} Json */
/** @typedef {{readonly [key: string]: Json}} JsonObject */

/** @param {string} text */
export const hasLoneSurrogate = (text) => /\p{Surrogate}/u.test(text);

/** @param {string} text */
export const wellFormed = (text) => text.replace(/\p{Surrogate}/gu, "\ufffd");

/**
 * An object literal from any realm, and not a list or an instance of a class.
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isPlainObject(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * The keys that JSON keeps.
 * @param {Record<string, unknown>} object
 */
export const definedKeys = (object) => Object.keys(object).filter((k) => object[k] !== undefined);

/**
 * The canonical text of `value`. Throws where JSON would silently change it, as with NaN or a Map.
 * @param {unknown} value
 * @returns {string}
 */
export function canonical(value) {
  if (Array.isArray(value)) return `[${Array.from(value, canonical).join(",")}]`;
  if (isPlainObject(value)) {
    const keys = definedKeys(value).sort();
    return `{${keys.map((key) => `${canonical(key)}:${canonical(value[key])}`).join(",")}}`;
  }
  if (typeof value === "string") {
    if (hasLoneSurrogate(value)) throw new TypeError("a lone surrogate is not JSON");
  } else if (value !== null && typeof value !== "boolean" && !Number.isFinite(value)) {
    throw new TypeError(`${nameOf(value)} is not JSON`);
  }
  return JSON.stringify(value);
}

/** @param {unknown} value */
function nameOf(value) {
  if (typeof value === "number" || value === undefined) return String(value);
  if (typeof value !== "object" || value === null) return `a ${typeof value}`;
  return isPlainObject(value) ? "an object" : `a ${value.constructor?.name ?? "class instance"}`;
}

/**
 * Any value, short enough for a message.
 * @param {unknown} value
 */
export function brief(value) {
  try {
    const characters = [...canonical(value).slice(0, 162)];
    return characters.length > 80 ? `${characters.slice(0, 80).join("")}…` : characters.join("");
  } catch {
    return nameOf(value);
  }
}

/**
 * A copy in canonical form that nobody can change: −0 is 0, and keys are sorted.
 * @template T
 * @param {T} value
 * @returns {T}
 */
export function frozenCopy(value) {
  // Most actions are a word or a number, and bots copy one at every step.
  if (typeof value === "string" ? !hasLoneSurrogate(value) : value && Number.isFinite(value)) {
    return value;
  }
  return JSON.parse(canonical(value), (_, part) => Object.freeze(part));
}

/**
 * Whether two values have the same JSON. `known` is already canonical.
 * @param {any} value
 * @param {any} known
 * @returns {boolean}
 */
export function sameJson(value, known) {
  if (value === known) return true;
  if (Array.isArray(known)) {
    if (!Array.isArray(value) || value.length !== known.length) return false;
    return known.every((item, index) => sameJson(value[index], item));
  }
  return sameKeys(value, known) && Object.keys(known).every((k) => sameJson(value[k], known[k]));
}

/**
 * Whether `value`, which is canonical, has the JSON types of `sample`. A list of one type may have
 * any length, and a mixed list is a tuple.
 * @param {any} sample
 * @param {any} value
 * @returns {boolean}
 */
export function sameTypes(sample, value) {
  if (Array.isArray(sample)) {
    if (!Array.isArray(value)) return false;
    if (sample.length > 0 && sample.every((item) => sameTypes(sample[0], item))) {
      return value.every((item) => sameTypes(sample[0], item));
    }
    return value.length === sample.length && value.every((item, i) => sameTypes(sample[i], item));
  }
  if (typeof sample !== "object") return typeof sample === typeof value;
  if (sample === null) return value === null;
  return sameKeys(sample, value) && Object.keys(value).every((k) => sameTypes(sample[k], value[k]));
}

/**
 * @param {unknown} object
 * @param {unknown} known
 */
function sameKeys(object, known) {
  if (!isPlainObject(known) || !isPlainObject(object)) return false;
  const keys = definedKeys(object);
  return keys.length === Object.keys(known).length && keys.every((k) => Object.hasOwn(known, k));
}
