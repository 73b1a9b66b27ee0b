// Slow runs of a game file, through the binary's servers and workers and the package's client.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "../js/src/node.js";
import {
  eventually,
  sameluck,
  serve,
  serveAgain,
  temporaryFolder,
  worker,
} from "./support/binary.js";
import { startPostgres, withoutPostgres } from "./support/postgres.js";

const LIMIT = { timeout: 180_000 };

const folder = temporaryFolder();
const RULES = join(folder, "sum.js");
writeFileSync(
  RULES,
  `export default { id: "sum", version: 1, setup: () => ({ n: 0 }), actions: () => [1, 10, 13],
    step(state, action) { while (action === 13); state.n += action; },
    scores: (state) => (state.n < 10 ? null : [state.n]) };`,
);

async function playerOf(server) {
  const client = new Client(server.url);
  const token = await client.createPlayer("a");
  const { date, seed } = await client.daily("sum");
  const replay = (actions) => ({ sameluck: 1, game: "sum", version: 1, seed, actions });
  return { replay, submit: (actions, how) => client.submit(token, date, replay(actions), how) };
}

const metricsOf = async ({ url }) => (await fetch(`${url}/metrics`)).text();

test("the client gets its verdict from a worker, though the server is killed meanwhile", {
  ...LIMIT,
  skip: withoutPostgres,
}, async (t) => {
  const { url: db } = await startPostgres(t);
  const flags = ["--db", db, "--game", RULES, "--verifiers", "0"];
  const first = await serve(folder, flags);
  const { submit, replay } = await playerOf(first);
  const verdicts = Promise.allSettled([submit([1, 10]), submit([1, 2])]);
  await eventually(async () => /status="202"} 2/.test(await metricsOf(first)));
  assert.match(first.log(), /"length":\d,"oldest_seconds":\d/);
  await first.stop("SIGKILL");

  const judge = await worker(db);
  await eventually(
    async () => (await metricsOf(judge)).match(/^sameluck_verdicts_total/gm)?.length === 2,
  );
  assert.match(judge.log(), /"game":"sum","reason":"illegal-action"/);
  await serveAgain(first, folder, flags);
  const [ranked, rejected] = await verdicts;
  assert.deepEqual(ranked.value, { score: 11, rank: 1, best: 11 });
  assert.deepEqual(
    [rejected.reason.status, rejected.reason.reason, rejected.reason.step],
    [422, "illegal-action", 1],
  );

  const out = join(folder, "rejected");
  assert.match(
    sameluck(["admin", "rejected", "--db", db, "--out", out]),
    /\n1\tsum\t.*\tillegal-action\t/,
  );
  assert.deepEqual(
    JSON.parse(readFileSync(join(out, "sum-illegal-action-1.json"), "utf8")),
    replay([1, 2]),
  );
  assert.equal(await judge.stop(), 0);
});

test(
  "a stop hands a run back at once, and an endless run is set aside and stays pending",
  LIMIT,
  async () => {
    const cwd = temporaryFolder();
    const queue = () => sameluck(["admin", "queue"], { cwd });
    const first = await serve(cwd, ["--game", RULES, "--time-budget", "1000"]);
    const giveUp = new AbortController();
    const sending = (await playerOf(first)).submit([13], { signal: giveUp.signal });
    const stillPending = assert.rejects(sending, { name: "AbortError" });
    await eventually(async () => /status="202"/.test(await metricsOf(first)));
    assert.equal(await first.stop(), 0);
    assert.match(queue(), /\t0\tpending\t\n$/);

    await serveAgain(first, cwd, ["--game", RULES, "--time-budget", "0.5"]);
    await eventually(() => /\t3\tset-aside\t.*--time-budget/.test(queue()));
    giveUp.abort();
    await stillPending;
    assert.equal(sameluck(["admin", "retry"], { cwd }), "1 run(s) will be tried again\n");
  },
);
