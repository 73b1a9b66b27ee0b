// The outer code of a page game's built file. It gives each run a realm of its own.

import { rulesOfPage } from "./rules.js";

/** @import { Contents, Watcher } from "./main.js" */

/** The scripts that the build has made. Each one's last value is what it gives. @typedef {{rules: string, server: string}} Scripts */

/** Gives the function that runs a script in a new realm. @returns {(text: string, name: string) => any} */
function newRealm() {
  const { __sameluck: sandbox, process } = /** @type {any} */ (globalThis);
  if (sandbox?.newRealm) return sandbox.newRealm();
  const vm = process?.getBuiltinModule?.("node:vm");
  if (!vm)
    throw new Error(
      "a page game is verified only in Node, and is played in a browser by <sameluck-play>",
    );
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  return (text, filename) => vm.runInContext(text, context, { filename, displayErrors: false });
}

/**
 * @param {Scripts} scripts
 * @param {() => Contents} contents
 */
export const loaderOf = (scripts, contents) =>
  /** @param {Watcher} watcher */
  async function load(watcher = {}) {
    const runScript = newRealm();
    const game = runScript(scripts.rules, "sameluck:rules");
    const host = { runScript, console, watcher };
    /** @param {unknown} start */
    const begin = (start) => {
      const { ServerRun } = runScript(scripts.server, "sameluck:server");
      return new ServerRun(game, contents(), start, host);
    };
    return rulesOfPage(game, begin, load);
  };
