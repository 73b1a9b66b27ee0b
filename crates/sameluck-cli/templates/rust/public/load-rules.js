import { loadWasmGame } from "/sameluck/index.js";

/**
 * The module that the server verifies with is the one that the browser plays. A day keeps the version
 * that it opened with, so `folder` names that one.
 * @param {string} folder
 */
export const loadRules = (folder) => loadWasmGame(`${folder}/rules.wasm`);
