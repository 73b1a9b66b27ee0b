// Names a part of the state as the game's own code would reach it.

import { isObject } from "./parts.js";

/** @import { Key } from "./parts.js" */

/** @param {Key} key */
export function stepTo(key) {
  if (typeof key === "symbol") return `[${String(key)}]`;
  return /^[A-Za-z_$][\w$]*$/.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

/**
 * The step from `object` to the part that `eachPart` calls `key`.
 * @param {object} object
 * @param {Key} key
 */
export function stepWithin(object, key) {
  if (!(object instanceof Map) || typeof key !== "number") return stepTo(key);
  const entry = key >> 1;
  if (key % 2 === 0) return `.keys()[${entry}]`;
  return `.${getterFor([...object.keys()][entry], entry)}`;
}

/** How a Map's value is reached. @type {(key: unknown, entry: number) => string} */
export const getterFor = (key, entry) =>
  isObject(key) || typeof key === "function"
    ? `values()[${entry}]`
    : `get(${typeof key === "string" ? JSON.stringify(key) : String(key)})`;
