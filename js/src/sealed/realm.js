// The root of the code that every sealed file carries. A realm is one load of the rules' modules,
// with a global object of its own.

import { sfc32 } from "../rng/sfc32.js";
import { hashState } from "../state/hash.js";
import { compilerFor } from "./compiler.js";
import { createGlobal } from "./globals.js";
import { SEAL } from "./seal.js";

export { sortingOf, withSorting } from "./sorting.js";

/** @import { Seal } from "./seal.js" */

/** @param {() => Promise<any>} load */
export function createRealm(load) {
  /** What `Math.random` draws from just now. @type {() => number} */
  let random = sfc32("sameluck loading");
  const global = createGlobal(() => random());
  // Every name that the modules do not declare, and the language does not define, is looked up here.
  const scope = new Proxy(global, {
    get(_, name) {
      if (name in global || typeof name === "symbol") return global[name];
      throw new ReferenceError(`${name} is not defined`);
    },
  });
  Object.assign(global, compilerFor(global));

  /**
   * @param {object} owner
   * @param {unknown} part
   * @param {number} luckAt The place of `luck` among its arguments.
   */
  const drawing = (owner, part, luckAt) => {
    if (typeof part !== "function") return part;
    return (/** @type {any[]} */ ...parts) => {
      const outside = random;
      random = parts[luckAt];
      try {
        return part.apply(owner, parts);
      } finally {
        random = outside;
      }
    };
  };

  /** @param {any} game */
  function rulesOf(game) {
    /** @type {Record<string, any>} */
    const rules = {};
    // A game may be an instance of a class, whose methods need it as `this`.
    for (let at = game; at && at !== Object.prototype; at = Object.getPrototypeOf(at)) {
      for (const key of Object.getOwnPropertyNames(at).filter((key) => key !== "constructor")) {
        rules[key] = typeof game[key] === "function" ? game[key].bind(game) : game[key];
      }
    }
    for (const [key, luckAt] of Object.entries({ setup: 0, step: 2, redeal: 2 })) {
      if (key in rules) rules[key] = drawing(game, game[key], luckAt);
    }
    if (typeof game.bots === "object" && game.bots !== null) {
      const bots = Object.entries(game.bots);
      rules.bots = Object.fromEntries(
        bots.map(([name, bot]) => [name, drawing(game.bots, bot, 2)]),
      );
    }
    return rules;
  }

  const sealed = new WeakSet();
  /** @type {any} */
  let exported;
  return {
    global,
    scope,
    /** @param {any} game */
    sealGame(game) {
      if (typeof game !== "object" || game === null) throw new TypeError("sealGame takes a game");
      sealed.add(game);
      return game;
    },
    /** @param {object} namespace */
    export(namespace) {
      exported = namespace;
    },
    game() {
      if (!sealed.has(exported.default)) {
        throw new TypeError("the default export of sealed rules must be what sealGame returns");
      }
      random = sfc32("sameluck outside");
      const rules = rulesOf(exported.default);
      /** @type {Seal} */
      const seal = { rules, load, hashState, isTaken: false };
      const game = { ...rules, [SEAL]: seal };
      for (const name of Object.keys(exported)) {
        if (name === "default" || Object.hasOwn(game, name)) continue;
        Object.defineProperty(game, name, { get: () => exported[name], enumerable: true });
      }
      return game;
    },
  };
}
