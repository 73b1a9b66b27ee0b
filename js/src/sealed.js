// The entry `sameluck/sealed`. A build replaces this file, so only its types are ever of use.

/** @import { Game, OptionSpecs } from "./game/define.js" */

/**
 * A sealed game with fresh module state, for one session. It also carries the rules' named exports.
 * @template [State=any]
 * @template [Action=any]
 * @template {OptionSpecs} [Specs=any]
 * @template [View=State]
 * @template [Event=any]
 * @typedef {Game<State, Action, Specs, View, Event> & {readonly [exported: string]: any}} SealedGame
 */

/**
 * The default export of sealed rules. Each call runs their modules anew.
 * @template [State=any]
 * @template [Action=any]
 * @template {OptionSpecs} [Specs=any]
 * @template [View=State]
 * @template [Event=any]
 * @typedef {() => Promise<SealedGame<State, Action, Specs, View, Event>>} Loader
 */

/**
 * Marks rules that are built into one file with all that they import. In that file `Math`, `**`,
 * the clock and `sort` are the same on every machine, and the state may be any object.
 * @template {object} State
 * @template Action
 * @template {OptionSpecs} const Specs
 * @template [View=State]
 * @template [Event=any]
 * @param {Game<State, Action, Specs, View, Event>} game
 * @returns {Loader<State, Action, Specs, View, Event>}
 */
export function sealGame(game) {
  throw new Error(
    `the rules of ${game?.id} call sealGame, so they run only once they are built: add the plugin ` +
      'from "sameluck/vite", or run `sameluck build RULES --out FILE` and import that file',
  );
}
