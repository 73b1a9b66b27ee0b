// What the check reads of JavaScript rules beyond their state. `realm.rs` describes the requests.

import { sealOf } from "/sameluck/sealed/seal.js";
import { stepTo } from "/sameluck/state/paths.js";
import { portraitOf } from "/sameluck/state/portrait.js";

const MAX_WRITES = 256;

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

/** @param {{host: {liveState(): object}, game: any}} rules */
export default ({ host, game }) => {
  const seal = sealOf(game);
  const variables = () => portraitOf(seal?.variables?.() ?? {});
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
    portrait: () => Object.assign({}, portraitOf(host.liveState()), { $variables: variables() }),
    clock() {
      if (!seal?.date) return null;
      const date = new Date(seal.date());
      const text = date.toISOString();
      return { milliseconds: date.getTime(), texts: [text.slice(0, 13), text.slice(11, 19)] };
    },
  };
  return (/** @type {string} */ request) => JSON.stringify(answers[request]());
};
