// Turns a replay into frames that can be shown in any order.

import { LocalTable } from "/sameluck/elements/shell/table.js";
import { Runs } from "/sameluck/game/runs.js";
import { GAMES } from "../games.js";
import { client, rulesOf } from "../server.js";

/** @import { Frame } from "/sameluck/elements/shell/types.js" */
/** @import { Replay } from "/sameluck/index.js" */

/**
 * @typedef {object} Film
 * @property {string} game
 * @property {number} steps
 * @property {number[] | null} scores
 * @property {(step: number) => Frame} at
 * @property {Replay} [replay]
 */

/** Every frame is kept in memory. Nobody acts in a replay, so a long list of actions can be cut. */
const [MOST_STEPS, MOST_ACTIONS] = [50_000, 200];

/** A reason why a replay cannot be shown, in words for the player. */
export class Unfit extends Error {}

/**
 * The server judges the replay, since only it can open a server-dealt game's commitment.
 * @param {Replay} replay
 * @returns {Promise<Film>}
 */
export async function filmOfReplay(replay) {
  const verdict = await client.verify(replay);
  if (!verdict.valid) throw new Unfit(`This replay is not valid: ${verdict.message}.`);
  const { steps, scores } = verdict;
  if (!GAMES.has(replay.game)) {
    throw new Unfit(`This replay is valid, but the arcade cannot draw the game ${replay.game}.`);
  }
  if (steps > MOST_STEPS) {
    throw new Unfit(`This replay is valid, but has more than the viewer’s ${MOST_STEPS} steps.`);
  }
  const rules = await rulesOf(replay.game, replay.version);
  const { actions, repeats } = Runs.of(replay);
  const all = actions.flatMap((action, run) => Array(repeats[run]).fill(action));
  const table = new LocalTable(rules, { ...replay, seed: `${replay.seed}`, actions: [] });
  /** @type {{frame: Frame, heard: number}[]} Each step so far, so that scrubbing back is instant. */
  const played = [];

  /** @param {number} step */
  function at(step) {
    while (played.length <= step) {
      if (played.length > 0) table.act(all[played.length - 1]);
      const { actions, history } = table.frame;
      const frame = { ...table.frame, actions: actions.slice(0, MOST_ACTIONS), history: [] };
      played.push({ frame, heard: history.length });
    }
    const { frame, heard } = played[step];
    return { ...frame, history: table.frame.history.slice(0, heard) };
  }
  return { game: replay.game, steps, scores, at, replay };
}

/** @type {(game: string, frames: Frame[]) => Film} */
export function filmOfFrames(game, frames) {
  const steps = frames.length - 1;
  return { game, steps, scores: frames[steps].scores, at: (step) => frames[step] };
}
