// A sealed game's state may be any object. These give what can be sent or shown of it.

const MOST_SHOWN_VALUES = 400;
const MOST_SHOWN_CHARACTERS = 6000;

/**
 * A copy that can be posted to another frame. It keeps cycles, maps, sets and typed arrays, and
 * leaves out functions and classes.
 * @template T
 * @param {T} root
 * @returns {T}
 */
export function dataOf(root) {
  /** @type {Map<any, any>} */
  const copies = new Map();
  /** @param {any} value */
  function copyOf(value) {
    if (typeof value === "function" || typeof value === "symbol") return undefined;
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
    if (!copies.has(value)) copies.set(value, emptyLike(value));
    return copies.get(value);
  }
  const result = copyOf(root);
  // A map's loop also visits what is added on the way, so a long chain needs no deep stack.
  for (const [original, copy] of copies) {
    if (original instanceof Map) {
      for (const [key, value] of original) copy.set(copyOf(key), copyOf(value));
    } else if (original instanceof Set) {
      for (const value of original) copy.add(copyOf(value));
    } else {
      for (const [key, value] of Object.entries(original)) copy[key] = copyOf(value);
    }
  }
  return result;
}

/** @param {object} value */
function emptyLike(value) {
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  return Array.isArray(value) ? [] : {};
}

/** The start of any value, as text with a line for each of its own keys. @param {unknown} root */
export function textOf(root) {
  const ancestors = new Set();
  let valuesLeft = MOST_SHOWN_VALUES;
  /** @type {(value: any) => string} */
  function describe(value) {
    valuesLeft--;
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || value === null) return String(value);
    if (ancestors.has(value) || ancestors.size > 3) return "…";
    ancestors.add(value);
    const isList = Symbol.iterator in value;
    const parts = [];
    for (const item of isList ? value : Object.entries(value)) {
      if (valuesLeft <= 0) {
        parts.push("…");
        break;
      }
      parts.push(isList ? describe(item) : `${item[0]}: ${describe(item[1])}`);
    }
    ancestors.delete(value);
    if (isList) return `[${parts.join(", ")}]`;
    return value === root ? parts.join("\n") : `{${parts.join(", ")}}`;
  }
  return describe(root).slice(0, MOST_SHOWN_CHARACTERS);
}
