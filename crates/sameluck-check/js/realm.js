// What the check reads of JavaScript rules beyond their state. `realm.rs` describes the requests.

import { sealOf } from "/sameluck/game/seal.js";
import { isObject, Reader } from "/sameluck/state/parts.js";
import { stepTo } from "/sameluck/state/paths.js";
import { readableJsonOf } from "/sameluck/state/readable.js";

/** @import { Key } from "/sameluck/state/parts.js" */

/** @typedef {{holder: Place, key: Key} | string} Place */

const MAX_WRITES = 256;
const MAX_NANS = 256;

/**
 * Adds the values in `after` that `before` lacks to `writes`, by their paths.
 * @type {(before: any, after: any, path: string, writes: Map<string, unknown>) => void}
 */
function collectWrites(before, after, path, writes) {
  if (writes.size === MAX_WRITES) return;
  if (typeof after !== "object" || after === null) {
    if (before !== after) writes.set(path, after);
    return;
  }
  for (const key of Object.keys(after)) {
    const step = Array.isArray(after) ? `[${key}]` : stepTo(key);
    collectWrites(before?.[key], after[key], path === "" ? key : path + step, writes);
  }
}

/** @type {(place: Place) => string} */
function pathOf(place) {
  let path = "";
  for (; typeof place !== "string"; place = place.holder) path = stepTo(place.key) + path;
  return place + path;
}

/**
 * The paths of the NaNs that the named roots reach. A portrait would show them too, but that of a
 * physics world takes many times as long.
 * @param {Record<string, unknown>} roots
 */
function findNaNs(roots) {
  /** @type {Map<object, Place>} */
  const places = new Map();
  /** @type {string[]} */
  const paths = [];
  /** @type {(value: unknown, place: Place) => void} */
  const note = (value, place) => {
    if (isObject(value) && !places.has(value)) places.set(value, place);
    else if (Number.isNaN(value) && paths.length < MAX_NANS) paths.push(pathOf(place));
  };
  for (const [name, value] of Object.entries(roots)) note(value, name);
  const reader = new Reader();
  for (const [object, holder] of places) {
    reader.eachPart(object, (key, value) => note(value, { holder, key }));
  }
  return paths;
}

/** @param {{host: {liveState(): object}, game: any}} rules */
export default ({ host, game }) => {
  const seal = sealOf(game);
  const variables = () => readableJsonOf(seal?.variables?.() ?? {});
  /** @type {unknown} */
  let noted;

  /** @type {Record<string, () => unknown>} */
  const answers = {
    hasAllows: () => typeof (seal?.rules ?? game).allows === "function",
    hasVariables: () => seal?.variables !== undefined,
    noteVariables() {
      noted = variables();
      return null;
    },
    writes() {
      const writes = new Map();
      collectWrites(noted, variables(), "", writes);
      return Object.fromEntries(writes);
    },
    portrait: () =>
      Object.assign({}, readableJsonOf(host.liveState()), { $variables: variables() }),
    nans: () => findNaNs({ state: host.liveState(), ...seal?.variables?.() }),
    clock() {
      if (!seal?.date) return null;
      const date = new Date(seal.date());
      const text = date.toISOString();
      return { milliseconds: date.getTime(), texts: [text.slice(0, 13), text.slice(11, 19)] };
    },
  };
  return (/** @type {string} */ request) => JSON.stringify(answers[request]());
};
