// The thread that runs the rules: it answers each request of `worker.rs`, for one host at a time.

import { compileScripts } from "./context.js";
import { readRequest, STEPS, shared, write } from "./lines.js";
import { isBloated } from "./memory.js";
import { compileModule } from "./module.js";

/** @import { Wire } from "./draws.js" */

/** @typedef {{method: string, texts: string[], chance: Wire | null, consoleRoom: number}} Call */
/** @typedef {"stack" | "memory" | "leftWork" | "neverLoads" | {threw: object} | {outside: object}} Cause */
/** @typedef {{value?: string, cause?: Cause, chance?: Wire}} Outcome */
/** @typedef {(call: Call) => Outcome | Promise<Outcome>} Runner */

/** Each makes a runner with fresh module state. @type {Map<number, () => Runner>} */
const games = new Map();
/** @type {Runner | undefined} */
let runner;

/** @type {(request: {game: number, forget?: boolean, code?: any}) => Outcome} */
function choose({ game, forget, code }) {
  if (runner && isBloated()) return { value: "bloated" };
  if (forget) games.clear();
  try {
    if (code) games.set(game, code.module ? compileModule(code.module) : compileScripts(code));
    runner = games.get(game)?.();
    return { value: "ready" };
  } catch (error) {
    return { cause: { threw: { message: `Node cannot load the rules: ${error}`, stack: "" } } };
  }
}

write({ done: { steps: 0 } });
for (let request = readRequest(); request; request = readRequest()) {
  const outcome = "game" in request ? choose(request) : runner?.(request);
  write({
    done: { ...(outcome instanceof Promise ? await outcome : outcome), steps: shared[STEPS] },
  });
}
