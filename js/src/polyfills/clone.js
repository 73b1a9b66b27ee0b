// `structuredClone`, which not every engine has.

/** The copy of each object so far, and the class of which copied dates are made. */
class Copies extends Map {
  /** @param {DateConstructor} DateClass */
  constructor(DateClass) {
    super();
    this.DateClass = DateClass;
  }
}

/** @type {(DateClass: DateConstructor) => (value: unknown) => any} */
export const cloneWith = (DateClass) => (value) => copyOf(value, new Copies(DateClass));

/** @param {unknown} value */
export const clone = (value) => cloneWith(Date)(value);

/** @type {(value: any, copies: Copies) => any} */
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

/** In a page game the global `Date` is replaced, so `instanceof` would not do. @param {object} value */
const isDate = (value) => Object.prototype.toString.call(value) === "[object Date]";

/** @type {(value: any, copies: Copies) => unknown} */
const cloneBuiltIn = (value, copies) => {
  /** @type {any} */
  let copy;
  if (value instanceof Map) copy = new Map();
  else if (value instanceof Set) copy = new Set();
  else if (isDate(value)) copy = new copies.DateClass(+value);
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
