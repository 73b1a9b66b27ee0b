// A context with the language's own globals and the sandbox's modules, in which games are loaded.
// It is to the bridge what `natives.rs` and `faults.rs` are under QuickJS.

import { beginBot, drawsOn, endBot, openStream, randomBot } from "./draws.js";
import { fail, hasFailed, OVERFLOWED, STEPS, shared, write } from "./lines.js";
import { importModule } from "./link.js";
import { isOverBudget } from "./memory.js";
import { HIDDEN_BUILT_INS, recordRealm } from "./pristine.js";
import { settledAt, unwatched } from "./promises.js";

/** @import { Script } from "node:vm" */
/** @import { Natives } from "../realm/bridge.js" */
/** @import { Module } from "./link.js" */
/** @import { Cause } from "./main.js" */

/**
 * @typedef {object} Code
 * @property {Map<string, Script>} scripts
 * @property {Map<string, {text: string, script: Script}>} realmScripts Those of `newRealm`.
 * @property {string} entry The module whose default export is the game.
 * @property {string} surroundings The module that sets up the rules' globals.
 * @property {string[]} packageModules Those of the `sameluck` package that the game imports.
 * @property {string[]} refusedGlobals Globals whose absence the rules may not catch.
 * @property {string} inexactMath
 * @property {boolean} lastWasShort
 * @property {number} changedRealms How many of the game's loads in a row have changed a built-in.
 */

const vm = process.getBuiltinModule("node:vm");
const util = process.getBuiltinModule("node:util");

const FAILED_ALLOCATION =
  /^(Invalid string length|Array buffer allocation failed|Invalid typed array length: \d|\w+ maximum size exceeded)/;

const MOST_CHANGED_REALMS = 8;

/** @returns {any} */
const newContext = () => vm.createContext(vm.constants.DONT_CONTEXTIFY);

/** The realm whose game is loaded. @type {Realm | undefined} */
let current;
process.on("unhandledRejection", (thrown, promise) => {
  current?.inspect(thrown, settledAt.get(promise) ?? 0);
});

export class Realm {
  /** The sandbox's and the package's modules, which run once. @type {Map<string, Module>} */
  modules = new Map();
  #global = newContext();
  #stopped = Object.freeze(new this.#global.Error("stopped"));
  /** Each script's function. Calling it again keeps the code that V8 has optimised. */
  #functions = new Map();
  #consoleRoom = 0;
  #code;
  /** @type {((exported: unknown) => any) | undefined} */
  #connect;
  /** @type {(() => boolean) | undefined} */
  #isPristine;

  /** @param {Code} code */
  constructor(code) {
    this.#code = code;
  }

  get guard() {
    return this.#global.__sameluck;
  }

  runScript = (/** @type {string} */ name) => {
    if (!this.#functions.has(name)) {
      this.#functions.set(name, this.#code.scripts.get(name)?.runInContext(this.#global));
    }
    return this.#functions.get(name);
  };

  /** Gives the function that takes a game's default export. @param {number} consoleRoom */
  async enter(consoleRoom) {
    current = this;
    this.#consoleRoom = consoleRoom;
    this.#connect ??= await this.#prepare();
    return this.#connect;
  }

  /**
   * Forgets the game, and says whether another may be loaded here.
   * @param {boolean} wasShort Whether the game was short, and left nothing running.
   */
  leave(wasShort) {
    current = undefined;
    const isReusable = wasShort && this.#isPristine?.();
    if (wasShort && this.#isPristine)
      this.#code.changedRealms = isReusable ? 0 : this.#code.changedRealms + 1;
    this.#code.lastWasShort = wasShort;
    this.guard?.reset();
    return isReusable;
  }

  /** @returns {Promise<(exported: unknown) => any>} */
  async #prepare() {
    const load = async (/** @type {string} */ name) =>
      (await importModule(name, this.modules, this.runScript)).exports;
    (await load("/sameluck/polyfills/newer.js")).fillNewerBuiltIns();
    const { prepare } = await load("/sandbox/realm/bridge.js");
    const connect = prepare(this.#natives(), await load(this.#code.surroundings));
    const roots = [...vm.runInContext(HIDDEN_BUILT_INS, this.#global)];
    for (const name of this.#code.packageModules) roots.push(...Object.values(await load(name)));
    // Recording takes a few milliseconds, which only a game whose realms get used again wins back.
    if (this.#code.lastWasShort && this.#code.changedRealms < MOST_CHANGED_REALMS) {
      this.#isPristine = recordRealm(this.#global, roots, this.guard);
    }
    return connect;
  }

  /** Fails the call if the rules may not catch this. @type {(thrown: unknown, steps?: number) => void} */
  inspect(thrown, steps = shared[STEPS]) {
    if (!util.types.isNativeError(thrown)) return;
    const { name, message } = thrown;
    const missing = name === "ReferenceError" && /^(.*) is not defined$/.exec(message)?.[1];
    if (message === "Maximum call stack size exceeded") {
      shared[OVERFLOWED] = 1;
      shared[STEPS] = steps;
    } else if (name === "RangeError" && FAILED_ALLOCATION.test(message)) {
      fail("memory", steps);
    } else if (missing && this.#code.refusedGlobals.includes(missing)) {
      fail({ threw: { message: `${name}: ${message}`, stack: String(thrown.stack) } }, steps);
    }
  }

  /** Why a call that threw this has failed. @type {(thrown: any) => Cause} */
  describe(thrown) {
    this.inspect(thrown);
    // PlainHost wraps what the rules throw.
    const cause = thrown?.name === "GameError" && "cause" in thrown ? thrown.cause : thrown;
    const { thrown: last, file, line } = this.guard ?? {};
    return {
      threw: {
        message: messageOf(thrown).toWellFormed(),
        stack: util.types.isNativeError(cause) ? String(cause.stack).toWellFormed() : "",
        thrownAt: file && last === cause ? [file, line] : null,
      },
    };
  }

  /** @returns {Natives} */
  #natives() {
    const stopIfFailed = () => {
      if (hasFailed()) throw this.#stopped;
    };
    /** @type {(kind: string, message: string) => never} */
    const stop = (kind, message) => {
      const details = { message: message.toWellFormed(), stack: new this.#global.Error().stack };
      fail(/** @type {Cause} */ ({ [kind]: details }));
      throw this.#stopped;
    };
    return {
      refuse: (message) => stop("threw", message),
      lack: (name) => stop("lacks", name),
      inspect: (thrown) => {
        this.inspect(thrown);
        stopIfFailed();
      },
      noteOverflow(overflow) {
        shared[OVERFLOWED] = overflow ? 1 : 0;
      },
      countMemory() {
        if (!hasFailed() && isOverBudget()) fail("memory");
        stopIfFailed();
      },
      reachStep(steps) {
        stopIfFailed();
        shared[STEPS] = steps;
      },
      print: (line) => {
        if (this.#consoleRoom > 0) write({ print: line.slice(0, this.#consoleRoom) });
        this.#consoleRoom -= line.length + 1;
        return this.#consoleRoom > 0;
      },
      newRealm: () => {
        const { realmScripts } = this.#code;
        const context = newContext();
        unwatched.add(context.Promise.prototype);
        return (text, filename) => {
          let known = realmScripts.get(filename);
          if (known?.text !== text) known = { text, script: new vm.Script(text, { filename }) };
          realmScripts.set(filename, known);
          return known.script.runInContext(context, { displayErrors: false });
        };
      },
      draws: drawsOn,
      openStream,
      randomBot,
      beginBot,
      endBot,
      inexactMath: this.#code.inexactMath,
    };
  }
}

/** @param {unknown} thrown */
function messageOf(thrown) {
  if (util.types.isNativeError(thrown)) {
    return thrown.name === "GameError" ? thrown.message : `${thrown.name}: ${thrown.message}`;
  }
  if (typeof thrown === "string") return `threw ${JSON.stringify(thrown)}`;
  return `threw ${util.inspect(thrown, { customInspect: false })}`;
}
