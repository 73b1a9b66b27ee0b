// Verifies a file of replays with the npm package, and fails at the first that is rejected.
//   node verify.js RULES REPLAYS

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { splitReplays, verify } from "sameluck";

const [rules, file] = process.argv.slice(2);
const { default: game } = await import(pathToFileURL(rules).href);
for (const replay of splitReplays(readFileSync(file, "utf8"))) {
  const verdict = verify(game, replay);
  if (!verdict.valid) throw new Error(verdict.message);
}
