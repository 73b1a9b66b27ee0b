// Verifying bot games of Snake from a file, on every host, beside a hand-written loop in Node.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import {
  onCores,
  ROOT,
  race,
  run,
  SAMELUCK,
  temporaryFolder,
  WORKLOADS,
} from "../support/programs.js";
import { figure } from "../support/rows.js";

const GAMES = 20_000;
const NATIVE = [SAMELUCK, "verify"];
const INTERPRETED = ["--engine", "quickjs"];
const MODULE = "crates/sameluck-games/modules/snake.wasm";
const PEER = ["node", "bench/peers/snake.cjs"];
const IN_NODE = ["node", "bench/ours/verify.js"];

export default function* () {
  const folder = temporaryFolder();
  const [replays, falsified, verdicts, example] = ["all", "false", "verdicts", "rules.mjs"].map(
    (name) => join(folder, name),
  );
  run([WORKLOADS, "snake", `${GAMES}`], { into: replays });
  const lines = readFileSync(replays, "utf8").trim().split("\n");
  const claims = lines.map((line) => JSON.parse(line));
  const ticks = claims.flatMap(({ repeats }) => repeats).reduce((sum, count) => sum + count);
  writeFileSync(falsified, `${lines[0]}\n${lines[1].replace('"scores":[', '"scores":[1')}\n`);
  buildSync({ entryPoints: [join(ROOT, "examples/snake/rules.ts")], outfile: example });

  /** Each side fails at a claim that it does not reach. @param {string[]} command */
  const timed = (command, cores = 1) => {
    run([...command, falsified], { status: 1 });
    return () => run(onCores(cores, ...command, replays), { into: verdicts });
  };
  /** @param {{seconds: number}} round */
  const rate = ({ seconds }) => figure(ticks / seconds / 1e6, "M ticks/s");

  const sameRules = timed([...IN_NODE, "bench/ours/snake.js"]);
  const [peer, inNode, one, two] = race(9, timed(PEER), sameRules, timed(NATIVE), timed(NATIVE, 2));
  const scores = readFileSync(verdicts, "utf8").match(/(?<=valid: scores \[)\d+/g) ?? [];
  assert.deepEqual(
    scores.map(Number),
    claims.map(({ result }) => result.scores[0]),
  );

  /** @type {(work: string, round: {seconds: number}) => import("../support/rows.js").Row} */
  const row = (work, round) => ({
    work: `Verify Snake, ${work}`,
    ours: rate(round),
    beside: `${rate(peer)}, a loop in Node`,
    ratio: peer.seconds / round.seconds,
  });
  yield { ...row("native", one), atLeast: 4 };
  const ratio = one.seconds / two.seconds;
  yield { ...row("native, two cores", two), beside: "one core", ratio, atLeast: 1.8 };
  yield { ...row("the loop's rules, `verify` in Node", inNode), atLeast: 0.5 };
  const [binary, inPackage] = race(
    3,
    timed([...NATIVE, "--game", "bench/ours/snake.js"]),
    sameRules,
  );
  yield {
    work: "Verify a short replay of the loop's rules, the binary on Node",
    ours: figure((binary.seconds / GAMES) * 1000, "ms"),
    beside: `${figure((inPackage.seconds / GAMES) * 1000, "ms")}, \`verify\` in Node`,
    ratio: binary.seconds / inPackage.seconds,
    atMost: 8,
  };
  for (const [work, command] of Object.entries({
    "the example's rules, `verify` in Node": [...IN_NODE, example],
    "WebAssembly, the binary on Node": [...NATIVE, "--game", MODULE],
    "WebAssembly, the binary on wasmi": [...NATIVE, "--game", MODULE, ...INTERPRETED],
    "the loop's rules, the binary on QuickJS": [
      ...NATIVE,
      "--game",
      "bench/ours/snake.js",
      ...INTERPRETED,
    ],
  })) {
    yield row(work, timed(command)());
  }
}
