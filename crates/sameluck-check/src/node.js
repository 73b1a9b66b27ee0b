// Plays games for `node.rs`, which sends a JSON line for each and gets one back. A line with `need`
// asks for a module's code, so that nothing has to be written to disk.

import { posix } from "node:path";
import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";
import { runInThisContext, SourceTextModule } from "node:vm";

const TIMEOUT_MILLISECONDS = 60_000;

const { parse, stringify } = JSON;
const lines = createInterface({ input: stdin })[Symbol.asyncIterator]();

/** @param {unknown} message */
async function exchange(message) {
  stdout.write(`${stringify(message)}\n`);
  const { value } = await lines.next();
  return value === undefined ? undefined : parse(value);
}

/** @type {Map<string, Promise<SourceTextModule>>} */
const modules = new Map();

/** @param {string} path */
function compile(path) {
  const module =
    modules.get(path) ??
    exchange({ need: path }).then((code) => {
      if (typeof code !== "string") throw new Error(`there is no module ${path}`);
      return new SourceTextModule(code, { identifier: path });
    });
  modules.set(path, module);
  return module;
}

/** @param {string} path @returns {Promise<any>} */
async function load(path) {
  const module = await compile(path);
  if (module.status === "unlinked") {
    await module.link((name, { identifier }) =>
      compile(posix.resolve(posix.dirname(identifier), name)),
    );
  }
  await module.evaluate({ timeout: TIMEOUT_MILLISECONDS });
  return module.namespace;
}

/** @typedef {{stream: string | null, kind: string, result: number}} Drawn */

/**
 * Draws that note each result in `log()`.
 * @param {any} draws
 * @param {() => Drawn[]} log
 * @param {string | null} stream
 * @returns {object}
 */
function logging(draws, log, stream = null) {
  /** @type {(method: string) => (...parts: any[]) => unknown} */
  const logged =
    (method) =>
    (...parts) => {
      const result = draws[method](...parts);
      const kind = typeof parts[0] === "string" ? parts[0] : method;
      if (log().length < 100_000) log().push({ stream, kind, result: Number(result) });
      return result;
    };
  const methods = ["int", "float", "belowUnbiased", "chance", "ratio", "weighted"];
  return {
    ...Object.fromEntries(methods.map((method) => [method, logged(method)])),
    stream: (/** @type {string} */ name) => logging(draws.stream(name), log, name),
  };
}

/**
 * Draws that give the results of the first play. They stand in for chacha20, whose cipher is a
 * package that may not be installed.
 * @param {number[]} results
 */
function repeating(results) {
  let index = 0;
  const next = () => {
    if (index < results.length) return results[index++];
    throw new RangeError("the first play made no further draw");
  };
  const flag = () => next() === 1;
  const numbers = { int: next, float: next, belowUnbiased: next, weighted: next };
  const draws = { ...numbers, chance: flag, ratio: flag, stream: () => draws };
  return draws;
}

/** @type {(host: any, seats: number) => object} */
function answersOf(host, seats) {
  const scores = host.scores();
  const [turn, actions] = scores ? [null, []] : [host.turn(), host.actions()];
  const views = Array.from({ length: seats }, (_, seat) => host.view(seat));
  return { scores, turn, actions, views };
}

/** Gives what `trace.rs` calls a Trace. @param {any} parts @param {any} request */
function follow({ host, Chance, frozenCopy }, request) {
  /** @type {any[]} */
  const frames = [];
  /** @type {Drawn[]} */
  let draws = [];
  let frame = 0;
  try {
    const { seed, generator, seats, results, asked } = request;
    const source = results ? repeating(results) : new Chance(seed, generator).draws;
    const chance = { draws: logging(source, () => draws) };
    for (; frame <= request.actions.length; frame++) {
      /** @type {unknown[]} */
      const events = [];
      draws = [];
      if (frame === 0) host.setup(frozenCopy(request.options), chance, events);
      else host.step(frozenCopy(request.actions[frame - 1]), chance, events);
      frames.push({ state: host.state(), draws, events });
      if (asked[frame]) frames[frame].answers = answersOf(host, seats);
    }
    return { frames };
  } catch (error) {
    return {
      frames,
      failure: { frame, message: String(/** @type {Error} */ (error).message), draws },
    };
  }
}

async function serve() {
  // The sandbox has already printed what the rules log, and standard output is taken.
  /** @type {any} */
  const global = globalThis;
  global.console = new Proxy({}, { get: () => () => {} });
  global.self = global;
  const { PlainHost } = await load("/sameluck/game/plain-host.js");
  const { Chance } = await load("/sameluck/game/chance.js");
  const { frozenCopy } = await load("/sameluck/game/json.js");
  const parts = { host: new PlainHost((await load("/rules.js")).default), Chance, frozenCopy };
  let request = await exchange({ done: { frames: [] } });
  while (request) {
    global.__sameluckFollow = () => follow(parts, request);
    const done = runInThisContext("__sameluckFollow()", { timeout: TIMEOUT_MILLISECONDS });
    request = await exchange({ done });
  }
}

await serve().catch((error) => exchange({ error: String(error) }));
