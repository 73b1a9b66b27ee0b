// What Rust calls: the package's own PlainHost, with text going in and out.

import { requireLaterParts } from "/sameluck/game/game-info.js";
import { PlainHost } from "/sameluck/game/plain-host.js";
import { sealOf } from "/sameluck/game/seal.js";
import { readableJsonOf } from "/sameluck/state/readable.js";
import { findUnsaved } from "/sameluck/state/unsaved.js";
import { createConsole } from "./console.js";
import { createGuard } from "./guard.js";
import { createRefusals } from "./refusals.js";
import { watchSorts } from "./sorts.js";

/** @import { Draws } from "/sameluck/game/luck.js" */
/** @import { Refusals } from "./refusals.js" */

/**
 * What each engine provides. Only Node has the optional ones.
 * @typedef {object} Natives
 * @property {(message: string) => never} refuse Fails the call, past every `catch`.
 * @property {(thrown: unknown) => void} inspect Does the same, if the rules may not catch this.
 * @property {() => void} [countMemory] Does the same, if the rules are over their budget.
 * @property {(name: string) => never} [lack] Ends the call with no verdict, for want of a built-in.
 * @property {(overflow: unknown) => void} [noteOverflow]
 * @property {() => (text: string, filename: string) => unknown} [newRealm]
 * @property {(steps: number) => void} reachStep Says how many steps a batch has completed.
 * @property {(line: string) => boolean} print False once the output has reached its cap.
 * @property {(stream?: string) => Omit<Draws, "stream">} draws
 * @property {(stream: string) => void} openStream
 * @property {(seed: string, step: number) => void} beginBot Until `endBot`, draws are the bot's own.
 * @property {() => void} endBot
 * @property {(seed: string, firstStep: number) => (played: number, count: number) => number} randomBot
 * @property {string} inexactMath
 */

/**
 * All that sets plain and sealed rules apart: the modules `plain.js` and `sealed.js`.
 * @typedef {object} Surroundings
 * @property {(refusals: Refusals, natives: Natives) => void} install
 * @property {(exported: any, use: (game: any) => unknown) => unknown} withGame Finds the game in the
 *   default export, and gives what `use` makes of it, or a promise of that.
 */

const MAX_REMEMBERED_ACTIONS = 1024;
const MAX_REMEMBERED_LENGTH = 256;

const { parse, stringify } = JSON;

/** @type {(value: any) => any} */
function deepFreeze(value) {
  if (typeof value !== "object" || value === null) return value;
  for (const part of Object.values(value)) deepFreeze(part);
  return Object.freeze(value);
}

const frozen = (/** @type {string} */ canonicalText) => deepFreeze(parse(canonicalText));

/**
 * Runs before any game's modules, and gives the function that takes their default export.
 * @param {Natives} natives
 * @param {Surroundings} surroundings
 */
export function prepare(natives, { install, withGame }) {
  const guard = createGuard(natives);
  Object.defineProperty(globalThis, "__sameluck", { value: guard });
  Object.assign(globalThis, { console: createConsole(natives.print) });
  // Enough to get from a library, or from the sandbox's own code, back to the rules.
  Error.stackTraceLimit = 32;
  install(createRefusals(natives.refuse, natives.inexactMath), natives);

  const progress = {
    get steps() {
      return guard.steps;
    },
    set steps(steps) {
      natives.reachStep(steps);
      guard.steps = steps;
    },
  };
  const mainDraws = natives.draws();
  const connect = (/** @type {unknown} */ game) =>
    methodsOf(game, natives, chanceOf(mainDraws, natives), progress);
  return (/** @type {unknown} */ exported) => withGame(exported, connect);
}

/** @type {(mainDraws: Omit<Draws, "stream">, natives: Natives) => {draws: Draws}} */
function chanceOf(mainDraws, natives) {
  /** @type {Map<string, Draws>} */
  const streams = new Map();
  /** @param {string} name */
  const stream = (name) => {
    natives.openStream(name);
    const draws = streams.get(name) ?? { ...natives.draws(name), stream };
    streams.set(name, draws);
    return draws;
  };
  return { draws: { ...mainDraws, stream } };
}

/**
 * @param {any} game
 * @param {Natives} natives
 * @param {{draws: Draws}} chance
 * @param {{steps: number}} progress
 * @returns {Record<string, (...texts: any[]) => string | undefined | void>}
 */
function methodsOf(game, natives, chance, progress) {
  const host = new PlainHost(game);
  const seal = sealOf(game);
  /** @type {Map<string, (request: string) => string>} */
  const tools = new Map();
  /** What a bot chose in `playBots` and may not do. Asking it again could change its mind. @type {unknown} */
  let illegalChoice;

  /** @type {Map<string, any>} */
  const known = new Map();
  /** @param {string} text */
  const actionOf = (text) => {
    const action = known.get(text) ?? frozen(text);
    const hasRoom = known.size < MAX_REMEMBERED_ACTIONS && text.length < MAX_REMEMBERED_LENGTH;
    if (hasRoom) known.set(text, action);
    return action;
  };
  /** @type {(advance: (events: any) => void, listens: string) => string} */
  const emittedBy = (advance, listens) => {
    const events = listens ? [] : null;
    illegalChoice = undefined;
    advance(events);
    return stringify(events);
  };
  /** @type {(bot: string, seed: string, step: number) => any} */
  const choiceOf = (bot, seed, step) => {
    natives.beginBot(seed, step);
    try {
      return host.bot(bot, chance);
    } finally {
      natives.endBot();
    }
  };

  return {
    info: () => stringify(host.info),
    requireLaterParts: () => requireLaterParts(seal?.rules ?? game),
    abilities() {
      const rules = seal?.rules ?? game;
      const has = (/** @type {string} */ key) => typeof rules[key] === "function";
      return stringify({
        lacks_view: !has("view"),
        has_view: has("view"),
        lacks_redeal: !has("redeal"),
        has_fingerprint: has("fingerprint"),
        has_only_floats: true,
      });
    },
    watchSorts: () => watchSorts(natives.refuse),
    conditions: (options) => stringify(host.conditions(frozen(options))),
    daily: (date) => stringify(host.daily(date)),
    setup: (options, listens) =>
      emittedBy((events) => host.setup(frozen(options), chance, events), listens),
    state: () => (seal ? stringify(readableJsonOf(host.liveState())) : host.state()),
    fingerprint: () => host.fingerprint(),
    isWhole: () => stringify(!host.loss()),
    unsaved: () => stringify(findUnsaved(host.liveState())),
    load: (state) => host.load(state),
    view: (seat) => stringify(host.view(+seat)),
    turn: () => stringify(host.turn()),
    scores: () => stringify(host.scores()),
    tiebreak: () => stringify(host.tiebreak()),
    points: () => stringify(host.points()),
    mergeKey: () => host.mergeKey(),
    actions: () => stringify(host.actions()),
    allows: (action) => stringify(host.allows(actionOf(action))),
    step: (action, listens) =>
      emittedBy((events) => host.step(actionOf(action), chance, events), listens),
    play(table, indices, repeats) {
      const distinct = frozen(table);
      const actions = parse(indices).map((/** @type {number} */ index) => distinct[index]);
      progress.steps = 0;
      host.play(actions, parse(repeats), chance, progress);
    },
    playRandomly(seed, firstStep, limit) {
      progress.steps = 0;
      host.playRandomly(natives.randomBot(seed, +firstStep), limit - firstStep, chance, progress);
    },
    playBots(seed, firstStep, limit, ...bots) {
      progress.steps = 0;
      for (let step = +firstStep; step < +limit; step++) {
        const bot = bots[bots.length > 1 ? host.turn() : 0];
        if (!host.info.bots.includes(bot)) return;
        const action = choiceOf(bot, seed, step);
        if (!host.allows(action)) {
          illegalChoice = action;
          return;
        }
        host.step(action, chance, null);
        const hasEnded = host.scores() !== null;
        progress.steps++;
        if (hasEnded) return;
      }
    },
    bot: (name) => stringify(illegalChoice === undefined ? host.bot(name, chance) : illegalChoice),
    botsRemember: () => stringify(host.botsRemember()),
    redeal: (seat) => stringify(host.redeal(+seat, chance)),
    addTool: (name, start) => void tools.set(name, start({ host, game, draws: chance.draws })),
    runTool: (name, request) => tools.get(name)?.(request),
  };
}
