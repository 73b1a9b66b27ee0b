// Saved sessions: the replay so far, the generators and, if JSON can hold it, the state.

import { GameError } from "./error.js";
import { brief, isPlainObject, sameJson } from "./json.js";
import { isCheckpoint, Recording } from "./recording.js";
import { Runs } from "./runs.js";

/** @import { Positions } from "./chance.js" */
/** @import { Play } from "./play.js" */
/** @import { Replay } from "./replay.js" */

const FORMAT = 1;
const KEYS = ["sameluck_save", "replay", "state", "generators"];

/**
 * @param {Replay<unknown>} replay
 * @param {string | undefined} stateJson
 * @param {Positions} positions
 */
export function writeSave(replay, stateJson, positions) {
  const replayJson = JSON.stringify(replay);
  const generators = JSON.stringify(positions);
  const state = stateJson === undefined ? "" : `"state":${stateJson},`;
  return `{"sameluck_save":${FORMAT},"replay":${replayJson},${state}"generators":${generators}}`;
}

/**
 * @param {string | object} source
 * @returns {{replay: object, state?: object, generators: Positions}}
 */
export function readSave(source) {
  /** @param {string} fault */
  const damaged = (fault) => new GameError("malformed", `this is not a saved session: ${fault}`);
  let save;
  try {
    save = typeof source === "string" ? JSON.parse(source.replace(/^\ufeff/, "")) : source;
  } catch (error) {
    throw damaged(/** @type {Error} */ (error).message);
  }
  if (!isPlainObject(save)) throw damaged(`it is ${brief(save)}`);
  if (Number.isSafeInteger(save.sameluck_save) && save.sameluck_save !== FORMAT) {
    const message = `the save has format ${save.sameluck_save}, and this release reads format ${FORMAT}`;
    throw new GameError("malformed", message);
  }
  const missing = KEYS.find((key) => key !== "state" && save[key] === undefined);
  if (missing || save.sameluck_save !== FORMAT) throw damaged(`it has no "${missing ?? KEYS[0]}"`);
  const unknown = Object.keys(save).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) throw damaged(`it has the key ${brief(unknown)}`);
  return { replay: save.replay, state: save.state, generators: save.generators };
}

/**
 * Takes a game that was just set up to a save's state, and gives the recording up to there.
 * @param {Play} play
 * @param {{state?: object, generators: Positions}} save
 * @param {Replay} replay The save's own, after `readReplay`.
 */
export function loadState(play, save, replay) {
  const runs = Runs.of(replay);
  play.host.load(JSON.stringify(save.state));
  play.chance.restore(save.generators);
  play.scores = play.readScores();
  play.steps = runs.steps;
  const checkpoints = (replay.checkpoints ?? []).filter(([steps]) => isCheckpoint(steps));
  return new Recording(runs, checkpoints);
}

/**
 * Whether playing a save's actions again has led to where it was made.
 * @param {Play} play
 * @param {{replay: Pick<Replay, "checkpoints">, generators: Positions}} save
 */
export function leadsTo(play, { replay, generators }) {
  const positions = play.chance.positions();
  if (sameJson(generators, positions)) return true;
  if (!sameJson(generators?.main, positions.main)) return false;
  // A named stream may serve only the looks of a game, so it may differ as long as the state does not.
  try {
    return replay.checkpoints?.at(-1)?.[1] === play.digest(generators);
  } catch {
    return false;
  }
}
