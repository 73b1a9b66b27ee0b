// `verify` and `Session.resume` answer at once for a plain game, and with a promise for a sealed
// game's loader. So that each is written only once, it is a generator function: it yields the game
// or its loader, and `withFreshGames` hands back a game that is ready to be set up.

/** @import { Loader } from "../sealed.js" */
/** @import { Game } from "./define.js" */
/** @import { WasmGame } from "./wasm-host.js" */

/** @typedef {Game | WasmGame | Loader} AnyGame */

/**
 * @template Result
 * @typedef {Generator<AnyGame, Result, any>} Work
 */

/**
 * @param {AnyGame} game
 * @returns {game is Loader}
 */
export const isLoader = (game) => typeof game === "function";

/**
 * The result of `work`, or a promise of it if it has loaders to wait for.
 * @param {boolean} waits
 * @param {Work<unknown>} work
 * @returns {any}
 */
export function withFreshGames(waits, work) {
  if (waits) return withLoadedGames(work);
  let next = work.next();
  while (!next.done) next = work.next(next.value);
  return next.value;
}

/** @param {Work<unknown>} work */
async function withLoadedGames(work) {
  let next = work.next();
  while (!next.done) next = work.next(isLoader(next.value) ? await next.value() : next.value);
  return next.value;
}
