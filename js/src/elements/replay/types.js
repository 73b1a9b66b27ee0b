// What the parts of <sameluck-replay> share, as types.

/** @import { Json } from "../../game/json.js" */
/** @import { Replay } from "../../game/replay.js" */
/** @import { Frame } from "../types.js" */

/**
 * A game after one step, as seat 0 saw it. `action` is the one that led there.
 * @typedef {Frame & {state?: any, action?: Json}} ReplayFrame
 */

/**
 * `isPlaying` is false during a jump, when nothing should be animated or newEvents.
 * @typedef {{isPlaying: boolean, speed: number}} Motion
 */

/**
 * Draws a frame. Playing waits for a promise that it returns.
 * @typedef {(state: any, frame: ReplayFrame & Motion) => unknown} Draw
 */

/**
 * How far a projector has come.
 * @typedef {object} Position
 * @property {number} step
 * @property {number[] | null} scores
 * @property {string} [failure] Why the replay cannot go past this step.
 * @property {ReplayFrame} [frame] For the page to draw, unless the projector shows the game itself.
 */

/**
 * Moves through one replay. The element does the pacing, the progress and the cancelling.
 * @typedef {object} Projector
 * @property {number} [stepsPerSecond] The game's own pace.
 * @property {number} [steps] The length, where no replay gives it.
 * @property {(target: number, motion: Motion) => Promise<Position>} advance Goes towards a step for
 *   a few milliseconds. To reach an earlier step, it may start again from the first.
 */

/**
 * What opens a projector. It may put a frame into `screen`, and lets go of all when `signal` aborts.
 * @typedef {{replay: Replay, rulesUrl: string, screen: HTMLElement, signal: AbortSignal}} Showing
 */

export {};
