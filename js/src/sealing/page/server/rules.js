// Makes ordinary sealed rules of a page game, so that sessions, the verifier and every tool can play it.

import { SEAL } from "../../../game/seal.js";
import { DEFAULT_TICKS_PER_SECOND } from "../../sealed/clock.js";

/** @import { PageGame } from "../../../page.js" */
/** @import { Start } from "../run.js" */
/** @import { ServerRun as Run } from "./main.js" */

/** The page has a realm of its own, whose objects a host would not take for plain data. @param {unknown} value */
const copyOf = (value) => (value === undefined ? undefined : JSON.parse(JSON.stringify(value)));

/**
 * @param {PageGame} game
 * @param {(start: Start) => Run} begin
 * @param {() => Promise<unknown>} load
 * @returns {any}
 */
export function rulesOfPage(game, begin, load) {
  const { daily, tiebreak } = game;
  /** @type {Run} */
  let run;
  const rules = {
    id: game.id,
    version: game.version,
    options: copyOf(game.options),
    boards: copyOf(game.boards),
    ranking: game.ranking,
    ticksPerSecond: game.ticksPerSecond ?? DEFAULT_TICKS_PER_SECOND,
    daily: daily && ((/** @type {string} */ date) => copyOf(daily(date))),
    /** @type {(luck: {seed: string}, options: object) => object} */
    setup(luck, options) {
      run = begin({ seed: luck.seed, options: JSON.stringify(options) });
      return {};
    },
    actions: () => copyOf(run.samples()),
    isAction: Array.isArray,
    /** @type {(state: object, inputs: unknown[]) => boolean} */
    allows: (_, inputs) => run.allows(inputs),
    /** @type {(state: object, inputs: any[], luck: () => number) => void} */
    step(_, inputs, luck) {
      const failure = run.step(inputs, luck);
      if (failure !== undefined) throw new Error(failure);
    },
    scores: () => run.scores && copyOf(run.scores),
    tiebreak: tiebreak && (() => run.ask(tiebreak)),
    fingerprint: () => copyOf(run.fingerprint()),
    view: () => ({ tick: run.ticks, read: copyOf(run.readings()) }),
  };
  return { ...rules, [SEAL]: { rules, load, hashState: () => "", isTaken: false } };
}
