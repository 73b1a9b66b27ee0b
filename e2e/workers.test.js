// Node's worker processes: what one that goes wrong costs, and that none is left behind.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "sameluck";
import { BINARY, ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";

const folder = temporaryFolder();
writeFileSync(
  join(folder, "unruly.js"),
  `export default {
    id: "unruly", version: 1, setup: () => ({}), scores: () => null,
    actions: () => ["rest", "spin", "hog", "hog buffers"],
    step(_, action) {
      if (action === "spin") console.log("spinning");
      while (action === "spin");
      for (const all = []; action.startsWith("hog"); ) {
        all.push(action === "hog" ? Array(1e4).fill(0.5) : new Uint8Array(1e6).fill(1));
      }
    },
  };`,
);
const replay = (action) =>
  JSON.stringify({ sameluck: 1, game: "unruly", version: 1, seed: "1", actions: [action] });

function readProcess(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}
const isRunning = (pid) => /^State:\s*[^Z\s]/m.test(readProcess(pid, "status"));
const workersOf = (server) =>
  readdirSync("/proc")
    .filter((pid) => readProcess(pid, "status").includes(`\nPPid:\t${server.pid}\n`))
    .filter(isRunning)
    .map(Number);

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 600, `still not so: ${holds}`);
    await sleep(50);
  }
}

async function start(flags = [], env = {}) {
  const database = ["--db", `sqlite:${join(temporaryFolder(), "scores.db")}`];
  const all = ["--game", "unruly.js", ...database, ...flags];
  const server = await serve(folder, all, BINARY, { ...process.env, ...env });
  /** A verdict's reason, "valid", or the status where there is no verdict. */
  const judge = async (action) => {
    const answer = await fetch(`${server.url}/api/verify`, {
      method: "POST",
      body: replay(action),
    });
    return answer.ok ? ((await answer.json()).reason ?? "valid") : answer.status;
  };
  return { ...server, judge };
}

test("a loop, a hog and a kill each cost one verdict, and workers stay few", async () => {
  const server = await start(["--time-budget", "8", "--memory-budget", "64"], {
    DATABASE_PASSWORD: "hunter2",
  });
  const results = [];
  for (const action of ["spin", "rest", "hog", "rest", "hog buffers", "rest"]) {
    results.push(await server.judge(action));
  }
  assert.deepEqual(results, [503, "valid", 503, "valid", 503, "valid"]);

  const spinning = server.judge("spin");
  await until(() => server.log().split("spinning").length === 3);
  for (const pid of workersOf(server)) process.kill(pid, "SIGKILL");
  assert.deepEqual([await spinning, await server.judge("rest")], [503, "valid"]);
  // One that dies while it is idle costs nothing.
  for (const pid of workersOf(server)) process.kill(pid, "SIGKILL");
  const many = await Promise.all(Array.from({ length: 40 }, () => server.judge("rest")));
  assert.deepEqual(new Set(many), new Set(["valid"]));

  const warm = workersOf(server);
  await server.judge("rest");
  assert.deepEqual(workersOf(server), warm);
  assert.ok(warm.length > 0 && warm.length <= 2 * availableParallelism() + 8);
  for (const pid of warm) assert.doesNotMatch(readProcess(pid, "environ"), /hunter2/);
});

test("a worker that has stopped costs one verdict", async () => {
  const server = await start(["--time-budget", "3"]);
  const spinning = server.judge("spin");
  await until(() => server.log().includes("spinning"));
  for (const pid of workersOf(server)) process.kill(pid, "SIGSTOP");
  assert.deepEqual([await spinning, await server.judge("rest")], [503, "valid"]);
});

test("no worker outlives a server that is killed, even in an endless loop", async () => {
  const server = await start(["--time-budget", "600"]);
  const spinning = server.judge("spin").catch(() => {});
  await until(() => server.log().includes("spinning"));
  await server.judge("rest");
  const workers = workersOf(server);
  assert.ok(workers.length > 0);
  await server.stop("SIGKILL");
  await spinning;
  await until(() => !workers.some(isRunning));
});

/** A PATH whose `node` is this shell script. */
function pathWithNode(script) {
  const bin = join(temporaryFolder(), "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "node"), `#!/bin/sh\n${script}\n`);
  chmodSync(join(bin, "node"), 0o755);
  return [bin, process.env.PATH].join(delimiter);
}

test("a worker that prints rubbish costs one verdict, and `verify` goes on", () => {
  const PATH = pathWithNode(`"${process.execPath}" "$@" | sed -u 's/.*spinning.*/rubbish/'`);
  const ran = spawnSync(BINARY, ["verify", "-", "--json", "--game", "unruly.js"], {
    input: ["rest", "spin", "rest"].map(replay).join("\n"),
    env: { ...process.env, PATH },
    encoding: "utf8",
    cwd: folder,
  });
  const lines = ran.stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual([ran.status, ...lines.map((line) => line.valid)], [2, true, undefined, true]);
  assert.match(ran.stderr, /-:2: .*it wrote "rubbish"/);
});

test("without Node, the bundled games and plain rules still serve, and the rest say why not", async () => {
  const env = { PATH: temporaryFolder() };
  const server = await start(["--arcade"], env);
  assert.deepEqual([await server.judge("rest"), workersOf(server)], ["valid", []]);
  const client = new Client(server.url);
  const { date, seed } = await client.daily("snake");
  const run = JSON.parse(sameluck(["run", "snake", "--seed", seed, "--bot", "greedy"], { env }));
  assert.equal((await client.submit(await client.createPlayer("a"), date, run)).rank, 1);

  const play = (...args) =>
    spawnSync(BINARY, ["run", "--bot", "random", ...args], { env, cwd: folder, encoding: "utf8" });
  const [rogue, rapier] = ["rogue/src/rules.ts", "rapier.js"].map((it) =>
    join(ROOT, "testdata/games", it),
  );
  sameluck(["build", rogue, "--out", "rogue.js"], { cwd: folder });
  sameluck(["build", rapier, "--out", "rapier.js"], { cwd: folder });
  assert.equal(play("rogue.js", "--seed", "1", "--max-steps", "5").status, 0);
  assert.match(play(rogue).stderr, /built with Node, which is not installed/);
  assert.match(play("rapier.js").stderr, /WebAssembly.*install Node/);
  assert.match(play("unruly.js", "--engine", "node").stderr, /Node is not installed/);
});

test("a stored run that fails only in Node neither blocks a start nor is removed", async () => {
  const home = temporaryFolder();
  // Under a boolean, V8 leaves the list as it is, and QuickJS sorts it.
  const rules = (id) => `export default {
    id: "careless", version: 1, setup: () => ({ first: null, id: ${id} }), actions: () => ["sort"],
    step(state) { state.first = [3, 1, 2].sort((a, b) => a > b)[0]; },
    scores: (state) => state.first && [state.first],
  };`;
  writeFileSync(join(home, "rules.js"), rules(1));
  const old = await serve(home, ["--game", "rules.js", "--engine", "quickjs"]);
  const client = new Client(old.url);
  const { date, seed } = await client.daily("careless");
  const run = { sameluck: 1, game: "careless", version: 1, seed, actions: ["sort"] };
  assert.equal((await client.submit(await client.createPlayer("a"), date, run)).score, 1);
  await old.stop();

  writeFileSync(join(home, "rules.js"), rules(2));
  const updated = new Client((await serve(home, ["--game", "rules.js"])).url);
  assert.deepEqual((await updated.verify(run)).scores, [3]);
  const admin = ["admin", "verify-board", "careless", date, "--remove"];
  assert.match(sameluck(admin, { cwd: home }), /1 run\(s\) verified, 0 failed/);
  writeFileSync(join(home, "rules.js"), rules(2).replace("[3, 1, 2]", "[4, 5]"));
  await assert.rejects(serve(home, ["--game", "rules.js"]), /its version is still 1/);
});
