// The shape of a game, as types.

/** @import { Json } from "./json.js" */
/** @import { Luck } from "./luck.js" */
/** @import { GeneratorSpec } from "./generator-spec.js" */

/**
 * One of `choices`, a number from `min` to `max`, or text of up to `maxLength` characters. A range
 * takes fractions only if it is written with one.
 * @typedef {{default: Json, choices: readonly Json[]} | {default: number, min: number, max: number}
 *   | {default: string, maxLength: number}} OptionSpec
 */

/** @typedef {Record<string, OptionSpec>} OptionSpecs */

/**
 * @template {OptionSpecs} Specs
 * @typedef {{readonly [Name in keyof Specs]:
 *   Specs[Name] extends {choices: readonly (infer Choice)[]} ? Choice
 *   : Specs[Name] extends {min: number} ? number
 *   : Specs[Name] extends {maxLength: number} ? string : number}} OptionValues
 */

/**
 * Reports what happened to one seat or, without `seat`, to all. Events are no part of the state.
 * @template [Event=any]
 * @typedef {(event: Event, seat?: number) => void} Emit
 */

/**
 * A leaderboard.
 * @typedef {object} Board
 * @property {"day" | "week" | "month" | "forever"} period How often it starts afresh.
 * @property {boolean} [local] A day turns at each player's own midnight.
 * @property {string | number} [seed] Without it, the seed comes from the period's name.
 * @property {Record<string, Json>} [options]
 * @property {boolean} [issued] The server issues a fresh seed for each run.
 * @property {"after-close" | "public"} [replays] When others may fetch a run.
 */

/**
 * The rules of a game: a pure function, whose only chance is `luck`.
 * @template [State=any]
 * @template [Action=any]
 * @template {OptionSpecs} [Specs=any]
 * @template [View=State]
 * @template [Event=any]
 * @typedef {object} Game
 * @property {string} id The name in replays and routes.
 * @property {number} version Raise it whenever a replay could end differently.
 * @property {Specs} [options]
 * @property {(luck: Luck, options: OptionValues<Specs>, emit: Emit<Event>) => State} setup The first
 *   state: a plain object of JSON data or, in a sealed game, any object.
 * @property {(state: State) => readonly Action[]} actions The legal actions; with `allows`, a sample.
 * @property {(state: State, action: Action, luck: Luck, emit: Emit<Event>) => NoInfer<State> | void} step
 *   Changes `state` and returns nothing, or returns the next state.
 * @property {(state: State) => readonly number[] | null} scores `null` while the game runs, then a
 *   whole number for each seat.
 * @property {(state: State, action: Action) => boolean} [allows] Legality, where listing is too slow.
 * @property {(value: any) => boolean} [isAction] Whether `allows` may be asked about this
 *   value. Without it, the value must have the JSON types of a listed action.
 * @property {(state: State) => unknown} [fingerprint] JSON data that a sealed game's
 *   checkpoints and checks compare, in place of all that the state reaches.
 * @property {number | ((options: OptionValues<Specs>) => number)} [seats] How many play.
 * @property {(state: State) => number} [turn] Whose action is next, from 0.
 * @property {(state: State, seat: number) => View} [view] What that seat may see.
 * @property {boolean} [hidden] The seed would give away secrets.
 * @property {(state: State, seat: number, luck: Luck) => NoInfer<State> | void} [redeal] Draws again
 *   all that `seat` has not seen.
 * @property {Record<string, (view: View, actions: readonly Action[], luck: Luck, memory: any) => NoInfer<Action>>} [bots]
 * @property {GeneratorSpec | ((options: OptionValues<Specs>) => GeneratorSpec)} [generator]
 * @property {"highest" | "lowest"} [ranking] Which score wins.
 * @property {(options: OptionValues<Specs>) => number} [stake] The credits bet.
 * @property {(date: string) => Partial<OptionValues<Specs>>} [daily] That day's options.
 * @property {(state: State) => number} [tiebreak] A whole number that orders equal scores
 *   on a board; lower wins.
 * @property {(state: State) => readonly number[]} [points] Each seat's score so far. At the
 *   end it equals `scores`.
 * @property {(state: State) => unknown} [mergeKey] JSON by which exact odds merge states. Equal
 *   keys promise the same actions, and the same future apart from the `points` already won.
 * @property {boolean} [publicRules] A server gives out the code of this `hidden` game.
 * @property {string | false} [opponents] The bot whose moves every seat but the first must make in
 *   a ranked run, or `false` if one player makes every seat's moves.
 * @property {number} [ticksPerSecond] The game's real pace.
 * @property {Record<string, Board>} [boards] By name. There is always one called `daily`.
 */

/**
 * Gives `game` back with its types inferred. Write `setup` and `actions` before the functions
 * that take a state or an action, since TypeScript infers from top to bottom.
 * @template {object} State
 * @template Action
 * @template {OptionSpecs} const Specs
 * @template [View=State]
 * @template [Event=any]
 * @param {Game<State, Action, Specs, View, Event>} game
 * @returns {Game<State, Action, Specs, View, Event>}
 */
export const defineGame = (game) => game;
