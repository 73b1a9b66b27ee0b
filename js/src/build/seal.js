/// <reference types="node" />
// Builds a game that calls `sealGame` or `sealPage`. The `sameluck` command and the Vite plugin both run this.

import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { explained } from "./bundler.js";
import { bundleRules, sealRules } from "./rules.js";

/**
 * @typedef {object} Built
 * @property {string} code The module, whose default export is the game's loader.
 * @property {string} map Its source map.
 * @property {string[]} files The files that it was made of.
 */

/**
 * Throws an Error whose message names the file and the line.
 * @param {string} file
 * @returns {Promise<Built>}
 */
export async function seal(file) {
  const entry = realpathSync(file);
  try {
    const { bundle, inputs, files } = await bundleRules(entry);
    if (inputs.includes("sameluck:sealed.js"))
      return { ...(await sealRules(entry, bundle)), files };
  } catch (failure) {
    throw explained(dirname(file), failure);
  }
  throw new Error(
    `${file}: only sealed rules are built: import { sealGame } from "sameluck/sealed", and export default sealGame({ … })`,
  );
}
