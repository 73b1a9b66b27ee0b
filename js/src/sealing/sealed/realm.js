// A realm is one run of the rules' modules, with a global object, a clock and promises of its own.

import { chacha20 } from "../../chacha20.js";
import { fillNewerBuiltIns } from "../../polyfills/newer.js";
import { atob, btoa, TextDecoder, TextEncoder } from "../../polyfills/text.js";
import { sfc32 } from "../../rng/sfc32.js";
import { createExchange } from "./built-ins.js";
import { Clock } from "./clock.js";
import { compilerFor } from "./compiler.js";
import { createGlobals } from "./globals.js";
import { SHARED_GLOBALS } from "./names.js";
import { JobQueue } from "./promise.js";

/** @import { Unportable } from "./locale.js" */

/**
 * The bundled modules, as the build wraps them.
 * @typedef {(realm: Realm) => Promise<unknown>} Modules
 */

/**
 * What a call into the rules may do.
 * @typedef {object} Call
 * @property {(() => number) | undefined} random What `Math.random` draws from, if not the sequence for show.
 * @property {boolean} plays Whether it is a part of the run, which alone may set timers.
 */

/** @type {any} */
const host = globalThis;

const OF_A_PAGE =
  /^(window|document|navigator|location|screen|localStorage|sessionStorage|alert|fetch|XMLHttpRequest|Image|Audio|AudioContext|addEventListener|HTML\w*Element)$/;
const SEAL_PAGE = 'sealPage from "sameluck/page"';

/** @param {string} name */
function notDefined(name) {
  const advice = OF_A_PAGE.test(name)
    ? `sealed rules have no page, and a game that needs its page takes ${SEAL_PAGE}`
    : `if it is a global of a file that was written for a <script> tag, use ${SEAL_PAGE}`;
  return new ReferenceError(`${name} is not defined; ${advice}`);
}

/** @type {Unportable} */
function refuseLocale(method) {
  throw new RangeError(
    `${method} with this language or these options differs between machines: leave them out, or format the text in the page`,
  );
}

/** @param {unknown} error */
function rethrow(error) {
  throw error;
}

export class Realm {
  /** Whether anything so far has depended on the seed. */
  hasUsedSeed = false;
  /** The namespace of the rules' file. @type {any} */
  exported;
  /** @type {() => Record<string, unknown>} */
  variables = () => ({});
  /** @type {WeakSet<object>} */
  #sealedGames = new WeakSet();
  #jobs = new JobQueue();
  #clock = new Clock(() => this.#useSeed());
  #randomForShow = sfc32("sameluck outside");
  /** Undefined while the page is in control, as when it calls an export. @type {Call | undefined} */
  #call;
  #exchangeBuiltIns;

  /**
   * Runs the modules.
   * @param {Modules} modules
   * @param {string} seed
   */
  constructor(modules, seed) {
    this.seed = seed;
    const globals = createGlobals({
      random: () => (this.#call?.random ?? this.#randomForShow)(),
      clock: this.#clock,
      jobs: { add: (job) => this.#addJob(job), unhandled: this.#jobs.unhandled },
      unportable: refuseLocale,
    });
    fillNewerBuiltIns();
    this.#exchangeBuiltIns = createExchange(globals.Promise, refuseLocale);
    /** What `globalThis` is, and where `typeof` looks for a name that the modules do not declare. */
    this.global = this.#createGlobal(globals);
    /** Where any other use of such a name looks, which must throw if it is missing. */
    this.scope = new Proxy(this.global, {
      get(global, name) {
        if (name in global || typeof name === "symbol") return global[name];
        throw notDefined(name);
      },
    });

    /** @type {(() => number) | undefined} */
    let loadingChance;
    const random = () => {
      // The seed of a hidden game is a secret, which chacha20 does not give away.
      loadingChance ??= chacha20(`${this.#useSeed()}\0loading`);
      return loadingChance();
    };
    this.run({ random, plays: true }, () => modules(this));
    if (!this.exported) throw new Error("a top-level await never ends");
    if (!this.#sealedGames.has(this.exported.default)) {
      throw new TypeError("the default export of sealed rules must be what sealGame returns");
    }
  }

  /** What the modules get for `sealGame`. @param {any} game */
  sealGame = (game) => {
    if (typeof game !== "object" || game === null) throw new TypeError("sealGame takes a game");
    this.#sealedGames.add(game);
    return game;
  };

  /**
   * Runs `work` and all the promises that it settles. If it gives a promise, the result is that
   * promise's value, or undefined if it still waits.
   * @param {Call} call
   * @param {() => any} work
   */
  run(call, work) {
    const outer = this.#call;
    this.#call = call;
    this.#clock.forgetReadings();
    if (!outer) {
      // A rejection in code that the page called must not fail a step, which a server would not see.
      if (this.#jobs.unhandled.size > 0) this.#jobs.unhandled.clear();
      this.#exchangeBuiltIns();
    }
    try {
      let result = work();
      if (typeof result?.then === "function") {
        const promise = result;
        result = undefined;
        promise.then((/** @type {unknown} */ value) => {
          result = value;
        });
      }
      this.#jobs.run(rethrow);
      return result;
    } finally {
      this.#call = outer;
      if (!outer) this.#exchangeBuiltIns();
    }
  }

  /** Moves the clock on, and fires what is due. Call it within `run`. */
  tick() {
    this.#clock.advance(this.exported.default.ticksPerSecond);
    this.#clock.timers.fire(this.#runTask);
  }

  /** @param {() => void} task */
  #runTask = (task) => {
    task();
    this.#jobs.run(rethrow);
  };

  #useSeed() {
    this.hasUsedSeed = true;
    return this.seed;
  }

  /** What the page starts by calling an export is the page's own work, and no part of a step. @param {() => void} job */
  #addJob(job) {
    if (this.#call) this.#jobs.add(job);
    else Promise.resolve().then(job);
  }

  /**
   * @param {object} replaced
   * @returns {any}
   */
  #createGlobal(replaced) {
    const shared = SHARED_GLOBALS.filter((name) => name in host).map((name) => [name, host[name]]);
    /** @type {any} */
    const global = {
      ...Object.fromEntries(shared),
      ...replaced,
      TextEncoder,
      TextDecoder,
      atob,
      btoa,
      // It only inherits the page's methods, so a package that replaces one leaves the page's alone.
      console: Object.create(host.console ?? new Proxy({}, { get: () => () => {} })),
    };
    for (const [name, ours] of Object.entries(this.#clock.timers.globals())) {
      global[name] = (/** @type {any[]} */ ...values) => {
        if (!this.#call) return host[name](...values);
        if (this.#call.plays) return Reflect.apply(ours, undefined, values);
        throw new Error(`${name} works in setup and step, which alone may change the game`);
      };
    }
    return Object.assign(global, compilerFor(global), { globalThis: global, self: global, global });
  }
}
