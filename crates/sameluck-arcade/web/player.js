// The player's name and token, and their own best runs, kept in this browser.

import { ServerError } from "/sameluck/client.js";
import { load, store } from "/sameluck/elements/shell/storage.js";
import { client } from "./server.js";

/** @import { Frame } from "/sameluck/elements/shell/types.js" */
/** @import { Replay } from "/sameluck/index.js" */

/** @type {{name: string, token: string} | undefined} */
let player = load("player");
if (typeof player?.name !== "string" || typeof player.token !== "string") player = undefined;

export const playerName = () => player?.name ?? "";

/**
 * Makes a request with the token of `name`. A new name makes a new player, and so does a token that
 * the server has forgotten.
 * @template T
 * @param {string} name
 * @param {(token: string) => Promise<T>} request
 */
export async function asPlayer(name, request) {
  if (player?.name === name) {
    try {
      return await request(player.token);
    } catch (error) {
      if (!(error instanceof ServerError && error.status === 401)) throw error;
    }
  }
  player = { name, token: await client.createPlayer(name) };
  store("player", player);
  return request(player.token);
}

/**
 * The server shows no replay before its day has closed, so the player's own is kept here. A game
 * that the server dealt has no seed yet, and is kept as the frames that were shown.
 * @typedef {{date: string, name: string, score: number, replay?: Replay, frames?: Frame[]}} OwnRun
 */

/** @type {(id: string) => OwnRun | undefined} */
export const ownRun = (id) => load(`own.${id}`);

/** @type {(id: string, run: OwnRun) => void} */
export const keepOwnRun = (id, run) => store(`own.${id}`, run);

/** @param {string} id */
export const ownRunLink = (id) => `/replay?own=${id}`;
