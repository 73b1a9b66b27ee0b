/** @typedef {import("./arduino.js").Arduino} Arduino */
/** @typedef {import("./draws.js").Draws} Draws */
/** @typedef {import("./draws.js").Generator} Generator */
/** @typedef {import("./draws.js").GeneratorState} GeneratorState */
/** @typedef {import("./loot.js").LootTable} LootTable */
/** @typedef {import("./mulberry32.js").Mulberry32} Mulberry32 */
/** @typedef {import("./registry.js").Recipe} Recipe */

export { arduino } from "./arduino.js";
export { cyrb128, cyrb128Old, fnv1a } from "./hash.js";
export { loot, lootTable } from "./loot.js";
export { mulberry32 } from "./mulberry32.js";
export { probingDeal } from "./probing.js";
export { createGenerator, createStream, restoreGenerator } from "./registry.js";
export {
  absoluteSeed,
  daySeed,
  freshSeed,
  seedWord,
  seriesSeed,
  stream,
  wrappedSeed,
} from "./seeds.js";
export { sfc32, sfc32CounterFirst } from "./sfc32.js";
export { exponential, normal } from "./variates.js";
export { weightedFloat } from "./weights.js";
export { wideInt } from "./wide.js";
