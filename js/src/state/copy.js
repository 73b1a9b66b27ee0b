import { isPlainObject } from "../game/json.js";
import { deepCopy } from "./deep-copy.js";
import { hasOnlyFields, isObject } from "./parts.js";

/**
 * A deep copy of data, in which what was one object still is. It is undefined if the state holds a
 * function or an instance of a class, whose closures and private fields no copy would have.
 * @param {object} state
 * @returns {object | undefined}
 */
export function copyState(state) {
  let isWhole = true;
  const root = deepCopy(state, (value, copyOf) => {
    if (typeof value === "function") isWhole = false;
    if (!isWhole || !isObject(value) || isConstant(value)) return value;
    const copy = shallowCopy(value, copyOf);
    if (copy === undefined) isWhole = false;
    return copy;
  });
  return isWhole ? root : undefined;
}

/**
 * Whether an object is frozen throughout, as actions and options are. Such an object is shared and
 * not copied, since rules may compare it with `===`.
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
