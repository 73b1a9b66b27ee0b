// Honest runs beside a flood of slow ones and beside endless ones, and what a second worker adds.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, Session } from "sameluck";
import { built, mouseAt, timeOf } from "../support/games.js";
import {
  cleanUp,
  listen,
  onCores,
  run,
  SAMELUCK,
  serve,
  startPostgres,
  temporaryFolder,
  WORKLOADS,
} from "../support/programs.js";
import { figure } from "../support/rows.js";

/** @import { Row } from "../support/rows.js" */

const FLOODERS = 24;
const SNAKE_RUNS = 1000;
const REAL_RUNS = 12;
const HONEST_RUNS = 20;

/** Each client then names its own address. @type {(folder: string, rules: string) => ReturnType<typeof serve>} */
const serveBehindProxy = (folder, rules) =>
  serve(`sqlite:${folder}/db`, "--game", rules, "--arcade", "--trusted-proxy", "127.0.0.1");

/** @returns {Promise<Row>} */
async function besideAFlood() {
  const folder = temporaryFolder();
  const rules = join(folder, "loop.js");
  writeFileSync(
    rules,
    `export default { id: "loop", version: 1, setup: () => ({}), actions: () => [0], allows: () => true,
      step() { for (;;); }, scores: () => null };`,
  );
  const { url } = await serveBehindProxy(folder, rules);
  const client = new Client(url);
  const { date } = await client.daily("loop");
  const snakes = run([WORKLOADS, "snake", `${SNAKE_RUNS}`, date])
    .output.trim()
    .split("\n");

  const flooding = new AbortController();
  const statuses = new Set();
  /** Each is a client of its own. Half of them submit, and half ask for verdicts. @param {number} number */
  async function flood(number) {
    const path = number % 2 ? "/api/verify" : `/api/games/loop/daily/${date}/scores`;
    const authorization = `Bearer ${await client.createPlayer(`flood ${number}`)}`;
    const headers = {
      authorization,
      prefer: "respond-async",
      "x-forwarded-for": `192.0.2.${number}`,
    };
    for (let action = 0; ; action++) {
      const body = JSON.stringify({
        sameluck: 1,
        game: "loop",
        version: 1,
        seed: date,
        actions: [action],
      });
      const response = await fetch(url + path, {
        method: "POST",
        headers,
        body,
        signal: flooding.signal,
      });
      statuses.add(response.status);
      await response.arrayBuffer();
      await sleep(100);
    }
  }
  const floods = Promise.allSettled(Array.from({ length: FLOODERS }, (_, number) => flood(number)));
  const token = await client.createPlayer("honest");
  /** @type {number[]} */
  const waits = [];
  for (const replay of snakes) {
    waits.push(await timeOf(() => client.submit(token, date, JSON.parse(replay))));
    await sleep(20);
  }
  flooding.abort();
  await floods;
  assert.ok(
    [202, 429, 503].every((status) => statuses.has(status)),
    `the flood got ${[...statuses]}`,
  );
  const p99 = waits.sort((a, b) => a - b)[Math.floor(0.99 * waits.length)];
  const work = `A Snake submission while ${FLOODERS} clients send endless runs, 99th percentile`;
  return { work, ours: figure(p99, "ms"), beside: "250 ms allowed", ratio: p99 / 250, atMost: 1 };
}

/** @returns {Promise<Row>} */
async function besideEndlessRuns() {
  const folder = temporaryFolder();
  const rules = join(folder, "churn.js");
  writeFileSync(
    rules,
    `export default { id: "churn", version: 1, setup: () => ({ n: 1 }), actions: () => ["work", "stop"],
      step(state, action) {
        for (let i = 0; i < 500_000; i++) state.n = (Math.imul(state.n, 31) + i) | 0;
        state.hasEnded = action === "stop";
      },
      scores: (state) => (state.hasEnded ? [1] : null) };`,
  );
  const { url } = await serveBehindProxy(folder, rules);
  const client = new Client(url);
  const { date, seed } = await client.daily("churn");
  /** @param {number} steps */
  const runOf = (steps) => ({
    sameluck: /** @type {const} */ (1),
    game: "churn",
    version: 1,
    seed,
    actions: ["work", "stop"],
    repeats: [steps, 1],
  });
  /** @param {number} steps */
  async function timeToRank(steps) {
    const token = await client.createPlayer("honest");
    return timeOf(() => client.submit(token, date, runOf(steps)));
  }
  // The first run starts Node, and the second finds how many steps take a second.
  await timeToRank(100);
  const stepsInASecond = Math.ceil(1_000_000 / (await timeToRank(1000)));

  for (const number of [1, 2, 3]) {
    const headers = {
      authorization: `Bearer ${await client.createPlayer(`greedy ${number}`)}`,
      prefer: "respond-async",
      "x-forwarded-for": `192.0.2.${number}`,
    };
    for (const steps of [4_000_000, 4_000_001, 4_000_002]) {
      const request = { method: "POST", headers, body: JSON.stringify(runOf(steps)) };
      const response = await fetch(`${url}/api/games/churn/daily/${date}/scores`, request);
      assert.equal(response.status, 202);
    }
  }
  let longest = 0;
  for (let sent = 0; sent < HONEST_RUNS; sent++) {
    longest = Math.max(longest, await timeToRank(stepsInASecond));
  }
  assert.match(await (await fetch(`${url}/metrics`)).text(), /^sameluck_queue_length (9|10)$/m);
  return {
    work: `A one-second run while three clients keep endless runs pending, slowest of ${HONEST_RUNS}`,
    ours: figure(longest / 1000, "s"),
    beside: "5 s allowed",
    ratio: longest / 5000,
    atMost: 1,
  };
}

/** @returns {Promise<Row>} */
async function secondWorker() {
  const { file, load } = await built("rapier.js", temporaryFolder());
  const { url: db } = startPostgres();
  const client = new Client((await serve(db, "--game", file, "--verifiers", "0")).url);
  const daily = await client.daily("stir-rapier");
  const session = new Session(await load(), daily);
  while (!session.scores()) session.act(mouseAt(session.steps()));

  async function submitOne() {
    const { score } = await client.submit(
      await client.createPlayer("player"),
      daily.date,
      session.replay(),
    );
    assert.equal(score, session.scores()?.[0]);
  }
  const rates = [];
  for (const workers of [1, 2]) {
    // Each has a core to itself, as on a machine of its own.
    const [taskset, list, cores] = onCores(workers);
    const flags = "--metrics-listen 127.0.0.1:0 --log-level error".split(" ");
    await listen([
      taskset,
      list,
      cores.split(",")[workers - 1],
      SAMELUCK,
      "worker",
      "--db",
      db,
      ...flags,
    ]);
    // Node is started, and has compiled the rules, before the clock runs.
    await Promise.all([submitOne(), submitOne()]);
    const time = await timeOf(() => Promise.all(Array.from({ length: REAL_RUNS }, submitOne)));
    rates.push((REAL_RUNS * 60_000) / time);
  }
  const ours = figure(rates[1], "a minute");
  const beside = `${figure(rates[0], "a minute")}, one worker`;
  return {
    work: "Runs of 3 minutes of Rapier, two workers",
    ours,
    beside,
    ratio: rates[1] / rates[0],
    atLeast: 1.7,
  };
}

export default async function* () {
  yield await besideAFlood();
  cleanUp();
  yield await besideEndlessRuns();
  cleanUp();
  yield await secondWorker();
}
