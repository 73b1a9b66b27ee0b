// Fills the boards of the sealed game `ladder`, and leaves some of its runs unjudged or unsent.

import { Session } from "sameluck";
import { withServer } from "./server.js";

/** @typedef {import("sameluck/sealed").Loader} Loader */

/** Equal seeds give equal scores, so `rests` decides the tiebreak. @type {(load: Loader, seed: string, rests: number) => Promise<Session>} */
export async function climb(load, seed, rests) {
  const session = new Session(await load(), { seed });
  while (!session.scores()) session.act(session.steps() < rests ? "rest" : "climb");
  return session;
}

/**
 * Two runs on every board, a ticket that is not used yet, and a run that waits in the queue.
 * @param {string[]} flags Those of a server that has the game.
 * @param {Loader} load
 */
export async function fillBoards(flags, load) {
  const filled = await withServer(flags, async (client) => {
    const slow = await client.createPlayer("slow");
    const quick = await client.createPlayer("quick");
    const token = await client.createPlayer("late");
    const pages = [];
    for (const { name: board, issued } of await client.boards("ladder")) {
      const challenge = await client.challenge("ladder", board);
      for (const [rests, player] of [quick, slow].entries()) {
        const given = issued ? await client.ticket(player, "ladder", challenge) : undefined;
        const replay = (await climb(load, given?.seed ?? challenge.seed, rests)).replay();
        await client.submit(player, challenge, replay, { ticket: given?.ticket });
      }
      pages.push({
        board,
        period: challenge.period,
        page: await client.board("ladder", challenge),
      });
    }
    const { ticket, seed } = await client.ticket(token, "ladder", {
      board: "issued",
      period: "v1",
    });
    return { token, pages, unused: { ticket, replay: (await climb(load, seed, 0)).replay() } };
  });

  const pending = await withServer([...flags, "--verifiers", "0"], async ({ server }) => {
    const replay = (await climb(load, "level", 2)).replay();
    const { headers } = await fetch(`${server}/api/games/ladder/boards/level/v1/scores`, {
      method: "POST",
      headers: { authorization: `Bearer ${filled.token}`, prefer: "respond-async" },
      body: JSON.stringify(replay),
    });
    return { location: headers.get("location"), score: replay.result?.scores?.[0] };
  });
  return { ...filled, pending };
}
