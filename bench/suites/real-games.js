// Games on real packages: the binary beside Node alone, what sealing costs, and a warm server.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { Client, Session, verify } from "sameluck";
import snake from "../ours/snake.js";
import swarm from "../ours/swarm.js";
import { built, median, mouseAt, sourceOf, timeOf } from "../support/games.js";
import {
  listen,
  onCores,
  ROOT,
  race,
  run,
  SAMELUCK,
  temporaryFolder,
} from "../support/programs.js";
import { figure } from "../support/rows.js";

/** @import { Row } from "../support/rows.js" */

const ENGINES = { "matter-js": "matter.js", planck: "planck.js", Rapier: "rapier.js" };
const FRAME_MILLISECONDS = 1000 / 60;

export default async function* () {
  const folder = temporaryFolder();
  const [replay, unsealed, identity] = ["run.json", "unsealed.mjs", "identity.js"].map((name) =>
    join(folder, name),
  );
  writeFileSync(identity, "export const sealGame = (game) => game;");

  /** Three minutes of play; gives the slowest checkpoint. @param {Session} session */
  async function record(session) {
    const checkpoints = [];
    while (!session.scores()) {
      const time = await timeOf(() => session.act(mouseAt(session.steps())));
      if ([16, 64, 256, 1024, 4096].includes(session.steps())) checkpoints.push(time);
    }
    writeFileSync(replay, JSON.stringify(session.replay()));
    return Math.max(...checkpoints);
  }
  // On one core, the time that passes is the CPU time of all the processes together.
  /** @param {string} rules */
  const alone = (rules) => () => run(onCores(1, "node", "bench/ours/play.js", rules, replay));
  /** @param {string} rules */
  const inBinary = (rules) => () =>
    run(onCores(1, SAMELUCK, "verify", replay, "--json", "--game", rules));
  /** @type {(work: string, ours: {seconds: number}, theirs: {seconds: number}, peer: string, atMost: number) => Row} */
  const row = (work, ours, theirs, peer, atMost) => ({
    work,
    ours: figure(ours.seconds, "s"),
    beside: `${figure(theirs.seconds, "s")}, ${peer}`,
    ratio: ours.seconds / theirs.seconds,
    atMost,
  });

  for (const [name, source] of Object.entries(ENGINES)) {
    const { file, load } = await built(source, folder);
    const slowest = await record(new Session(await load(), { seed: "bench" }));
    const alias = { "sameluck/sealed": identity };
    buildSync({
      entryPoints: [sourceOf(source)],
      outfile: unsealed,
      bundle: true,
      format: "esm",
      alias,
    });
    const [binary, node, bare] = race(2, inBinary(file), alone(file), alone(unsealed));
    assert.deepEqual(JSON.parse(binary.output).scores, JSON.parse(node.output));
    yield row(`Verify 3 minutes of ${name}, sealed`, binary, node, "Node alone", 1.15);
    yield row(`Play 3 minutes of ${name}, sealed`, node, bare, "unsealed", 1.3);
    yield {
      work: `The slowest step with a checkpoint, ${name}`,
      ours: figure(slowest, "ms"),
      beside: `${figure(FRAME_MILLISECONDS, "ms")}, a frame`,
      ratio: slowest / FRAME_MILLISECONDS,
      atMost: 1,
    };
  }
  const plain = join(ROOT, "bench/ours/swarm.js");
  await record(new Session(swarm, { seed: "bench" }));
  const [binary, node] = race(3, inBinary(plain), alone(plain));
  assert.deepEqual(JSON.parse(binary.output).scores, JSON.parse(node.output));
  yield row("Verify 3 minutes of 300 balls, plain", binary, node, "Node alone", 1.15);

  yield* warmServer(folder);
}

/** @param {string} folder @returns {AsyncGenerator<Row>} */
async function* warmServer(folder) {
  const pig = await built("../../crates/sameluck-cli/templates/ts/src/rules.ts", folder);
  const rogue = await built("rogue/src/rules.ts", folder);
  const games = ["bench/ours/snake.js", pig.file, rogue.file].flatMap((file) => ["--game", file]);
  const flags = "--listen 127.0.0.1:0 --rate-limit 0 --log-level error".split(" ");
  const { url } = await listen([
    SAMELUCK,
    "serve",
    "--db",
    `sqlite:${folder}/db`,
    ...flags,
    ...games,
  ]);
  const client = new Client(url);
  /** @type {[string, any][]} */
  const short = [
    ["Snake, plain", snake],
    ["Pig, sealed", pig.load],
    ["a roguelike on rot-js, sealed", rogue.load],
  ];
  for (const [name, game] of short) {
    const session = new Session(typeof game === "function" ? await game() : game, { seed: "4711" });
    while (!session.scores() && session.steps() < 10) session.act(session.botAction());
    const replay = session.replay();
    const served = [0];
    const here = [0];
    for (let round = 0; round < 200; round++) {
      served.push(await timeOf(async () => assert.ok((await client.verify(replay)).valid)));
      here.push(await timeOf(() => verify(game, replay)));
    }
    const added = median(served) - median(here);
    yield {
      work: `What a warm server adds to 10 steps of ${name}`,
      ours: figure(added, "ms"),
      beside: "10 ms allowed",
      ratio: added / 10,
      atMost: 1,
    };
  }
}
