// One interface for plain and WebAssembly rules, as types. It mirrors the Rust trait `Host`.

/** @import { Chance } from "./chance.js" */
/** @import { Board, OptionSpecs } from "./define.js" */
/** @import { GeneratorSpec } from "./generator-spec.js" */
/** @import { Json, JsonObject } from "./json.js" */

/**
 * What a game says about itself.
 * @typedef {{id: string, version: number, options: OptionSpecs, hidden: boolean, ranking: "highest" | "lowest", bots: string[],
 *   sealed?: boolean, tiebreak?: boolean, points?: boolean, mergeKey?: boolean, opponents?: string, playsAllSeats?: boolean, publicRules?: boolean, ticksPerSecond?: number, boards?: Record<string, Board>}} GameInfo
 */

/** @typedef {{seats: number, generator: GeneratorSpec, stake: number | null}} Conditions */

/**
 * A list that collects what the rules emit, or null if nobody listens.
 * @typedef {{event: Json, seat: number | null}[] | null} Events
 */

/**
 * Runs a game's rules, and holds one state. Actions and options come canonical and frozen. A fault
 * is a GameError with no step.
 * @typedef {object} Host
 * @property {GameInfo} info
 * @property {(options: JsonObject) => Conditions} conditions
 * @property {(date: string) => JsonObject} daily
 * @property {(options: JsonObject, chance: Chance, events: Events) => void} setup
 * @property {() => any} liveState The state itself where there is one, and otherwise a copy.
 * @property {() => string} state
 * @property {() => string} fingerprint The JSON text that a checkpoint hashes.
 * @property {() => string | undefined} loss Why `load` would not bring the state back, if so.
 * @property {() => unknown} copy What `paste` brings back, or undefined if no copy would be whole.
 * @property {(copy: any) => void} paste
 * @property {(stateJson: string) => void} load
 * @property {(seat: number) => Json} view
 * @property {() => number} turn
 * @property {() => number[] | null} scores
 * @property {() => Json[]} actions
 * @property {(action: Json) => boolean} allows
 * @property {(action: Json) => string | undefined} [misreading] Why an illegal action is at fault in its form, if it is.
 * @property {(action: Json, chance: Chance, events: Events) => void} step
 * @property {(actions: readonly Json[], repeats: readonly number[], chance: Chance, progress: {steps: number}) => void} play
 *   Plays a running game until the actions run out, the game ends or one is illegal.
 * @property {(name: string, chance: Chance) => Json} bot
 */

export {};
