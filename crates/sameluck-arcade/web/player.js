// This browser's player, their unsent runs, and their own best ones.

import { load, store } from "/sameluck/arcade/shell/storage.js";
import { Guest } from "/sameluck/client/guest.js";
import { Outbox } from "/sameluck/client/outbox.js";
import { ServerError } from "/sameluck/client.js";
import { GAMES } from "./games.js";
import { tell } from "./notices.js";
import { shortName } from "./periods.js";
import { client } from "./server.js";

/** @import { BoardRow } from "/sameluck/client.js" */
/** @import { Frame } from "/sameluck/elements/types.js" */
/** @import { Replay } from "/sameluck/index.js" */
/** @import { Place } from "./periods.js" */

export const guest = new Guest(client);

export const outbox = new Outbox(client, { token: guest.token });

/**
 * Makes a request as the player, who has this name from now on.
 * @template T
 * @param {string} name
 * @param {(token: string) => Promise<T>} request
 */
export async function asPlayer(name, request) {
  const token = await guest.signIn(name);
  try {
    return await request(token);
  } catch (error) {
    if (!(error instanceof ServerError && error.status === 401)) throw error;
    return request(`${await guest.token(token)}`);
  }
}

/**
 * The server may show no replay before its period has closed, so the player's own is kept here. A
 * game that the server dealt has no seed yet, and is kept as the frames that were shown.
 * @typedef {{date: string, score: number, replay?: Replay, frames?: Frame[]}} OwnRun
 */

/** @type {(id: string, board: string) => string} */
const keyOf = (id, board) => (board === "daily" ? `own.${id}` : `own.${id}.${board}`);

/**
 * The player's best of that period, if this browser has it.
 * @type {(id: string, place: Place, best: number) => OwnRun | undefined}
 */
export function ownRun(id, { board, period }, best) {
  const run = load(keyOf(id, board));
  return run?.date === period && run.score === best ? run : undefined;
}

/** @type {(id: string, place: Place, run: Omit<OwnRun, "date">) => void} */
export const keepOwnRun = (id, { board, period }, run) =>
  store(keyOf(id, board), { ...run, date: period });

// A later run with the same score is not kept here, since the board also keeps the first.
outbox.subscribe(({ board, period, replay, result }) => {
  const isNewBest =
    result && result.score === result.best && !ownRun(replay.game, { board, period }, result.best);
  if (isNewBest) keepOwnRun(replay.game, { board, period }, { score: result.score, replay });
});

/** A run that an earlier page has left may be rejected while any page of the site is open. */
function tellRejections() {
  for (const run of outbox.untold()) {
    const title = GAMES.get(run.replay.game)?.title ?? run.replay.game;
    tell(`Your ${title} run for ${shortName(run.period)} was not accepted: ${run.error?.message}.`);
    outbox.markTold(run);
  }
}
outbox.subscribe(tellRejections);
tellRejections();

/**
 * The player's row and the board's number of players, if they have a row and the server says so.
 * @type {(id: string, place: Place) => Promise<(BoardRow & {players: number}) | undefined>}
 */
export async function ownRow(id, place) {
  try {
    const around = await guest.token();
    if (!around) return undefined;
    const { scores, players } = await client.board(id, place, { around, limit: 1 });
    return { ...scores[0], players };
  } catch {
    return undefined;
  }
}
