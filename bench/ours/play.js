// Node alone: plays a replay's actions by a bare loop, with no limits or checks, and prints the scores.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { sfc32 } from "sameluck";

const [rules, file] = process.argv.slice(2);
const exported = (await import(pathToFileURL(rules).href)).default;
const game = typeof exported === "function" ? await exported() : exported;
const { seed, options, actions, repeats } = JSON.parse(readFileSync(file, "utf8"));
const luck = sfc32(seed);
const state = game.setup(luck, options);
for (const [run, action] of actions.entries()) {
  for (let left = repeats?.[run] ?? 1; left > 0; left--) game.step(state, action, luck);
}
console.log(JSON.stringify(game.scores(state)));
