// JavaScript rules. Each load runs the game's modules anew, in a realm as good as new.

import { borrowChance, returnChance } from "./draws.js";
import { cpuInRequests, fail, hasFailed, OVERFLOWED, shared } from "./lines.js";
import { importModule } from "./link.js";
import { isOverBudget, spares } from "./memory.js";
import { letPromisesRun, promises } from "./promises.js";
import { Realm } from "./realm.js";

/** @import { Call, Instance, Outcome } from "./main.js" */
/** @import { Code } from "./realm.js" */

const vm = process.getBuiltinModule("node:vm");

/**
 * A new realm costs as much as a short game, and runs a long game faster, since V8 has not tuned
 * its code to the classes of earlier loads. So a realm serves again only after a game this short.
 */
const SHORT_GAME_MICROSECONDS = 30_000;

/** @type {(code: Omit<Code, "scripts"> & {scripts: Record<string, string>}) => () => Instance} */
export function compileScripts({ scripts, ...rest }) {
  const code = {
    ...rest,
    scripts: new Map(),
    realmScripts: new Map(),
    lastWasShort: false,
    changedRealms: 0,
  };
  addScripts(code, scripts);
  return () => new ScriptInstance(code);
}

/** @type {(code: Code, texts: Record<string, string>) => void} */
function addScripts({ scripts }, texts) {
  for (const [filename, text] of Object.entries(texts)) {
    if (!scripts.has(filename)) scripts.set(filename, new vm.Script(text, { filename }));
  }
}

/** @implements {Instance} */
class ScriptInstance {
  #code;
  /** @type {Realm} */
  #realm;
  /** @type {Realm["modules"]} */
  #modules = new Map();
  /** @type {Record<string, (...texts: any[]) => string | undefined>} */
  #methods = {};
  /** The worker's CPU time at the first set-up, if there has been one. */
  #cpuAtSetup = -Infinity;
  #hasSpoiledRealm = false;

  /** @param {Code} code */
  constructor(code) {
    this.#code = code;
    this.#realm = spares.get(code) ?? new Realm(code);
    spares.delete(code);
  }

  /** @param {number} consoleRoom */
  load(consoleRoom) {
    return this.#waitFor(async () => {
      const connect = await this.#realm.enter(consoleRoom);
      this.#modules = new Map(this.#realm.modules);
      this.#methods = await connect((await this.#import(this.#code.entry)).exports.default);
    });
  }

  /** @param {Call} call */
  call({ method, texts, chance }) {
    if (method === "addTool") return this.#addTool(texts[0], texts[1], JSON.parse(texts[2]));
    if (method === "setup" && this.#cpuAtSetup < 0) this.#cpuAtSetup = cpuInRequests;
    /** @type {Outcome} */
    const outcome = {};
    promises.wereUsed = false;
    promises.ranLater = false;
    if (chance) borrowChance(chance);
    try {
      outcome.value = this.#methods[method](...texts);
    } catch (thrown) {
      outcome.cause = this.#realm.describe(thrown);
    }
    if (chance && !hasFailed()) outcome.chance = returnChance();
    // Only the calls that may draw may change the state.
    const countsMemory = chance !== undefined;
    if (!promises.wereUsed) return this.#finish(outcome, countsMemory);
    return letPromisesRun().then(() => {
      if (promises.ranLater) fail(outcome.cause ?? "leftWork");
      // A promise of the engine's, as for compiling WebAssembly, could still settle in a later game.
      this.#hasSpoiledRealm = true;
      return this.#finish(outcome, countsMemory);
    });
  }

  close() {
    const wasShort = cpuInRequests - this.#cpuAtSetup < SHORT_GAME_MICROSECONDS;
    if (this.#realm.leave(wasShort && !this.#hasSpoiledRealm)) spares.set(this.#code, this.#realm);
  }

  /** @param {string} name */
  #import(name) {
    return importModule(name, this.#modules, this.#realm.runScript);
  }

  /** @type {(name: string, entry: string, scripts: Record<string, string>) => Promise<Outcome>} */
  #addTool(name, entry, scripts) {
    addScripts(this.#code, scripts);
    return this.#waitFor(async () => {
      this.#methods.addTool(name, (await this.#import(entry)).exports.default);
    });
  }

  /** @param {() => Promise<void>} loading */
  async #waitFor(loading) {
    let onIdle = () => {};
    promises.wereUsed = false;
    /** @type {Outcome} */
    const outcome = await new Promise((resolve) => {
      onIdle = () => resolve({ cause: "neverLoads" });
      process.once("beforeExit", onIdle);
      loading().then(
        () => resolve({}),
        (thrown) => resolve({ cause: this.#realm.describe(thrown) }),
      );
    });
    process.off("beforeExit", onIdle);
    if (promises.wereUsed) await letPromisesRun();
    return this.#finish(outcome, true);
  }

  /** @type {(outcome: Outcome, countsMemory: boolean) => Outcome} */
  #finish(outcome, countsMemory) {
    if (shared[OVERFLOWED] || this.#realm.guard?.limit) fail("stack");
    else if (countsMemory && !hasFailed() && isOverBudget()) fail("memory");
    this.#hasSpoiledRealm ||= hasFailed();
    return outcome;
  }
}
