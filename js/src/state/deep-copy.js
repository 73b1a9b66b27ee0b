// The one walk behind every copy of a state: snapshots, `structuredClone`, and what crosses to
// another frame.

import { isPlainObject } from "../game/json.js";

/**
 * Starts the copy of an object, a function or a symbol. If it gives a new Map, Set, list or plain
 * object, `deepCopy` fills that with copies of the parts. Any other result is taken as finished.
 * @typedef {(value: any, copyOf: (part: unknown) => any) => any} StartCopy
 */

/** @param {unknown} value */
const hasIdentity = (value) =>
  (typeof value === "object" && value !== null) ||
  typeof value === "function" ||
  typeof value === "symbol";

/**
 * A copy in which what was one object still is, so cycles are kept.
 * @param {unknown} root
 * @param {StartCopy} startCopy
 * @returns {any}
 */
export function deepCopy(root, startCopy) {
  /** @type {Map<any, any>} */
  const copies = new Map();
  /** @param {unknown} value */
  const copyOf = (value) => {
    if (!hasIdentity(value)) return value;
    if (!copies.has(value)) copies.set(value, startCopy(value, copyOf));
    return copies.get(value);
  };
  const result = copyOf(root);
  // The loop also visits what is added on the way, so a long chain needs no deep stack.
  for (const [original, copy] of copies) {
    if (copy === original) continue;
    if (copy instanceof Map) {
      for (const [key, item] of original) copy.set(copyOf(key), copyOf(item));
    } else if (copy instanceof Set) {
      for (const item of original) copy.add(copyOf(item));
    } else if (Array.isArray(copy) || isPlainObject(copy)) {
      for (const key of Object.keys(original)) setField(copy, key, copyOf(original[key]));
    }
  }
  return result;
}

/**
 * To assign to `__proto__` would change the prototype.
 * @type {(object: any, key: string, value: unknown) => void}
 */
function setField(object, key, value) {
  if (key !== "__proto__") {
    object[key] = value;
    return;
  }
  Object.defineProperty(object, key, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });
}

/**
 * Starts a copy that keeps collections and enumerable fields, and forgets the class.
 * @param {any} object
 */
export function startDataCopy(object) {
  if (Array.isArray(object)) return new Array(object.length);
  if (object instanceof Map) return new Map();
  if (object instanceof Set) return new Set();
  return {};
}
