// A server-dealt game's commitment, and what opens it. See docs/reference/fair-play.md.

import { createGenerator } from "../rng/registry.js";
import { GameError } from "./error.js";
import { isPlainObject } from "./json.js";

/** @import { Replay } from "./replay.js" */

/** @typedef {{commitment: string, secret: string, text?: string | null}} Deal */

/** @param {unknown} deal */
export function isDeal(deal) {
  if (!isPlainObject(deal)) return false;
  const { commitment, secret, text, ...others } = deal;
  const areText = [commitment, secret, text ?? ""].every((part) => typeof part === "string");
  return areText && Object.keys(others).length === 0;
}

/**
 * chacha20's key is the SHA-256 of its seed. A dealt game needs that generator loaded anyway, so
 * taking the hash from it keeps a second copy out of every other game's download.
 * @param {string} text
 */
function sha256(text) {
  const key = createGenerator("chacha20", text).state().state.slice(0, 8);
  const bytes = key.flatMap((word) => [0, 8, 16, 24].map((shift) => (word >>> shift) & 0xff));
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Replay} replay */
export function requireTrueDeal({ deal, generator, seed }) {
  if (!deal) return;
  if (generator !== "chacha20") {
    throw new GameError("malformed", 'a dealt game must have the generator "chacha20"');
  }
  if (sha256(`sameluck commitment:${deal.secret}`) !== deal.commitment.toLowerCase()) {
    throw new GameError("malformed", "the deal's secret does not open its commitment");
  }
  if (seed !== (deal.text == null ? deal.secret : `${deal.secret}:${deal.text}`)) {
    throw new GameError("malformed", "the seed is not the one that the deal commits to");
  }
}

/**
 * @param {Replay} replay
 * @param {string} commitment
 */
export function requireCommitment({ deal }, commitment) {
  if (deal?.commitment.toLowerCase() === String(commitment).toLowerCase()) return;
  const message = deal
    ? `the replay has another commitment: ${deal.commitment}`
    : "the replay has no deal, so it has no commitment";
  throw new GameError("wrong-challenge", message);
}
