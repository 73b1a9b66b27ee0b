// What the `sameluck` command runs to build a game.

import { seal } from "./seal.js";

/** Prints the result as JSON. @param {string} file */
export async function build(file) {
  const result = await seal(file).catch((error) => ({ error: error.message }));
  process.stdout.write(JSON.stringify(result));
}
