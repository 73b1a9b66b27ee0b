// The player's name and token, kept in this browser.

import { ServerError } from "/sameluck/index.js";

/** @import { Client, Replay } from "/sameluck/index.js" */

const KEY = "sameluck.player";

/** @type {{name: string, token: string} | undefined} */
let player;
try {
  const { name, token } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
  if (typeof name === "string" && typeof token === "string") player = { name, token };
} catch {
  // Storage is blocked or damaged, so the player lasts as long as the page.
}

export const playerName = () => player?.name ?? "";

/**
 * Submits a run. A new name makes a new player, and so does a token that the server has forgotten.
 * @param {Client} client
 * @param {string} name
 * @param {string} date
 * @param {Replay<unknown>} replay
 */
export async function submitAs(client, name, date, replay) {
  if (player?.name === name) {
    try {
      return await client.submit(player.token, date, replay);
    } catch (error) {
      if (!(error instanceof ServerError && error.status === 401)) throw error;
    }
  }
  player = { name, token: await client.createPlayer(name) };
  try {
    localStorage.setItem(KEY, JSON.stringify(player));
  } catch {
    // As above.
  }
  return client.submit(player.token, date, replay);
}
