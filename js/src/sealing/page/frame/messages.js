// What a page game's frame and the page around it tell each other. A stored game keeps its own frame, so
// later releases must go on understanding these.

/** @import { Replay } from "../../../game/replay.js" */

/**
 * `start` comes once, with the seed and the actions so far. If it `plays`, the player goes on from their end.
 * Otherwise the frame plays them as each `advance` asks. `shrunk` says that full screen has ended.
 * @typedef {{kind: "start", replay: Replay, plays: boolean}
 *   | {kind: "advance", target: number, isHeard: boolean}
 *   | {kind: "shrunk"}} ToFrame
 */

/**
 * `acted` has the action of each tick since the last such message. `progress` says how far resuming has come,
 * and `spoilt` says that the saved actions do not fit the game. `uncaught` is an error that the game threw
 * while it was replayed.
 * @typedef {{kind: "ready", size: number[], ticksPerSecond: number}
 *   | {kind: "progress", share: number}
 *   | {kind: "playing"}
 *   | {kind: "acted", actions: unknown[]}
 *   | {kind: "finished", scores: number[], checkpoints: [number, string][]}
 *   | {kind: "advanced", step: number, scores: number[] | null, digest: string}
 *   | {kind: "enlarge", isWanted: boolean}
 *   | {kind: "notice" | "uncaught" | "spoilt" | "failed", text: string}} FromFrame
 */

export {};
