// The small games of testdata/sealed act as they are written, and alike on every machine.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { BINARY, ROOT, sameluck, temporaryFolder } from "./support/binary.js";

const ENGINES = ["node", "quickjs"];
const folder = temporaryFolder();
const sourceOf = (name) => join(ROOT, "testdata/sealed", `${name}.js`);

function build(name) {
  const file = join(folder, `${name}.mjs`);
  sameluck(["build", sourceOf(name), "--out", file]);
  return file;
}

function command(args, input) {
  return spawnSync(BINARY, args, { input, encoding: "utf8" });
}

const play = (file, seed, ...flags) =>
  command(["run", file, "--seed", seed, "--bot", "random", ...flags]);
const scoreOf = ({ stdout }) => JSON.parse(stdout).result.scores[0];

/** A program for any engine, which plays the first action of a built game and prints the replay. */
function playerOf(file) {
  const contents = `import { Session } from "./js/src/index.js";
    import load from ${JSON.stringify(file)};
    const session = new Session(await load(), { seed: "1" });
    while (!session.scores()) session.act(session.actions()[0]);
    (globalThis.print ?? console.log)(JSON.stringify(session.replay()));`;
  const outfile = `${file}.player.mjs`;
  buildSync({
    stdin: { contents, resolveDir: ROOT },
    outfile,
    external: [file],
    bundle: true,
    format: "esm",
  });
  return outfile;
}

for (const [name, isExpected] of Object.entries({
  "async-turn-loop": (score) => score === 3,
  "borrowed-sort": Number.isInteger,
  "class-name": (score) => score === 100,
  "cloned-date": (score) => score === 1,
  // Ten seconds allow 38 shots of 1 to 3 hits.
  cooldown: (score) => score >= 38 && score <= 114,
  locale: (score) => score === "aardvark".length,
  "newer-built-in": (score) => score === 3,
})) {
  test(`${name} has one result in jsc, in a foreign Node and in both of the binary's engines`, () => {
    const file = build(name);
    const player = playerOf(file);
    const env = { ...process.env, TZ: "America/New_York", LC_ALL: "da_DK.UTF-8" };
    const replay = execFileSync(process.execPath, [player], { env, encoding: "utf8" });
    assert.ok(isExpected(scoreOf({ stdout: replay })), replay);
    assert.equal(execFileSync("jsc", ["-m", player], { env, encoding: "utf8" }), replay);
    for (const engine of ENGINES) {
      const flags = ["--game", file, "--strict", "--engine", engine];
      assert.match(command(["verify", "-", ...flags], replay).stdout, /valid: scores/);
    }
  });
}

for (const name of ["generator-seeded-at-load", "rot-js-default-seed"]) {
  test(`in ${name}, the chance taken at load follows from the seed`, () => {
    const file = build(name);
    const runs = ["1", "2", "3"].map((seed) => play(file, seed));
    assert.ok(new Set(runs.map(scoreOf)).size > 1);
    assert.equal(play(file, "3", "--engine", "quickjs").stdout, runs[2].stdout);
  });
}

test("a loop that waits for the clock is told so, with its line", () => {
  const file = build("waits-for-the-clock");
  for (const engine of ENGINES) {
    assert.match(play(file, "1", "--engine", engine).stderr, /clock.*waits-for-the-clock\.js:\d+/);
  }
});

test("buffers that are never touched count against the memory", () => {
  for (const engine of ENGINES) {
    const { stderr } = play(sourceOf("untouched-buffers"), "1", "--engine", engine);
    assert.match(stderr, /more memory than the budget of 512 MiB/);
  }
});

test("a run near the memory budget gets the same verdict every time", () => {
  const file = build("near-the-memory-budget");
  const replays = join(folder, "six.jsonl");
  writeFileSync(replays, play(file, "1").stdout.repeat(6));
  // It keeps 72 MiB.
  for (const [budget, valid] of [
    ["68", false],
    ["76", true],
  ]) {
    const flags = ["--game", file, "--json", "--memory-budget", budget];
    const verdicts = command(["verify", replays, ...flags])
      .stdout.trim()
      .split("\n");
    assert.deepEqual(
      verdicts.map((line) => JSON.parse(line).valid),
      Array(6).fill(valid),
    );
  }
});
