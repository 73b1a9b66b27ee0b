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
    const linted = run("lint", game);
    const passed = run("check", game, ...flags);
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

/** Checks sealed rules of six steps that have `top` before them, and `parts` in place of their own. */
function reportOn(top, parts) {
  const code = `import { sealGame } from "sameluck/sealed"; ${top}
    let steps = 0;
    export default sealGame({ id: "small", version: 1, setup: () => ({}), actions: () => [0, 1],
      step: () => void steps++, scores: () => (steps === 6 ? [0] : null), ${parts} });`;
  writeFileSync(join(folder, "small.js"), code);
  const { stdout, stderr } = run("check", "small.js", "--games", "3", "--json");
  assert.ok(stdout, stderr);
  return JSON.parse(stdout);
}

test("the variables of a sealed game's modules are compared, but a cache in them is no fault", () => {
  const top = `let word = 1; const roll = () => (word = (word * 48271) % 2147483647);
    const squares = new Map(); const scratch = { x: 0 };
    const square = (n) => { scratch.x = n; return squares.get(n) ?? squares.set(n, n * n).get(n); };`;
  const step = "step() { roll(); square(steps++); }";
  const [finding] = reportOn(top, `${step}, view: () => roll() && steps`).findings;
  assert.deepEqual([finding.check, finding.path], ["purity", "small.js: word"]);
  assert.deepEqual(reportOn(top, `${step}, view: () => square(steps + 1)`).findings, []);
});

test("a hidden game may keep its secret in a module, but may not show the clock", () => {
  const parts = `hidden: true, setup(luck) { secret = luck.int(1, 99); return {}; },
    redeal(_state, _seat, luck) { secret = luck.int(1, 99); }`;
  const findingsOf = (shown) =>
    reportOn("let secret;", `${parts}, view: () => ({ at: ${shown} })`).findings;
  for (const shown of ["Date.now() + 60000", "new Date().toISOString()"]) {
    assert.match(findingsOf(shown)[0].message, /view\(0\)\.at is .* holds the clock/);
  }
  assert.deepEqual(findingsOf("performance.now()"), []);
});

test("a state may reach the global object", () => {
  assert.deepEqual(reportOn("", "setup: () => ({ target: globalThis })").findings, []);
});

test("NaN that a cheat puts into a module's variable is an exploit", () => {
  const parts = "allows: (_, n) => n < 9, step(_, n) { size += Math.sqrt(n); steps++; }";
  const [finding] = reportOn("let size = 0;", parts).findings;
  assert.match(finding.message, /step 0 \(-1\).*small.js: size is NaN/);
});

test("a sealed game's odds are simulated, and never called exact", () => {
  const refused = run("odds", "rogue/src/rules.ts");
  assert.deepEqual(
    [refused.status === 0, /sealed.*--simulate/s.test(refused.stderr)],
    [false, true],
  );
  const simulated = run("odds", "cannon.js", "--simulate", "30", "--option", "ticks=1", "--json");
  assert.equal(JSON.parse(simulated.stdout).exact, false, simulated.stderr);
});
