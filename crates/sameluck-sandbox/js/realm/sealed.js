// The surroundings of sealed rules, which bring globals of their own.

/** @import { Surroundings } from "./bridge.js" */

/** @type {Surroundings["install"]} */
export function install({ removeNamespace }) {
  if (!("WebAssembly" in globalThis)) {
    removeNamespace("WebAssembly", "QuickJS lacks it; install Node, which runs these rules");
  }
}

/** @type {Surroundings["withGame"]} */
export const withGame = async (load, use) => use(await load());
