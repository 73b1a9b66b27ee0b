/// <reference types="node" />
// Builds a game that calls `sealGame` or `sealPage`. The `sameluck` command and the Vite plugin
// both run this.

import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { explained } from "./bundler.js";
import { bundleRules, sealRules } from "./rules.js";

/**
 * @typedef {object} Built
 * @property {string} code The module, whose default export is the game's loader.
 * @property {string} map Its source map.
 * @property {string[]} files The files that it was made of.
 * @property {import("./page/index.js").BuiltPage} [page] For a page game.
 */

/**
 * Throws an Error whose message names the file and the line.
 * @param {string} file
 * @param {string[]} [refused] Files that a page game must not take.
 * @returns {Promise<Built>}
 */
export async function seal(file, refused = []) {
  const entry = realpathSync(file);
  try {
    const { bundle, inputs, files } = await bundleRules(entry);
    if (inputs.includes("sameluck:page.js")) {
      // Its libraries take a while to load, which sealed rules need not wait for.
      const { sealPage } = await import("./page/index.js");
      const built = await sealPage(entry, refused);
      return { ...built, map: "", files: [...files, ...built.files] };
    }
    if (inputs.includes("sameluck:sealed.js"))
      return { ...(await sealRules(entry, bundle)), files };
  } catch (failure) {
    throw explained(dirname(file), failure);
  }
  throw new Error(
    `${file}: only sealed rules are built: import { sealGame } from "sameluck/sealed", and export default sealGame({ … })`,
  );
}
