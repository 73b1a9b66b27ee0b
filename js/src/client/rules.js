// Gets a game's rules ready for a session, from the page's own code or from a server.

import { isLoader } from "../game/loading.js";
import { sealOf } from "../game/seal.js";
import { loadWasmGame } from "../game/wasm-host.js";

/** @import { Game } from "../game/define.js" */
/** @import { AnyGame } from "../game/loading.js" */

const ASKING_MILLISECONDS = 15_000;

/**
 * Where a server has one version of a game's rules.
 * @type {(server: string, game: string, version: number) => string}
 */
export function rulesUrlOf(server, game, version) {
  const path = `${server}/games/${encodeURIComponent(game)}/${version}/rules.js`;
  return new URL(path, globalThis.location?.href).href;
}

/**
 * The module at a `rulesUrlOf`. A Rust game has none, and gives its WebAssembly in the same form.
 * @param {string} url
 * @returns {Promise<{default: AnyGame, page?: unknown}>}
 */
export async function importRules(url) {
  const signal = AbortSignal.timeout(ASKING_MILLISECONDS);
  const { status } = await fetch(url, { method: "HEAD", signal });
  if (status === 404) return { default: await loadWasmGame(new URL("rules.wasm", url)) };
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url);
}

/**
 * A sealed game serves one session, so one that has had its session is loaded again.
 * @param {AnyGame} game
 */
export async function freshGame(game) {
  if (isLoader(game)) return game();
  const seal = sealOf(game);
  return seal?.isTaken ? /** @type {Game} */ (await seal.load()) : game;
}
