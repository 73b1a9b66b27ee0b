// The thread that runs the rules. It answers the requests of the README, for one host at a time.

import { hasFailed, readRequest, writeDone } from "./lines.js";
import { noteEmptyHeap } from "./memory.js";
import { compileModule } from "./module.js";
import { compileScripts } from "./script.js";

/** @import { Wire } from "./draws.js" */

/** @typedef {{method: string, texts: string[], chance?: Wire, whileRunning?: boolean}} Call */
/** @typedef {{calls: Call[]} | {open: number, consoleRoom: number} | {compile: number, forget: boolean, code: any}} Request */
/** @typedef {"stack" | "memory" | "leftWork" | "neverLoads" | {threw: object} | {lacks: object}} Cause */
/** @typedef {{value?: string, cause?: Cause, chance?: Wire}} Outcome */

/**
 * One load of a game, with fresh module state.
 * @typedef {object} Instance
 * @property {(consoleRoom: number) => Outcome | Promise<Outcome>} load
 * @property {(call: Call) => Outcome | Promise<Outcome>} call
 * @property {() => void} [close]
 */

/** @type {Map<number, () => Instance>} */
const games = new Map();
/** @type {Instance | undefined} */
let instance;

/** @param {Call[]} calls */
async function answerCalls(calls) {
  const outcomes = [];
  let hasEnded = false;
  for (const call of calls) {
    /** @type {Outcome | undefined} */
    const outcome = call.whileRunning && hasEnded ? undefined : await instance?.call(call);
    outcomes.push(outcome ?? null);
    if (outcome?.cause || hasFailed()) break;
    if (call.method === "scores") hasEnded = outcome?.value !== "null";
  }
  return outcomes;
}

/** @type {(request: Exclude<Request, {calls: Call[]}>) => Promise<Outcome>} */
async function changeGame(request) {
  instance?.close?.();
  instance = undefined;
  try {
    if ("open" in request) {
      instance = /** @type {() => Instance} */ (games.get(request.open))();
      return await instance.load(request.consoleRoom);
    }
    const { compile: id, forget, code } = request;
    if (forget) games.clear();
    games.set(id, code.module ? compileModule(code.module) : compileScripts(code));
    noteEmptyHeap();
    return {};
  } catch (error) {
    const message = `Node ${process.version} cannot load the rules: ${error}`;
    return { cause: { threw: { message, stack: "" } } };
  }
}

writeDone([{ value: process.version }]);
for (let request = readRequest(); request; request = readRequest()) {
  writeDone("calls" in request ? await answerCalls(request.calls) : [await changeGame(request)]);
}
