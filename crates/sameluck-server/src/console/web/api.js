// The console's requests. Their addresses are relative, since the page's own path holds the token.

/**
 * @typedef {object} Board
 * @property {number} id
 * @property {string} game
 * @property {string} period
 * @property {number} version
 * @property {number} players
 * @property {boolean} is_open
 *
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {string} at
 * @property {"active" | "removed" | "banned"} state
 *
 * @typedef {object} Run
 * @property {number} id
 * @property {number} board
 * @property {string} game
 * @property {string} period
 * @property {number} player
 * @property {string} name
 * @property {number} score
 * @property {string} at
 * @property {"best" | "ranked" | "removed" | "removed-with-player"} state
 *
 * @typedef {object} RejectedRun
 * @property {number} id
 * @property {string} game
 * @property {string} date
 * @property {number} player
 * @property {string} at
 * @property {string} reason
 * @property {string} message
 */

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch((cause) => {
    throw new Error("The console does not answer. Is `sameluck admin console` running?", { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} path
 * @param {URLSearchParams | Record<string, string>} [query]
 */
export async function get(path, query) {
  const response = await request(`${path}?${new URLSearchParams(query)}`);
  return response.json();
}

/**
 * Asks for one change, which is named as the `admin` command that makes it.
 * @param {{ command: string } & Record<string, unknown>} change
 */
export async function post(change) {
  const headers = { "content-type": "application/json" };
  await request("changes", { method: "POST", headers, body: JSON.stringify(change) });
}
