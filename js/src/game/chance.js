import { cyrb128 } from "../rng/hash.js";
import { createGenerator, createStream, restoreGenerator } from "../rng/registry.js";
import { GameError } from "./error.js";
import { brief, canonical, isPlainObject } from "./json.js";

/** @import { Generator, GeneratorState } from "../rng/draws.js" */
/** @import { GeneratorSpec } from "./generator-spec.js" */
/** @import { Draws } from "./luck.js" */

/** @typedef {{main: GeneratorState, streams: Record<string, GeneratorState>}} Positions */

/**
 * The cyrb128, in hex, of the canonical JSON of the generators and the state.
 * @param {Positions} generators
 * @param {string} stateJson
 */
export const digestOf = (generators, stateJson) =>
  cyrb128(canonical({ generators, state: JSON.parse(stateJson) }))
    .map((word) => word.toString(16).padStart(8, "0"))
    .join("");

/** Owns a game's generators: the main one, and the named streams that the rules have opened. */
export class Chance {
  #recipe;
  #main;
  /** @type {Map<string, Generator>} */
  #streams = new Map();

  /**
   * @param {string} seed
   * @param {GeneratorSpec} generator
   */
  constructor(seed, generator) {
    this.seed = seed;
    this.generator = generator;
    this.#recipe = typeof generator === "string" ? { name: generator } : generator;
    this.#main = createGenerator(this.#recipe, seed);
    this.draws = this.#drawsOn(() => this.#main);
  }

  /**
   * A bot's own luck for one step. It needs no saving, and never touches the game's.
   * @param {string} seed
   * @param {number} step
   */
  static forBot(seed, step) {
    return new Chance(`${seed}\0bot\0${step}`, "sfc32");
  }

  /** @returns {Positions} */
  positions() {
    const streams = Array.from(this.#streams, ([name, generator]) => [name, generator.state()]);
    return { main: this.#main.state(), streams: Object.fromEntries(streams) };
  }

  /** @param {Positions} positions */
  restore(positions) {
    /** @param {GeneratorState} position */
    const restored = (position) => {
      if (position?.generator === this.#recipe.name) return restoreGenerator(position);
      throw new RangeError(`expected ${this.#recipe.name}, not ${brief(position)}`);
    };
    try {
      if (!isPlainObject(positions?.streams)) throw new RangeError("expected {main, streams}");
      this.#main = restored(positions.main);
      this.#streams = new Map(Object.entries(positions.streams).map(([k, v]) => [k, restored(v)]));
    } catch (cause) {
      const message = `the generators are damaged: ${/** @type {Error} */ (cause).message}`;
      throw new GameError("malformed", message, { cause });
    }
  }

  /**
   * The checkpoint's digest of these generators and the state.
   * @param {string} stateJson
   * @param {Positions} generators
   */
  digest(stateJson, generators = this.positions()) {
    try {
      return digestOf(generators, stateJson);
    } catch (cause) {
      throw new GameError("rules-failed", `the state is not JSON: ${cause}`, { cause });
    }
  }

  /** @param {string} name */
  #stream(name) {
    let stream = this.#streams.get(name);
    if (!stream) {
      canonical(name);
      const { streams: salts = {}, ...recipe } = this.#recipe;
      stream = Object.hasOwn(salts, name)
        ? createGenerator({ ...recipe, salt: salts[name] }, this.seed)
        : createStream(recipe.name, this.seed, name);
      this.#streams.set(name, stream);
    }
    return stream;
  }

  /**
   * @param {() => Generator} generator Looked up at each draw, since `restore` replaces it.
   * @returns {Draws}
   */
  #drawsOn(generator) {
    return {
      int: (_, low, high) => generator().int(low, high),
      float: (_, low, high) => generator().float(low, high),
      belowUnbiased: (n) => generator().belowUnbiased(n),
      chance: (probability) => generator().chance(probability),
      ratio: (times, outOf) => generator().ratio(times, outOf),
      weighted: (weights) => generator().weighted(weights),
      seed: () => this.seed,
      stream: (name) => {
        this.#stream(name);
        return this.#drawsOn(() => this.#stream(name));
      },
    };
  }
}
