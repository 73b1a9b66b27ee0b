export * from "./client/guest.js";
export * from "./client/outbox.js";
export * from "./client/run.js";
export * from "./client.js";
export * from "./game/define.js";
export { GameError } from "./game/error.js";
export * from "./game/ghost.js";
export { readReplay, splitReplays } from "./game/replay.js";
export * from "./game/session.js";
export * from "./game/verify.js";
export * from "./game/wasm-host.js";
export * from "./loop.js";
export * from "./rng/index.js";

/** @typedef {import("./game/error.js").Reason} Reason */
/** @typedef {import("./game/generator-spec.js").GeneratorSpec} GeneratorSpec */
/** @typedef {import("./game/json.js").Json} Json */
/** @typedef {import("./game/luck.js").Luck} Luck */
/** @typedef {import("./game/replay.js").Limits} Limits */
/**
 * @template [Action=Json]
 * @typedef {import("./game/replay.js").Replay<Action>} Replay
 */
