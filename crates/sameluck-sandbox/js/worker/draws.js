// The caller's generators during a call, with the log and the tape of Rust's `host/draws.rs`.

import "/sameluck/alea.js";
import "/sameluck/chacha20.js";
import "/sameluck/java.js";
import "/sameluck/python.js";
import "/sameluck/seedrandom.js";
import { Chance } from "/sameluck/game/chance.js";
import { cyrb128 } from "/sameluck/rng/hash.js";

/** @import { Positions } from "/sameluck/game/chance.js" */
/** @import { GeneratorSpec } from "/sameluck/game/generator-spec.js" */
/** @import { Draws } from "/sameluck/game/luck.js" */

/** @typedef {{tape: number[], log: object[]}} Watch */
/** @typedef {{seed: string, generator: GeneratorSpec, positions: Positions, watch: Watch | null}} Wire */

const MAX_LOGGED_DRAWS = 100_000;

/** @type {Chance} */
let chance;
/** @type {Watch | null} */
let watch = null;
/** The generators as they were last given back, which is how they mostly come again. */
let returned = "";
/** @type {Map<string, Draws>} */
const streams = new Map();

/** @param {Wire} wire */
export function borrowChance(wire) {
  endBot();
  watch = wire.watch;
  if (JSON.stringify([wire.seed, wire.generator, wire.positions]) !== returned) {
    chance = new Chance(wire.seed, wire.generator);
    chance.restore(wire.positions);
  }
  returned = "";
}

/** @returns {Wire} */
export function returnChance() {
  endBot();
  const { seed, generator } = chance;
  const positions = chance.positions();
  returned = JSON.stringify([seed, generator, positions]);
  return { seed, generator, positions, watch };
}

/** The game's generators while a bot has its own. @type {[Chance, Watch | null] | undefined} */
let setAside;

/** @type {(seed: string, step: number) => void} */
export function beginBot(seed, step) {
  setAside = [chance, watch];
  chance = Chance.forBot(seed, step);
  watch = null;
  streams.clear();
}

export function endBot() {
  if (setAside) [chance, watch] = setAside;
  setAside = undefined;
  streams.clear();
}

/** @param {string} name */
export function openStream(name) {
  if (!streams.has(name)) streams.set(name, chance.draws.stream(name));
}

/**
 * @param {string} [stream]
 * @returns {Omit<Draws, "stream">}
 */
export function drawsOn(stream) {
  /** @type {() => Draws} */
  const draws = () => {
    if (stream === undefined) return chance.draws;
    openStream(stream);
    return /** @type {Draws} */ (streams.get(stream));
  };
  /** Logs a draw whose result is `base` plus its outcome, and lets the tape replace the outcome. */
  const logged = (/** @type {string} */ kind, outcome = 0, base = 0, odds = {}, count = 1) => {
    const { tape, log } = /** @type {Watch} */ (watch);
    if (log.length >= MAX_LOGGED_DRAWS) return outcome;
    const taken = tape[log.length] < count ? tape[log.length] : outcome;
    log.push({ stream: stream ?? null, kind, odds, outcome: taken, result: base + taken });
    return taken;
  };
  return {
    int(kind, low, high) {
      const drawn = draws().int(kind, low, high);
      if (!watch) return drawn;
      const count = high - low + 1;
      if (count > 2 ** 32) return drawn + logged(kind, 0, drawn, "Continuous");
      return low + logged(kind, drawn - low, low, { Uniform: count }, count);
    },
    float(kind, low, high) {
      const drawn = draws().float(kind, low, high);
      if (watch) logged(kind, 0, drawn, "Continuous");
      return drawn;
    },
    belowUnbiased(n) {
      const drawn = draws().belowUnbiased(n);
      return watch ? logged("belowUnbiased", drawn, 0, { Uniform: n }, n) : drawn;
    },
    chance(probability) {
      const hit = draws().chance(probability);
      if (!watch) return hit;
      return logged("chance", +hit, 0, { Chance: Math.min(Math.max(probability, 0), 1) }, 2) === 1;
    },
    ratio(times, outOf) {
      const hit = draws().ratio(times, outOf);
      const hits = Math.min(Math.max(times, 0), outOf);
      return watch ? logged("ratio", +hit, 0, { Weighted: [outOf - hits, hits] }, 2) === 1 : hit;
    },
    weighted(weights) {
      const index = draws().weighted(weights);
      return watch ? logged("weighted", index, 0, { Weighted: weights }, weights.length) : index;
    },
    seed() {
      if (watch) logged("seed", 0, 0, "Continuous");
      return chance.seed;
    },
  };
}

/**
 * What the bot `random` picks: by the first word of the sfc32 that `Chance.forBot` would make.
 * @type {(seed: string, firstStep: number) => (played: number, count: number) => number}
 */
export const randomBot = (seed, firstStep) => (played, count) => {
  const [a, b, , d] = cyrb128(`${seed}\0bot\0${firstStep + played}`);
  return Math.floor((((a + b + d) >>> 0) / 2 ** 32) * count);
};
