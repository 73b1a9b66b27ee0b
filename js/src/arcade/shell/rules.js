// Where an element's rules come from.

import { loadWasmGame } from "../../game/wasm-host.js";

/** @import { WasmGame } from "../../game/wasm-host.js" */

/**
 * Modules in base64, by game. Bundlers do not agree on how to carry a file along, so the package's
 * entries, which `pack-modules.js` writes, put theirs here.
 * @type {Record<string, string>}
 */
export const embedded = {};

/** @type {Record<string, Promise<WasmGame>>} */
const loaded = {};

/** @type {(key: string, source: () => URL | BufferSource) => Promise<WasmGame>} */
function loadOnce(key, source) {
  loaded[key] ??= loadWasmGame(source());
  loaded[key].catch(() => delete loaded[key]);
  return loaded[key];
}

/** @param {URL} url */
export const loadRules = (url) => loadOnce(url.href, () => url);

// Bundlers copy the files that `new URL(…, import.meta.url)` names. This variable hides that pattern.
const here = import.meta.url;

/** @param {string} id */
export const addressOf = (id) => new URL(`../../elements/modules/${id}.wasm`, here);

/** @param {string} id */
export const loadBundled = (id) =>
  embedded[id]
    ? loadOnce(id, () => Uint8Array.from(atob(embedded[id]), (letter) => letter.charCodeAt(0)))
    : loadRules(addressOf(id));
