// A sealed game's state may be any object. These give what can be sent or shown of it.

import { deepCopy, startDataCopy } from "../../state/deep-copy.js";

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
  return deepCopy(root, (value) => {
    if (typeof value !== "object") return undefined;
    return ArrayBuffer.isView(value) ? value : startDataCopy(value);
  });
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
