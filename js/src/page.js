// The entry `sameluck/page`. A build replaces this file, so only its types are ever of use.

/** @import { Board, OptionSpecs, OptionValues } from "./game/define.js" */
/** @import { Loader } from "./sealed.js" */

/**
 * A whole game: an HTML file, with all that it loads.
 * @template {OptionSpecs} [Specs=any]
 * @typedef {object} PageGame
 * @property {string} id The name in replays and routes.
 * @property {number} version Raise it whenever a replay could end differently.
 * @property {string} page The HTML file, from the folder of this one. What it loads comes from its folder.
 * @property {readonly [width: number, height: number]} size The window that the game sees, on every device.
 * @property {(window: any) => readonly number[] | null} [scores] `null` while the game runs, then its
 *   score in a list. Without it, the game calls `window.sameluck?.finish(score)`.
 * @property {(window: any) => number} [tiebreak] A whole number that orders equal scores; lower wins.
 * @property {(window: any) => unknown} [fingerprint] JSON data that checkpoints and checks compare.
 * @property {readonly string[]} [leaveOut] Files and folders of the page's, and starts of other sites'
 *   addresses, that the game can do without.
 * @property {readonly ("mouse" | "touch")[]} [devices] What the game may believe that it runs on. Both, by default.
 * @property {number} [pixelRatio] The `devicePixelRatio` that the game sees. 1 by default.
 * @property {number} [ticksPerSecond] 60 by default.
 * @property {Specs} [options] The game reads their values from `window.sameluck.options`.
 * @property {(date: string) => Partial<OptionValues<Specs>>} [daily] That day's options.
 * @property {"highest" | "lowest"} [ranking] Which score wins.
 * @property {Record<string, Board>} [boards] By name. There is always one called `daily`.
 */

/**
 * Marks a game that is played as its page, with its own renderer, loop and input.
 * @template {OptionSpecs} const Specs
 * @param {PageGame<Specs>} game
 * @returns {Loader}
 */
export function sealPage(game) {
  throw new Error(
    `${game?.id} calls sealPage, so it runs only once it is built: give its file to \`sameluck serve --game\`, and show it with <sameluck-play>`,
  );
}
