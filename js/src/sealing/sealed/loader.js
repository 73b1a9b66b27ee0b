// The root of the code that every file of sealed rules carries. It makes a game of the bundled modules.

import { SEAL } from "../../game/seal.js";
import { hashState } from "../../state/hash.js";
import { Realm } from "./realm.js";

/** @import { Call, Modules } from "./realm.js" */
/** @import { Seal } from "../../game/seal.js" */

/** @type {Call} */
const QUESTION = { random: undefined, plays: false };

/** The names of a game's parts. A game may be an instance of a class. @param {object} game */
function partsOf(game) {
  const names = new Set();
  for (let at = game; at && at !== Object.prototype; at = Object.getPrototypeOf(at)) {
    for (const name of Object.getOwnPropertyNames(at)) names.add(name);
  }
  names.delete("constructor");
  return [...names];
}

/**
 * The game's parts, each of which runs in whichever realm is the current one.
 * @param {() => Realm} currentRealm
 */
function rulesOf(currentRealm) {
  const game = () => currentRealm().exported.default;
  /** @type {Record<string, (...values: any[]) => unknown>} */
  const drawingParts = {
    setup: (luck, options, emit) =>
      currentRealm().run({ random: luck, plays: true }, () => game().setup(luck, options, emit)),
    step: (state, action, luck, emit) =>
      currentRealm().run({ random: luck, plays: true }, () => {
        currentRealm().tick();
        return game().step(state, action, luck, emit);
      }),
    redeal: (state, seat, luck) =>
      currentRealm().run({ random: luck, plays: false }, () => game().redeal(state, seat, luck)),
  };
  /** @type {(name: string) => (...values: unknown[]) => unknown} */
  const question =
    (name) =>
    (...values) =>
      currentRealm().run(QUESTION, () => game()[name](...values));
  /** @type {(name: string) => (...values: any[]) => unknown} */
  const bot = (name) => (view, actions, luck, memory) =>
    currentRealm().run({ random: luck, plays: false }, () =>
      game().bots[name](view, actions, luck, memory),
    );

  /** @type {Record<string, any>} */
  const rules = {};
  for (const name of partsOf(game())) {
    const part = game()[name];
    if (typeof part !== "function") rules[name] = part;
    else rules[name] = Object.hasOwn(drawingParts, name) ? drawingParts[name] : question(name);
  }
  if (typeof rules.bots === "object" && rules.bots !== null) {
    const bots = Object.entries(rules.bots).map(([name, part]) => [
      name,
      typeof part === "function" ? bot(name) : part,
    ]);
    rules.bots = Object.fromEntries(bots);
  }
  return rules;
}

/** @param {Modules} modules */
export const loaderOf = (modules) =>
  async function load() {
    // The seed is not known until a session begins, but the game's description is needed before that.
    let realm = new Realm(modules, "");
    const rules = rulesOf(() => realm);
    /** @type {Seal} */
    const seal = {
      rules,
      load,
      hashState,
      isTaken: false,
      variables: () => realm.variables(),
      date: () => realm.global.Date.now(),
      begin(seed) {
        if (realm.hasUsedSeed) realm = new Realm(modules, seed);
        else realm.seed = seed;
      },
    };
    const game = { ...rules, [SEAL]: seal };
    for (const name of Object.keys(realm.exported)) {
      if (name === "default" || Object.hasOwn(game, name)) continue;
      Object.defineProperty(game, name, { get: () => realm.exported[name], enumerable: true });
    }
    return game;
  };
