// `check` and `lint` on games with real packages: each passes, and a fault planted in it is named.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, ROOT, temporaryFolder } from "./support/binary.js";

const folder = temporaryFolder();
cpSync(join(ROOT, "testdata/games"), folder, { recursive: true });
symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
const run = (...args) => spawnSync(BINARY, args, { cwd: folder, encoding: "utf8" });

/** By game: a text, what a careless developer makes of it, and the finding's check and path. */
const FAULTS = {
  "matter.js": [
    "scores: (state) => (",
    "scores: (state) => (Body.rotate(state.balls[7], 0.1), ",
    ["purity", /^state\.balls\[7\]\./],
  ],
  "planck.js": [
    "allows: (_state, [x, y]) =>",
    "allows: (state, [x, y]) => !state.paddle.setAngularVelocity(x) &&",
    // The first difference in a walk of the world is among the contacts that the spin has changed.
    ["purity", /^state\.balls\[\d+\]\.m_contactList/],
  ],
  "rapier.js": [
    "actions: () => [",
    "view: (state) => state.balls.reverse().length, actions: () => [",
    ["purity", /^state\.balls\[0\]/],
  ],
  "rogue/src/rules.ts": [
    "actions: () =>",
    "actions: ({ game }) => game.seen.add('peek') &&",
    ["purity", /^state\.game\.seen/],
  ],
  "cannon.js": [
    "alley.ticks--;",
    "alley.ticks--; try { null.x } catch (error) { alley.boxes.set(error.message, 1) }",
    ["platform", /^state\.boxes/],
  ],
  "chess.js": [
    "actions: ({ board }) => board.moves()",
    "actions: ({ board }) => [...board.moves(), 'Ke9']",
    ["rules", /^$/],
  ],
};

for (const [game, [sound, careless, [check, path]]] of Object.entries(FAULTS)) {
  test(`${game} passes, and not with a fault`, () => {
    const flags = ["--games", "2", "--max-steps", "20", "--json"];
    const [linted, passed] = [run("lint", game), run("check", game, ...flags)];
    assert.equal(linted.status, 0, linted.stdout + linted.stderr);
    assert.equal(passed.status, 0, passed.stdout + passed.stderr);

    const code = readFileSync(join(folder, game), "utf8");
    assert.ok(code.includes(sound));
    writeFileSync(join(folder, game), code.replace(sound, careless));
    const failed = run("check", game, ...flags);
    writeFileSync(join(folder, game), code);
    assert.equal(failed.status, 1, failed.stdout + failed.stderr);
    const [finding] = JSON.parse(failed.stdout).findings;
    assert.equal(finding.check, check, finding.message);
    assert.match(finding.path ?? "", path);
  });
}

test("a sealed game's odds are simulated, and never called exact", () => {
  const refused = run("odds", "rogue/src/rules.ts");
  assert.deepEqual(
    [refused.status === 0, /sealed.*--simulate/s.test(refused.stderr)],
    [false, true],
  );
  const simulated = run("odds", "cannon.js", "--simulate", "30", "--option", "ticks=1", "--json");
  assert.equal(JSON.parse(simulated.stdout).exact, false, simulated.stderr);
});
