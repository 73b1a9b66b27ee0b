// Runs a Rust game that `export_game!` has made into a module. See docs/reference/webassembly.md.

import { GameError } from "./error.js";
import { canonical } from "./json.js";
import { copyMemory, emptyCopy, pasteMemory } from "./wasm-memory.js";

/** @import { Chance } from "./chance.js" */
/** @import { Events, GameInfo, Host } from "./host.js" */
/** @import { Json, JsonObject } from "./json.js" */
/** @import { MemoryCopy } from "./wasm-memory.js" */

const ABI = 1;
const DOWNLOAD_MILLISECONDS = 60_000;

/**
 * A game whose rules are WebAssembly. It goes wherever a plain game does.
 * @typedef {{id: string, version: number, openHost: () => Host}} WasmGame
 */

/**
 * Loads a module from its bytes, or within a minute from its URL, which in Node may be a `file:` one.
 * @param {string | URL | BufferSource} source
 * @returns {Promise<WasmGame>}
 */
export async function loadWasmGame(source) {
  const isUrl = typeof source === "string" || source instanceof URL;
  const module = await WebAssembly.compile(isUrl ? await download(source) : source);
  const { id, version } = new WasmHost(module).info;
  return { id, version, openHost: () => new WasmHost(module) };
}

/** @param {string | URL} url */
async function download(url) {
  // Node's `fetch` knows no files. An import of its module would trouble bundlers.
  const files = /** @type {any} */ (globalThis).process?.getBuiltinModule?.("node:fs/promises");
  if (files && `${url}`.startsWith("file:")) return files.readFile(new URL(url));
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MILLISECONDS) });
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** @implements {Host} */
class WasmHost {
  /** @type {any} */
  #exports;
  #module;
  /** The last one that was made or pasted. @type {MemoryCopy | undefined} */
  #latestCopy;
  #hasTrapped = false;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
    if (WebAssembly.Module.imports(module).length === 0) {
      this.#exports = new WebAssembly.Instance(module).exports;
    }
    const abi = this.#exports?.sameluck_abi?.();
    if (abi === undefined) throw new TypeError("this module was not made by export_game!");
    if (abi !== ABI) throw new TypeError(`this module has ABI ${abi}; update the sameluck package`);
    /** @type {GameInfo} */
    this.info = this.#call({ call: "info" });
  }

  /** @param {JsonObject} options */
  conditions(options) {
    return this.#call({ call: "table", options });
  }

  /** @param {string} text */
  daily(text) {
    return this.#call({ call: "daily", text });
  }

  /** @type {Host["setup"]} */
  setup(options, chance, events) {
    this.#call({ call: "setup", options }, chance, events);
  }

  liveState() {
    return JSON.parse(this.state());
  }

  state() {
    return this.#call({ call: "state" });
  }

  /** @param {string} text */
  load(text) {
    this.#call({ call: "load", text });
  }

  fingerprint() {
    return this.state();
  }

  loss() {
    if (this.info.sealed) return "the game has a fingerprint";
    // A module of release 0.1.0 answers with its state.
    const answer = this.#call({ call: "state", text: "unsaved" });
    const lost = Array.isArray(answer) ? answer[0] : undefined;
    return lost && `${lost.path} is ${lost.value ?? lost.number}`;
  }

  /** The state's JSON would lack its skipped fields, so this is a copy of the whole memory. */
  copy() {
    this.#latestCopy ??= emptyCopy(new WebAssembly.Instance(this.#module).exports);
    this.#latestCopy = copyMemory(this.#exports.memory, this.#latestCopy);
    return this.#latestCopy;
  }

  /** @param {MemoryCopy} copy */
  paste(copy) {
    // A memory cannot shrink, and a trap leaves the stack pointer wherever it was.
    if (this.#hasTrapped || this.#exports.memory.buffer.byteLength > copy.bytes) {
      this.#exports = new WebAssembly.Instance(this.#module).exports;
      this.#hasTrapped = false;
    }
    pasteMemory(this.#exports.memory, copy);
    this.#latestCopy = copy;
  }

  /** @param {number} seat */
  view(seat) {
    return this.#call({ call: "view", seat });
  }

  turn() {
    return this.#call({ call: "turn" });
  }

  scores() {
    return this.#call({ call: "scores" });
  }

  actions() {
    return this.#call({ call: "actions" });
  }

  /** @param {Json} action */
  allows(action) {
    return this.#call({ call: "allows", text: canonical(action) });
  }

  /** @param {Json} action */
  misreading(action) {
    try {
      return this.#call({ call: "misreading", text: canonical(action) }) ?? undefined;
    } catch {
      // This call is optional in a module.
      return undefined;
    }
  }

  /** @type {Host["step"]} */
  step(action, chance, events) {
    this.#call({ call: "step", text: canonical(action) }, chance, events);
  }

  /** @type {Host["play"]} */
  play(table, repeats, chance, progress) {
    const runs = repeats.map((count, index) => [index, count]);
    try {
      this.#call({ call: "play", actions: { table, runs } }, chance);
    } finally {
      progress.steps += this.#exports.sameluck_steps() >>> 0;
    }
  }

  /** @type {Host["bot"]} */
  bot(text, chance) {
    return this.#call({ call: "bot", text }, chance);
  }

  /**
   * @param {object} request
   * @param {Chance} [chance]
   * @param {Events} [events]
   * @returns {any}
   */
  #call(request, chance, events = null) {
    const wire = chance && {
      seed: chance.seed,
      generator: chance.generator,
      positions: chance.positions(),
    };
    const bytes = new TextEncoder().encode(
      JSON.stringify({ ...request, chance: wire, events: events && [] }),
    );
    const module = this.#exports;
    let cause;
    try {
      const address = module.sameluck_request(bytes.length) >>> 0;
      new Uint8Array(module.memory.buffer, address, bytes.length).set(bytes);
      module.sameluck_call();
    } catch (trap) {
      cause = trap;
      this.#hasTrapped = true;
    }
    const reply = this.#reply();
    if (typeof reply?.error === "string")
      throw new GameError("rules-failed", reply.error, { cause });
    // A panic leaves a message, so a trap without one means that the stack or the memory ran out.
    if (cause) throw new GameError("over-limit", "the rules ran out of stack or memory", { cause });
    chance?.restore(reply.chance.positions);
    events?.push(...reply.events);
    return reply.value;
  }

  #reply() {
    const module = this.#exports;
    try {
      const address = module.sameluck_reply() >>> 0;
      const length = module.sameluck_reply_length() >>> 0;
      return JSON.parse(
        new TextDecoder().decode(new Uint8Array(module.memory.buffer, address, length)),
      );
    } catch {
      return undefined;
    }
  }
}
