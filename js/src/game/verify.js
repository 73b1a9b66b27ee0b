import { requireCommitment } from "./deal.js";
import { GameError, within } from "./error.js";
import { brief, sameJson } from "./json.js";
import { isLoader, withFreshGames } from "./loading.js";
import { findGame, openHost, Play } from "./play.js";
import { readReplay } from "./replay.js";
import { Runs } from "./runs.js";

/** @import { Loader } from "../sealed.js" */
/** @import { Game } from "./define.js" */
/** @import { Reason } from "./error.js" */
/** @import { AnyGame, Work } from "./loading.js" */
/** @import { Limits, Replay, ReplaySource } from "./replay.js" */
/** @import { WasmGame } from "./wasm-host.js" */

/**
 * @typedef {{valid: true, finished: boolean, scores: number[] | null, steps: number}
 *   | {valid: false, reason: Reason, step?: number, message: string}} Verdict
 */

/** A rejection is explained from this many checkpoints at most, since each costs a digest. */
const EXPLAINING_CHECKPOINTS = 64;

/**
 * With `strict`, the checkpoints must match too. With `commitment`, the game must have been dealt
 * under it.
 * @typedef {{strict?: boolean, commitment?: string, limits?: Partial<Limits>}} VerifySettings
 */

/**
 * Plays a replay by the rules. It is valid if every action is legal and its claim is true.
 *
 * The rules run in this thread, with no limit on their time or memory.
 * @overload
 * @param {Game | WasmGame | readonly (Game | WasmGame)[]} games A game, or several games and versions.
 * @param {ReplaySource} source
 * @param {VerifySettings} [settings]
 * @returns {Verdict}
 */
/**
 * With a sealed game's loader, the verdict comes as a promise.
 * @overload
 * @param {Loader | readonly (Game | WasmGame | Loader)[]} games
 * @param {ReplaySource} source
 * @param {VerifySettings} [settings]
 * @returns {Promise<Verdict>}
 */
/**
 * @param {AnyGame | readonly AnyGame[]} games
 * @param {ReplaySource} source
 * @param {VerifySettings} [settings]
 */
export function verify(games, source, settings = {}) {
  const all = /** @type {AnyGame[]} */ ([games].flat());
  return withFreshGames(all.some(isLoader), judge(all, source, settings));
}

/**
 * @param {AnyGame[]} games
 * @param {ReplaySource} source
 * @param {VerifySettings} settings
 * @returns {Work<Verdict>}
 */
function* judge(games, source, { strict = false, commitment, limits }) {
  try {
    const replay = readReplay(source, limits);
    if (commitment !== undefined) requireCommitment(replay, commitment);
    const loaded = [];
    for (const game of games) loaded.push(yield game);
    const game = findGame(loaded, replay);
    const again = games[loaded.indexOf(game)];
    const runs = Runs.of(replay);
    const play = new Play(openHost(game), replay, null);
    try {
      play.playAll(runs);
      judgeClaim(play.scores, replay);
    } catch (rejection) {
      const fresh = mayHaveDiverged(rejection) && replay.checkpoints && (yield again);
      throw fresh ? explain(rejection, fresh, replay, runs) : rejection;
    }
    const divergence = strict && firstDivergence(yield again, replay, runs, Infinity);
    if (divergence) throw divergence;
    return { valid: true, finished: play.scores !== null, scores: play.scores, steps: play.steps };
  } catch (error) {
    if (!(error instanceof GameError)) throw error;
    const { reason, step, message } = error;
    return { valid: false, reason, ...(step !== undefined && { step }), message };
  }
}

/**
 * @param {number[] | null} scores
 * @param {Replay} replay
 */
function judgeClaim(scores, { result }) {
  if (!result || sameJson(result.scores, scores)) return;
  /** @param {number[] | null} scores */
  const describe = (scores) => (scores ? `the scores ${brief(scores)}` : "an unfinished game");
  const message = `the replay claims ${describe(result.scores)}, but its actions lead to ${describe(scores)}`;
  throw new GameError("wrong-result", message);
}

/** @param {unknown} rejection */
const mayHaveDiverged = (rejection) =>
  rejection instanceof GameError &&
  ["after-end", "illegal-action", "wrong-result"].includes(rejection.reason);

/**
 * An honest run that is rejected has usually diverged earlier, and this says where.
 * @param {any} rejection
 * @param {Game | WasmGame} game
 * @param {Replay} replay
 * @param {Runs} runs
 */
function explain(rejection, game, replay, runs) {
  try {
    const divergence = firstDivergence(game, replay, runs, EXPLAINING_CHECKPOINTS);
    if (divergence) rejection.message += ` (${divergence.message})`;
  } catch {
    // The search reached the rejected step with every checkpoint matching.
  }
  return rejection;
}

/**
 * @param {Game | WasmGame} game
 * @param {Replay} replay
 * @param {Runs} runs
 * @param {number} mostCheckpoints
 */
function firstDivergence(game, replay, runs, mostCheckpoints) {
  if (!replay.checkpoints?.length) return undefined;
  const checkpoints = [...replay.checkpoints].sort(([a], [b]) => a - b).slice(0, mostCheckpoints);
  const play = new Play(openHost(game), replay, null);
  const take = runs.cursor();
  let earlier = "";
  for (const [step, digest] of checkpoints) {
    play.playAll(take(step - play.steps));
    if (play.steps !== step) {
      const message = `there is a checkpoint after ${step} steps, and the replay has ${play.steps}`;
      return new GameError("diverged", message, { step });
    }
    if (digestAt(play) !== digest.toLowerCase()) {
      const message = `the game differs from its checkpoint after ${step} steps${earlier}`;
      return new GameError("diverged", message, { step });
    }
    earlier = `; it still matched after ${step}`;
  }
  return undefined;
}

/** @param {Play} play */
function digestAt(play) {
  try {
    return play.digest();
  } catch (fault) {
    throw within(fault, `step ${play.steps}`, play.steps);
  }
}
