// Verifying a Rust game on rapier and glam: its module on Node, beside the same rules natively.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onCores, ROOT, race, run, SAMELUCK, temporaryFolder } from "../support/programs.js";
import { figure } from "../support/rows.js";

const SIZES = [
  { games: 1000, throws: 4 },
  { games: 40, throws: 100 },
];

export default function* () {
  const built = run([join(ROOT, "examples/topple/build")]).output.trim();
  const program = join(built, "release/examples/native");
  const module = join(built, "wasm32-unknown-unknown/release/topple.wasm");
  const sides = [
    [SAMELUCK, "verify", "--engine", "node", "--game", module],
    [program, "verify"],
  ];
  const folder = temporaryFolder();
  const [replays, falsified] = ["all", "false"].map((name) => join(folder, name));
  /** @param {{output: string}} round */
  const scoresOf = ({ output }) => output.match(/(?<=scores \[)\d+/g) ?? [];

  for (const { games, throws } of SIZES) {
    run([program, "play", `${games}`, `${throws}`], { into: replays });
    const [first] = readFileSync(replays, "utf8").split("\n");
    writeFileSync(falsified, first.replace('"scores":[', '"scores":[1'));
    for (const side of sides) run([...side, falsified], { status: 1 });

    const timed = sides.map((side) => () => run(onCores(1, ...side, replays)));
    const [inNode, native] = race(3, ...timed);
    assert.equal(scoresOf(native).length, games);
    assert.deepEqual(scoresOf(inNode), scoresOf(native));
    /** @param {{seconds: number}} round */
    const each = ({ seconds }) => figure((1000 * seconds) / games, "ms a run");
    yield {
      work: `Verify ${games} runs of ${throws} throws, WebAssembly on Node`,
      ours: each(inNode),
      beside: `${each(native)}, native`,
      ratio: inNode.seconds / native.seconds,
      atMost: 2,
    };
  }
}
