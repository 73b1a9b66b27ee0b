// Any state as JSON, for people to read and for `check` to compare. It cannot be loaded again.
//
// JSON data stays as it is. An instance has its class under `$class`, what JSON lacks is a text such
// as `<NaN>`, and an object that was shown before is `<same as state.balls[0]>`.

import { wellFormed } from "../game/json.js";
import { classOf, isObject, numbersOf, Reader } from "./parts.js";
import { getterFor, stepTo } from "./paths.js";

/**
 * What lies deeper is shown under `$deeper` at the top, since readers of JSON limit its nesting.
 */
const MAX_DEPTH = 24;

/** @param {unknown} value */
function showSimple(value) {
  if (typeof value === "string") return wellFormed(value);
  if (typeof value === "boolean" || value === null) return value;
  if (typeof value === "function") return "<function>";
  if (Object.is(value, -0)) return "<-0>";
  return Number.isFinite(value)
    ? value
    : `<${String(value)}${typeof value === "bigint" ? "n" : ""}>`;
}

/**
 * It goes breadth first, so that each object is shown under its shortest path.
 * @param {object} state
 */
export function readableJsonOf(state) {
  /** @type {Map<any, {shown: any, path: string, depth: number}>} */
  const found = new Map();
  /** @type {unknown[]} */
  const deeper = [];
  /** @type {(value: unknown, path: () => string, depth: number) => unknown} */
  const show = (value, path, depth) => {
    if (!isObject(value)) return showSimple(value);
    const earlier = found.get(value);
    if (earlier) return `<same as ${earlier.path}>`;
    const name = classOf(value);
    const shown = Array.isArray(value)
      ? []
      : Object.assign(Object.create(null), name && { $class: name });
    if (depth < MAX_DEPTH) {
      found.set(value, { shown, path: path(), depth });
      return shown;
    }
    found.set(value, { shown, path: `state.$deeper[${deeper.push(shown) - 1}]`, depth: 1 });
    return `<in $deeper[${deeper.length - 1}]>`;
  };

  const reader = new Reader();
  const root = show(state, () => "state", 0);
  for (const [object, { shown, path, depth }] of found) {
    const numbers = numbersOf(object);
    if (numbers) {
      shown.items = Array.from(numbers, showSimple);
      continue;
    }
    const isMap = object instanceof Map;
    const listName = isMap ? "keys()" : object instanceof Set && "items";
    if (listName) shown[listName] = [];
    /** @type {unknown} */
    let mapKey;
    reader.eachPart(object, (key, value) => {
      if (typeof key !== "number" || !listName) {
        const name = typeof key === "number" ? key : wellFormed(String(key));
        shown[name] = show(value, () => path + stepTo(key), depth + 1);
      } else if (isMap && key % 2 === 1) {
        const getter = getterFor(mapKey, key >> 1);
        shown[getter] = show(value, () => `${path}.${getter}`, depth + 1);
      } else {
        const list = shown[listName];
        mapKey = value;
        list.push(show(value, () => `${path}.${listName}[${list.length}]`, depth + 1));
      }
    });
  }
  return deeper.length > 0 ? { .../** @type {object} */ (root), $deeper: deeper } : root;
}
