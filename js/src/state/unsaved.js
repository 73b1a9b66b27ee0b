// Finds what a live state holds, and its JSON does not. Rust reads the result as `Unsaved`.

import { brief, isPlainObject } from "../game/json.js";
import { hasOnlyFields } from "./parts.js";
import { stepTo } from "./paths.js";

/** @typedef {{parent?: Place, key?: string | number, isOpen?: boolean}} Place */

/** @typedef {{path: string} & ({value: string} | {number: string} | {other: string})} Unsaved */

const MAX_SHARINGS = 1024;

/** @type {(place: Place) => string} */
const pathOf = ({ parent, key = "" }) => (parent ? pathOf(parent) + stepTo(key) : "state");

/**
 * The objects that are in two places, the first detail that JSON drops, and then the first value that
 * it cannot hold. A state with such a detail, as the sign of 0 is, is saved as its replay.
 * @param {unknown} state
 */
export function findUnsaved(state) {
  /** @type {Unsaved[]} */
  const found = [];
  let hasDetail = false;
  /** @type {Map<unknown, Place>} */
  const places = new Map();

  /** @type {(place: Place, value: string) => false} */
  const lose = (place, value) => {
    found.push({ path: pathOf(place), value });
    return false;
  };
  /** @type {(place: Place, detail: string) => void} */
  const drop = (place, detail) => {
    found.push({ path: pathOf(place), number: detail });
    hasDetail = true;
  };
  /** @type {(value: any, parent?: Place, key?: string | number) => boolean} */
  const isKept = (value, parent, key) => {
    const type = typeof value;
    if (!hasDetail && Object.is(value, -0)) drop({ parent, key }, "-0");
    if (Number.isFinite(value) || type === "string" || type === "boolean" || value === null) {
      return true;
    }
    const place = { parent, key, isOpen: true };
    if (!Array.isArray(value) && !isPlainObject(value)) return lose(place, brief(value));
    if (!hasDetail && !(Object.getPrototypeOf(value) && hasOnlyFields(value))) {
      drop(place, "more than its fields");
    }
    const first = places.get(value);
    if (first?.isOpen) return lose(place, `a way back to ${pathOf(first)}`);
    if (first) {
      // What is frozen, as actions and options are, cannot change in one place only.
      if (!Object.isFrozen(value) && found.length < MAX_SHARINGS) {
        found.push({ path: pathOf(place), other: pathOf(first) });
      }
      return true;
    }
    places.set(value, place);
    const keys = Object.keys(value);
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) {
        if (!isKept(value[index], place, index)) return false;
      }
      const named = keys[value.length];
      if (named !== undefined) return lose({ parent: place, key: named }, "a field of a list");
    } else if (!keys.every((name) => isKept(value[name], place, name))) return false;
    place.isOpen = false;
    return true;
  };
  isKept(state);
  return found;
}

/**
 * Says what a copy by JSON would get wrong, if anything.
 * @param {unknown} state
 * @param {{exactly?: boolean}} [settings] With `exactly`, details and shared objects count too.
 */
export function lossOf(state, { exactly = false } = {}) {
  const loss = findUnsaved(state).find((found) => exactly || "value" in found);
  if (!loss) return undefined;
  if ("other" in loss) return `${loss.path} is also ${loss.other}`;
  return `${loss.path} is ${"value" in loss ? loss.value : loss.number}`;
}

/**
 * The quick test for exact odds: whether JSON keeps every value but `undefined`. It must have no cycle.
 * @param {any} value
 */
export function isData(value) {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object") return ["string", "boolean", "undefined"].includes(typeof value);
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item = value[index];
      if (!Number.isFinite(item) && !isData(item)) return false;
    }
    return true;
  }
  for (const key in value) if (!isData(value[key])) return false;
  return value === null || isPlainObject(value);
}
