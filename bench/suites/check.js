// A default `check` of small games, beside the time that a developer will wait for it.

import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, race, run, SAMELUCK, temporaryFolder } from "../support/programs.js";
import { figure } from "../support/rows.js";

const PATIENCE_SECONDS = 3;

/** @param {number} steps */
const dice = (steps) => `{
  id: "dice", version: 1,
  setup: () => ({ rolls: 0, points: 0 }),
  actions: () => [4, 6, 8],
  step(state, sides, luck) { state.points += luck.int(1, sides); state.rolls++; },
  scores: (state) => (state.rolls === ${steps} ? [state.points] : null),
}`;

const GAMES = {
  "one step": `export default ${dice(1)};`,
  "20 steps": `export default ${dice(20)};`,
  "one step, sealed": `import { sealGame } from "sameluck/sealed"; export default sealGame(${dice(1)});`,
};

export default function* () {
  const folder = temporaryFolder();
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  const file = join(folder, "dice.js");
  for (const [name, code] of Object.entries(GAMES)) {
    writeFileSync(file, code);
    const [ours] = race(3, () => run([SAMELUCK, "check", file, "--json"]));
    assert.equal(JSON.parse(ours.output).games, 500);
    yield {
      work: `A default check of a game of ${name}`,
      ours: figure(ours.seconds, "s"),
      beside: figure(PATIENCE_SECONDS, "s"),
      ratio: ours.seconds / PATIENCE_SECONDS,
      atMost: 1,
    };
  }
}
