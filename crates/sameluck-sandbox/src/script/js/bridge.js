// What Rust calls: the package's own PlainHost, with JSON text going in and out.

import { PlainHost } from "/sameluck/game/plain-host.js";
import { installGlobals } from "./globals.js";
import { createGuard } from "./guard.js";
import { findUnsaved } from "./unsaved.js";

/** @import { Draws } from "/sameluck/game/luck.js" */

/**
 * What `natives.rs` provides.
 * @typedef {object} Natives
 * @property {(message: string) => never} refuse Fails the call, past every `catch`.
 * @property {(thrown: unknown) => void} inspect Does the same, if the rules may not catch this.
 * @property {(line: string) => boolean} print False once the output has reached its cap.
 * @property {(stream?: string) => Omit<Draws, "stream">} draws
 * @property {(stream: string) => void} openStream
 * @property {(seed: string, firstStep: number) => (played: number, count: number) => number} randomBot
 * @property {string} inexactMath
 */

const MAX_REMEMBERED_ACTIONS = 1024;
const MAX_REMEMBERED_LENGTH = 256;

const { parse, stringify } = JSON;
/** @param {string} canonicalText */
const frozen = (canonicalText) => parse(canonicalText, (_, part) => Object.freeze(part));

/**
 * Runs before the game's modules, and gives the function that takes their default export.
 * @param {Natives} natives
 */
export const prepare = (natives) => {
  const guard = createGuard(natives);
  Object.defineProperty(globalThis, "__sameluck", { value: guard });
  installGlobals(natives);

  /** @type {Map<string, Draws>} */
  const streams = new Map();
  /** @param {string} name */
  const stream = (name) => {
    natives.openStream(name);
    const draws = streams.get(name) ?? { ...natives.draws(name), stream };
    streams.set(name, draws);
    return draws;
  };
  const chance = { draws: { ...natives.draws(), stream } };

  /** @type {Map<string, any>} */
  const known = new Map();
  /** @param {string} text */
  const actionOf = (text) => {
    let action = known.get(text);
    if (action === undefined) {
      action = frozen(text);
      const hasRoom = known.size < MAX_REMEMBERED_ACTIONS && text.length < MAX_REMEMBERED_LENGTH;
      if (hasRoom) known.set(text, action);
    }
    return action;
  };

  return (/** @type {any} */ game) => {
    const host = new PlainHost(game);
    return {
      info: () => stringify(host.info),
      table: (/** @type {string} */ options) => stringify(host.table(frozen(options))),
      daily: (/** @type {string} */ date) => stringify(host.daily(date)),
      /** @type {(options: string, listens: boolean) => string | null} */
      setup(options, listens) {
        const events = listens ? [] : null;
        host.setup(frozen(options), chance, events);
        return events && stringify(events);
      },
      state: () => host.state(),
      unsaved: () => stringify(findUnsaved(host.liveState())),
      load: (/** @type {string} */ state) => host.load(state),
      view: (/** @type {number} */ seat) => stringify(host.view(seat)),
      turn: () => host.turn(),
      scores() {
        const scores = host.scores();
        return scores && stringify(scores);
      },
      actions: () => stringify(host.actions()),
      allows: (/** @type {string} */ action) => host.allows(actionOf(action)),
      /** @type {(action: string, listens: boolean) => string | null} */
      step(action, listens) {
        const events = listens ? [] : null;
        host.step(actionOf(action), chance, events);
        return events && stringify(events);
      },
      /** @type {(table: string, indices: string, repeats: string) => void} */
      play(table, indices, repeats) {
        const distinct = frozen(table);
        const actions = parse(indices).map((/** @type {number} */ index) => distinct[index]);
        host.play(actions, parse(repeats), chance, guard);
      },
      /** @type {(seed: string, firstStep: number, limit: number) => void} */
      playRandomly(seed, firstStep, limit) {
        host.playRandomly(natives.randomBot(seed, firstStep), limit - firstStep, chance, guard);
      },
      redeal: (/** @type {number} */ seat) => host.redeal(seat, chance),
      bot: (/** @type {string} */ name) => stringify(host.bot(name, chance)),
      botsRemember: () => host.botsRemember(),
    };
  };
};
