// JavaScript rules, in a new context that has only the language's own globals. This is to the bridge
// what `natives.rs` and `faults.rs` are under QuickJS.

import { borrowChance, drawsOn, openStream, randomBot, returnChance } from "./draws.js";
import { OVERFLOWED, STEPS, shared, write } from "./lines.js";
import { createLinker } from "./link.js";
import { isOverBudget, memoryBytes, startCounting } from "./memory.js";

/** @import { Call, Cause, Outcome, Runner } from "./worker.js" */

/** @typedef {{scripts: Record<string, string>, entry: string, isSealed: boolean, outsideWorld: string[], inexactMath: string}} Code */

const vm = process.getBuiltinModule("node:vm");
const { isNativeError } = process.getBuiltinModule("node:util").types;

const FAILED_ALLOCATION =
  /^(Invalid string length|Array buffer allocation failed|\w+ maximum size exceeded)/;
/** Asking for the heap's size costs as much as a small step. */
const CALLS_BETWEEN_COUNTS = 256;

/** What the promises of the rules have done in this call. */
const promises = { wereUsed: false, ranLater: false, settledAt: new WeakMap() };
/** @type {(thrown: unknown, steps: number) => void} */
let onRejection = () => {};

const SPARE_CALLS = 1000;
/** @type {(calls: number) => number} */
const descend = (calls) => (calls === 0 ? 0 : descend(calls - 1) + 1);

/** @type {(note: (promise: object) => void) => (promise: object) => void} */
const ofRules = (note) => (promise) => promise instanceof Promise || note(promise);
process.getBuiltinModule("node:v8").promiseHooks.createHook({
  init: ofRules(() => {
    promises.wereUsed = true;
    // At the stack's very end Node cannot report a rejection, so this looks for it a little earlier.
    try {
      descend(SPARE_CALLS);
    } catch {
      shared[OVERFLOWED] = 1;
    }
  }),
  before: ofRules(() => (promises.ranLater = true)),
  settled: ofRules((promise) => {
    promises.wereUsed = true;
    promises.settledAt.set(promise, shared[STEPS]);
  }),
});
process.on("unhandledRejection", (thrown, promise) =>
  onRejection(thrown, promises.settledAt.get(promise) ?? 0),
);

const letPromisesRun = () => new Promise(setImmediate);

/**
 * @param {Code} code
 * @returns {() => Runner}
 */
export function compileScripts({ scripts, ...code }) {
  const entries = Object.entries(scripts);
  const compiled = new Map(
    entries.map(([filename, text]) => [filename, new vm.Script(text, { filename })]),
  );
  return () => open(compiled, code);
}

/**
 * @param {Map<string, import("node:vm").Script>} scripts
 * @param {Omit<Code, "scripts">} code
 * @returns {Runner}
 */
function open(scripts, { entry, isSealed, outsideWorld, inexactMath }) {
  startCounting();
  /** @type {any} */
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const stopped = new context.Error("stopped");
  let [isDoomed, consoleRoom, calls] = [false, 0, 0];
  /** @type {Record<string, (...texts: string[]) => string | undefined>} */
  let methods;

  /** @type {(cause: Cause, steps?: number) => void} */
  const doom = (cause, steps = shared[STEPS]) => {
    if (!isDoomed) write({ doomed: { cause: shared[OVERFLOWED] ? "stack" : cause, steps } });
    isDoomed = true;
  };
  const stopIfDoomed = () => {
    if (isDoomed || shared[OVERFLOWED]) throw stopped;
  };
  /** Dooms the call if the rules may not catch this. @type {(thrown: unknown, steps?: number) => void} */
  const inspect = (thrown, steps) => {
    if (!isNativeError(thrown)) return;
    const { name, message, stack = "" } = thrown;
    const missing = name === "ReferenceError" && /^(.*) is not defined$/.exec(message)?.[1];
    if (message === "Maximum call stack size exceeded") {
      shared[OVERFLOWED] = 1;
      shared[STEPS] = steps ?? shared[STEPS];
    } else if (name === "RangeError" && FAILED_ALLOCATION.test(message)) doom("memory", steps);
    else if (missing && outsideWorld.includes(missing))
      doom({ outside: { name: missing, stack } }, steps);
  };
  onRejection = inspect;

  const natives = {
    /** @param {string} message */
    refuse(message) {
      if (!isDoomed)
        doom({ threw: { message: message.toWellFormed(), stack: new context.Error().stack } });
      throw stopped;
    },
    /** @param {unknown} thrown */
    inspect(thrown) {
      inspect(thrown);
      stopIfDoomed();
    },
    /** @param {unknown} overflow */
    noteOverflow(overflow) {
      shared[OVERFLOWED] = overflow ? 1 : 0;
    },
    exhaust() {
      doom("memory");
      throw stopped;
    },
    /** @param {number} steps */
    reachStep(steps) {
      stopIfDoomed();
      shared[STEPS] = steps;
    },
    /** @param {string} line */
    print(line) {
      if (consoleRoom > 0) write({ print: line.slice(0, consoleRoom) });
      consoleRoom -= line.length + 1;
      return consoleRoom > 0;
    },
    draws: drawsOn,
    openStream,
    randomBot,
    inexactMath,
    isSealed,
    memoryBytes,
  };

  async function loadModules() {
    const importModule = createLinker((name) => scripts.get(name)?.runInContext(context));
    await importModule("/sandbox/newer.js");
    const connect = (await importModule("/sandbox/bridge.js")).exports.prepare(natives);
    methods = await connect((await importModule(entry)).exports.default);
  }

  /** @type {(thrown: any) => Cause} */
  function describe(thrown) {
    inspect(thrown);
    // PlainHost wraps what the rules throw.
    const cause = thrown?.name === "GameError" && "cause" in thrown ? thrown.cause : thrown;
    const { thrown: last, file, line } = context.__sameluck ?? {};
    const message = isNativeError(thrown)
      ? `${thrown.name === "GameError" ? "" : `${thrown.name}: `}${thrown.message}`
      : `threw ${typeof thrown === "string" ? JSON.stringify(thrown) : process.getBuiltinModule("node:util").inspect(thrown, { customInspect: false })}`;
    const stack = isNativeError(cause) ? String(cause.stack).toWellFormed() : "";
    return {
      threw: {
        message: message.toWellFormed(),
        stack,
        thrownAt: file && last === cause ? [file, line] : null,
      },
    };
  }

  /** @returns {Promise<Outcome>} */
  async function load() {
    let onIdle = () => {};
    /** @type {Outcome} */
    const outcome = await new Promise((resolve) => {
      onIdle = () => resolve({ cause: "neverLoads" });
      process.once("beforeExit", onIdle);
      loadModules().then(
        () => resolve({}),
        (thrown) => resolve({ cause: describe(thrown) }),
      );
    });
    process.off("beforeExit", onIdle);
    await letPromisesRun();
    return finish(outcome, true);
  }

  /** @type {(outcome: Outcome, countsMemory: boolean) => Outcome} */
  function finish(outcome, countsMemory) {
    if (shared[OVERFLOWED] || context.__sameluck?.limit) doom("stack");
    else if (countsMemory && isOverBudget()) doom("memory");
    return outcome;
  }

  return (/** @type {Call} */ call) => {
    const { method, texts, chance } = call;
    consoleRoom = call.consoleRoom;
    if (!methods) return load();
    /** @type {Outcome} */
    const outcome = {};
    promises.wereUsed = promises.ranLater = false;
    if (chance) borrowChance(chance);
    try {
      outcome.value = methods[method](...texts);
    } catch (thrown) {
      outcome.cause = describe(thrown);
    }
    if (chance && !isDoomed) outcome.chance = returnChance();
    const countsMemory = method === "play" || ++calls % CALLS_BETWEEN_COUNTS === 0;
    if (!promises.wereUsed) return finish(outcome, countsMemory);
    return letPromisesRun().then(() => {
      if (promises.ranLater) doom(outcome.cause ?? "leftWork");
      return finish(outcome, countsMemory);
    });
  };
}
