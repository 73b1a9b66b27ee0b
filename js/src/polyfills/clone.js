// `structuredClone`, which not every engine has.

import { deepCopy, startDataCopy } from "../state/deep-copy.js";

/**
 * A `structuredClone` that makes its dates of `DateClass`, since sealed rules have their own.
 * @type {(DateClass: DateConstructor) => (value: unknown) => any}
 */
export const cloneWith = (DateClass) => (root) =>
  deepCopy(root, (value, copyOf) => startClone(value, copyOf, DateClass));

/** @param {unknown} value */
export const clone = (value) => cloneWith(Date)(value);

/**
 * In a page game the global `Date` is replaced, so `instanceof` would not do.
 * @param {object} value
 */
const isDate = (value) => Object.prototype.toString.call(value) === "[object Date]";

/** @type {(value: any, copyOf: (part: unknown) => any, DateClass: DateConstructor) => unknown} */
function startClone(value, copyOf, DateClass) {
  if (typeof value !== "object") {
    const error = new Error(`a ${typeof value} could not be cloned`);
    throw Object.assign(error, { name: "DataCloneError" });
  }
  const isLiteral = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  if (isLiteral) return startDataCopy(value);
  if (isDate(value)) return new DateClass(+value);
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof Error) return Object.assign(new Error(value.message), { name: value.name });
  if (!ArrayBuffer.isView(value)) return startDataCopy(value);
  const view = /** @type {any} */ (value);
  return new view.constructor(copyOf(view.buffer), view.byteOffset, view.length ?? view.byteLength);
}
