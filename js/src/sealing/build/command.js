// What the `sameluck` command runs in Node: the build of a game, and the checks of a page game.

import { seal } from "./seal.js";

/**
 * Prints the result as JSON.
 * @param {string} file
 * @param {string[]} refused Files that a page game must not take.
 */
export async function build(file, ...refused) {
  const result = await seal(file, refused).catch((error) => ({ error: error.message }));
  process.stdout.write(JSON.stringify(result));
}

/**
 * Prints the result as JSON.
 * @param {string} _file
 * @param {string} folder It has the built game, and the settings in `settings.json`.
 */
export async function checkPage(_file, folder) {
  const { checkPage } = await import("./page/check.js");
  const result = await checkPage(folder).catch((error) => ({ error: error.message }));
  process.stdout.write(JSON.stringify(result));
}
