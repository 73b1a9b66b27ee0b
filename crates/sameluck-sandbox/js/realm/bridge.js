// What Rust calls: the package's own PlainHost, with text going in and out.

import { ignoredKeys } from "/sameluck/game/game-info.js";
import { PlainHost } from "/sameluck/game/plain-host.js";
import { sealOf } from "/sameluck/sealed/seal.js";
import { portraitOf } from "/sameluck/state/portrait.js";
import { findUnsaved } from "/sameluck/state/unsaved.js";
import { installGlobals } from "./globals.js";
import { createGuard } from "./guard.js";
import { watchSorts } from "./sorts.js";
import { Survey } from "./survey.js";

/** @import { Draws } from "/sameluck/game/luck.js" */

/**
 * What each engine provides.
 * @typedef {object} Natives
 * @property {(message: string) => never} refuse Fails the call, past every `catch`.
 * @property {(thrown: unknown) => void} inspect Does the same, if the rules may not catch this.
 * @property {() => never} exhaust Does the same, for want of memory.
 * @property {(steps: number) => void} reachStep Says how many steps a batch has completed.
 * @property {(overflow: unknown) => void} [noteOverflow] For an engine that cannot read `limit` in time.
 * @property {(line: string) => boolean} print False once the output has reached its cap.
 * @property {(stream?: string) => Omit<Draws, "stream">} draws
 * @property {(stream: string) => void} openStream
 * @property {(seed: string, firstStep: number) => (played: number, count: number) => number} randomBot
 * @property {string} inexactMath
 * @property {boolean} isSealed
 * @property {number} memoryBytes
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
  if (natives.noteOverflow) {
    Object.defineProperty(guard, "alarm", { set: (overflow) => natives.noteOverflow?.(overflow) });
    // When it is needed, the stack will have no room to compile it.
    guard.alarm = undefined;
  }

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

  const progress = {
    get steps() {
      return guard.steps;
    },
    set steps(steps) {
      natives.reachStep(steps);
      guard.steps = steps;
    },
  };
  /** @type {(advance: (events: any) => void, listens: string) => string} */
  const emittedBy = (advance, listens) => {
    const events = listens ? [] : null;
    advance(events);
    return stringify(events);
  };

  return async (/** @type {any} */ exported) => {
    const game = natives.isSealed ? await exported() : exported;
    const [host, seal] = [new PlainHost(game), sealOf(game)];
    /** @type {Survey | undefined} */
    let survey;
    /** @type {Record<string, (...texts: string[]) => string | undefined | void>} */
    const methods = {
      info: () => stringify(host.info),
      parts() {
        const rules = seal?.rules ?? game;
        const has = (/** @type {string} */ key) => typeof rules[key] === "function";
        return stringify({
          lacks_view: !has("view"),
          has_view: has("view"),
          lacks_redeal: !has("redeal"),
          has_fingerprint: has("fingerprint"),
          has_only_floats: true,
          ignored_keys: ignoredKeys(rules),
        });
      },
      watchSorts: () => watchSorts(natives.refuse),
      conditions: (options) => stringify(host.conditions(frozen(options))),
      daily: (date) => stringify(host.daily(date)),
      setup: (options, listens) =>
        emittedBy((events) => host.setup(frozen(options), chance, events), listens),
      state: () => (seal ? stringify(portraitOf(host.liveState())) : host.state()),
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
        guard.steps = 0;
        host.play(actions, parse(repeats), chance, progress);
      },
      playRandomly(seed, firstStep, limit) {
        guard.steps = 0;
        host.playRandomly(
          natives.randomBot(seed, +firstStep),
          +limit - +firstStep,
          chance,
          progress,
        );
      },
      branchOut(request) {
        survey ??= new Survey(host, chance.draws);
        return survey.answer(request);
      },
      redeal: (seat) => stringify(host.redeal(+seat, chance)),
      bot: (name) => stringify(host.bot(name, chance)),
      botsRemember: () => stringify(host.botsRemember()),
    };
    return methods;
  };
};
