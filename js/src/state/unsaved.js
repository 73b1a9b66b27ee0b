// Finds what a live state holds, and its JSON does not. Rust reads the result as `Unsaved`.

import { brief, isPlainObject } from "../game/json.js";
import { hasOnlyFields } from "./parts.js";
import { stepTo } from "./paths.js";

/** @typedef {{parent?: Place, key?: string | number, isOpen?: boolean}} Place */

const MAX_SHARINGS = 1024;

/** @type {(place: Place) => string} */
const pathOf = ({ parent, key = "" }) => (parent ? pathOf(parent) + stepTo(key) : "state");

/**
 * The objects that are in two places, and then the first value that is lost.
 * @param {unknown} state
 * @param {boolean} exactly Whether to count what few rules would miss, such as the sign of 0.
 */
export function findUnsaved(state, exactly = false) {
  /** @type {({path: string, value: string} | {path: string, other: string})[]} */
  const found = [];
  /** @type {Map<unknown, Place>} */
  const places = new Map();

  /** @type {(place: Place, value: string) => false} */
  const lose = (place, value) => {
    found.push({ path: pathOf(place), value });
    return false;
  };
  /** @type {(value: any, parent?: Place, key?: string | number) => boolean} */
  const isKept = (value, parent, key) => {
    const type = typeof value;
    if (exactly && Object.is(value, -0)) return lose({ parent, key }, "-0");
    if (Number.isFinite(value) || type === "string" || type === "boolean" || value === null) {
      return true;
    }
    const place = { parent, key, isOpen: true };
    if (!Array.isArray(value) && !isPlainObject(value)) return lose(place, brief(value));
    if (exactly && !(Object.getPrototypeOf(value) && hasOnlyFields(value))) {
      return lose(place, "more than its fields");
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
 * @param {{exactly?: boolean}} [settings] With `exactly`, one object in two places counts too.
 */
export function lossOf(state, { exactly = false } = {}) {
  const loss = findUnsaved(state, exactly).find((found) => exactly || "value" in found);
  return loss && `${loss.path} is ${"value" in loss ? loss.value : `also ${loss.other}`}`;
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
