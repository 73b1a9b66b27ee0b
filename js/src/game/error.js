/**
 * @typedef {"over-limit" | "malformed" | "unknown-game" | "wrong-version" | "bad-options"
 *   | "after-end" | "illegal-action" | "rules-failed" | "wrong-result" | "diverged"
 *   | "unfinished" | "wrong-challenge" | "too-soon" | "too-late" | "copied"
 *   | "banned"} Reason
 */

/** A refusal: a `reason` for programs, and a message for people. */
export class GameError extends Error {
  /**
   * @param {Reason} reason
   * @param {string} message
   * @param {{step?: number, cause?: unknown}} [details]
   */
  constructor(reason, message, { step, cause } = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.name = "GameError";
    this.reason = reason;
    /** The step at fault, counted from 0. */
    this.step = step;
  }
}

/**
 * The same error with `context` before its message. Anything else that was thrown passes through.
 * @param {unknown} error
 * @param {string} context
 * @param {number} [step]
 */
export function within(error, context, step) {
  if (!(error instanceof GameError)) return error;
  const details = { step: step ?? error.step, cause: error.cause };
  return new GameError(error.reason, `${context}: ${error.message}`, details);
}

/**
 * The first few items, for a message.
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T) => string} [describe]
 */
export function listBriefly(items, describe = String) {
  const SHOWN = 12;
  const shown = items.slice(0, SHOWN).map((item) => describe(item));
  if (items.length > SHOWN) return `${shown.join(", ")} and ${items.length - SHOWN} more`;
  return items.length > 0 ? shown.join(", ") : "none";
}
