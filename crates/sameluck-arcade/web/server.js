import { loadRules } from "/sameluck/arcade/shell/rules.js";
import { Client, ServerError } from "/sameluck/client.js";
import { siteUrl } from "./dom.js";

export const client = new Client(siteUrl(".").pathname);

/** @type {(id: string, version: number) => ReturnType<typeof loadRules>} */
export const rulesOf = (id, version) => loadRules(siteUrl(`games/${id}/${version}/rules.wasm`));

/** A sentence for the player about a request that failed. @param {unknown} error */
export function describe(error) {
  if (error instanceof ServerError) {
    return error.detail
      ? `The server says: ${error.detail}.`
      : "The server is away for the moment. Try again soon.";
  }
  console.warn(error);
  return "Check your connection and try again.";
}
