// Saved sessions: the replay so far, the state and the generators.

import { GameError } from "./error.js";
import { brief, isPlainObject } from "./json.js";

/** @import { Positions } from "./chance.js" */
/** @import { Replay } from "./replay.js" */

const FORMAT = 1;
const KEYS = ["sameluck_save", "replay", "state", "generators"];

/**
 * @param {Replay<unknown>} replay
 * @param {string} stateJson
 * @param {Positions} positions
 */
export function writeSave(replay, stateJson, positions) {
  const [replayJson, generators] = [JSON.stringify(replay), JSON.stringify(positions)];
  return `{"sameluck_save":${FORMAT},"replay":${replayJson},"state":${stateJson},"generators":${generators}}`;
}

/**
 * @param {string | object} source
 * @returns {{replay: object, state: object, generators: Positions}}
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
  const missing = KEYS.find((key) => save[key] === undefined);
  if (missing || save.sameluck_save !== FORMAT) throw damaged(`it has no "${missing ?? KEYS[0]}"`);
  const unknown = Object.keys(save).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) throw damaged(`it has the key ${brief(unknown)}`);
  return { replay: save.replay, state: save.state, generators: save.generators };
}
