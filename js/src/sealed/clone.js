// `structuredClone`, which not every engine has.

/** @param {unknown} value */
export const clone = (value) => copyOf(value, new Map());

/** @type {(value: any, copies: Map<object, unknown>) => any} */
const copyOf = (value, copies) => {
  const type = typeof value;
  if (type !== "object" || value === null) {
    if (type !== "function" && type !== "symbol") return value;
    throw Object.assign(new Error(`a ${type} could not be cloned`), { name: "DataCloneError" });
  }
  /** @type {any} */
  let copy = copies.get(value);
  if (copy) return copy;
  if (Array.isArray(value)) copy = [];
  else if (Object.getPrototypeOf(value) === Object.prototype) copy = {};
  else {
    copy = cloneBuiltIn(value, copies);
    if (copy) return copy;
    copy = {};
  }
  copies.set(value, copy);
  for (const key of Object.keys(value)) {
    const item = copyOf(value[key], copies);
    if (key === "__proto__") {
      Object.defineProperty(copy, key, {
        value: item,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    } else copy[key] = item;
  }
  if (Array.isArray(value)) copy.length = value.length;
  return copy;
};

/** @type {(value: any, copies: Map<object, unknown>) => unknown} */
const cloneBuiltIn = (value, copies) => {
  /** @type {any} */
  let copy;
  if (value instanceof Map) copy = new Map();
  else if (value instanceof Set) copy = new Set();
  else if (value instanceof Date) copy = new Date(+value);
  else if (value instanceof RegExp) copy = new RegExp(value);
  else if (value instanceof ArrayBuffer) copy = value.slice(0);
  else if (value instanceof Error)
    copy = Object.assign(new Error(value.message), { name: value.name });
  else if (ArrayBuffer.isView(value)) {
    const {
      constructor: View,
      buffer,
      byteOffset,
      length,
      byteLength,
    } = /** @type {any} */ (value);
    copy = new View(copyOf(buffer, copies), byteOffset, length ?? byteLength);
  } else return undefined;
  copies.set(value, copy);
  if (value instanceof Set) for (const item of value) copy.add(copyOf(item, copies));
  if (value instanceof Map) {
    for (const [key, item] of value) copy.set(copyOf(key, copies), copyOf(item, copies));
  }
  return copy;
};
