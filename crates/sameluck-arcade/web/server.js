import { Client, ServerError } from "/sameluck/client.js";
import { loadRules } from "/sameluck/elements/shell/series.js";

export const client = new Client();

/** @type {(id: string, version: number) => ReturnType<typeof loadRules>} */
export const rulesOf = (id, version) =>
  loadRules(new URL(`/games/${id}/${version}/rules.wasm`, location.href));

/** A sentence for the player about a request that failed. @param {unknown} error */
export function describe(error) {
  if (error instanceof ServerError) return `The server says: ${error.message}.`;
  console.warn(error);
  return "Check your connection and try again.";
}

/** @param {string} date Such as `2026-10-23`. */
export const longDate = (date) =>
  new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" }).format(new Date(date));
