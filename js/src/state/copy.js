import { isPlainObject } from "../game/json.js";
import { hasOnlyFields, isObject } from "./parts.js";

/**
 * A deep copy of data, in which what was one object still is. It is undefined if the state holds a
 * function or an instance of a class, whose closures and private fields no copy would have.
 * @param {object} state
 * @returns {object | undefined}
 */
export function copyState(state) {
  /** @type {Map<any, any>} */
  const copies = new Map();
  let isWhole = true;
  /** @param {any} value */
  const copyOf = (value) => {
    if (typeof value === "function") isWhole = false;
    if (!isObject(value)) return value;
    if (!copies.has(value))
      copies.set(value, isConstant(value) ? value : shallowCopy(value, copyOf));
    const copy = copies.get(value);
    isWhole &&= copy !== undefined;
    return copy;
  };
  const root = copyOf(state);
  // The map grows as it is read, so a state may nest to any depth.
  for (const [original, copy] of copies) {
    if (!isWhole) break;
    if (copy === original) continue;
    if (copy instanceof Map)
      for (const [key, item] of original) copy.set(copyOf(key), copyOf(item));
    else if (copy instanceof Set) for (const item of original) copy.add(copyOf(item));
    else if (Array.isArray(copy)) {
      copy.forEach((item, index) => {
        copy[index] = copyOf(item);
      });
    } else if (isPlainObject(copy))
      for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
  }
  return isWhole ? root : undefined;
}

/**
 * Frozen throughout, as actions and options are, and tables that rules compare with `===`.
 * @type {(object: object, depth?: number) => boolean}
 */
const isConstant = (object, depth = 0) =>
  depth < 16 &&
  Object.isFrozen(object) &&
  (Array.isArray(object) || isPlainObject(object)) &&
  Object.values(object).every((part) => !isObject(part) || isConstant(part, depth + 1));

/**
 * @param {any} object
 * @param {(part: unknown) => any} copyOf
 */
function shallowCopy(object, copyOf) {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Array.prototype) return hasOnlyFields(object) ? object.slice() : undefined;
  if (prototype === Object.prototype || prototype === null) {
    // A bare spread gives objects on which the rules run three times as slowly in Node 20.
    return hasOnlyFields(object) ? { __proto__: prototype, ...object } : undefined;
  }
  if (prototype === Map.prototype) return new Map();
  if (prototype === Set.prototype) return new Set();
  if (prototype === ArrayBuffer.prototype) return object.slice(0);
  if (Object.getPrototypeOf(prototype ?? {}) !== Object.getPrototypeOf(Int8Array.prototype)) {
    return undefined;
  }
  return new object.constructor(copyOf(object.buffer), object.byteOffset, object.length);
}
