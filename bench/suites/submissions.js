// Verified and durable submissions of Snake, beside a minimal server in Node with SQLite.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "sameluck";
import {
  ask,
  listen,
  onCores,
  run,
  serve,
  temporaryFolder,
  WORKLOADS,
} from "../support/programs.js";
import { figure } from "../support/rows.js";

const RUNS_A_PLAYER = 4;
const ROUNDS = 3;

/** @typedef {{seconds: number, p99: number, board: string[]}} Round */

/**
 * Sends all of `replays` to a new server, and reads its board.
 * @param {(database: string) => ReturnType<typeof listen>} start
 * @param {{date: string, replays: string[], connections: number}} load
 * @returns {Promise<Round>}
 */
async function round(start, { date, replays, connections }) {
  const folder = temporaryFolder();
  const { url, stop } = await start(join(folder, "scores.db"));
  const client = new Client(url);
  const requests = join(folder, "requests");
  /** @type {string[]} */
  const tokens = [];
  while (tokens.length < replays.length / RUNS_A_PLAYER) {
    tokens.push(await client.createPlayer(`player ${tokens.length}`));
  }
  const falsified = JSON.parse(replays[0].replace('"scores":[', '"scores":[1'));
  await assert.rejects(client.submit(tokens[0], date, falsified), { status: 422 });

  const lines = replays.map((replay, index) => `${tokens[index % tokens.length]}\t${replay}`);
  writeFileSync(requests, lines.join("\n"));
  const route = [new URL(url).host, `/api/games/snake/daily/${date}/scores`];
  const timing = ask(onCores(2, WORKLOADS, "load", ...route, requests, `${connections}`));

  // The peer's connections of the set-up have timed out meanwhile, and fetch must get to see that.
  await new Promise((done) => setTimeout(done, 50));
  const board = [];
  let after;
  do {
    const page = await client.board("snake", date, { limit: 200, after });
    board.push(...page.scores.map(({ rank, name, score }) => `${rank} ${name} ${score}`));
    after = page.next ?? undefined;
  } while (after);
  stop();
  assert.equal(board.length, tokens.length);
  return { ...timing, board: board.sort() };
}

export default async function* () {
  const date = new Date().toISOString().slice(0, 10);
  const all = [...new Set(run([WORKLOADS, "snake", "22000", date]).output.trim().split("\n"))];
  assert.ok(all.length >= 20_000);
  /** @type {Parameters<typeof round>[0][]} */
  const servers = [
    (file) => serve(`sqlite:${file}`),
    (file) => listen(onCores(2, "node", "bench/peers/server.js", file, date)),
  ];
  for (const [connections, count] of [
    [64, 20_000],
    [1, 4000],
  ]) {
    /** @type {Round[][]} */
    const rounds = [[], []];
    for (let turn = 0; turn < 2 * ROUNDS; turn++) {
      const load = { date, replays: all.slice(0, count), connections };
      rounds[turn % 2].push(await round(servers[turn % 2], load));
    }
    const [ours, peer] = rounds.map((own) => own.sort((a, b) => a.seconds - b.seconds)[0]);
    assert.deepEqual(ours.board, peer.board);
    const isCrowd = connections > 1;
    const work = `Durable submissions, ${connections} at a time`;
    yield {
      work,
      ours: figure(count / ours.seconds, "a second"),
      beside: `${figure(count / peer.seconds, "a second")}, Node and SQLite`,
      ratio: peer.seconds / ours.seconds,
      atLeast: isCrowd ? 3 : 1,
    };
    yield {
      work: `${work}, 99th percentile`,
      ours: figure(1000 * ours.p99, "ms"),
      beside: `${figure(1000 * peer.p99, "ms")}, Node and SQLite`,
      ratio: ours.p99 / peer.p99,
      ...(isCrowd && { atMost: 1 }),
    };
  }
}
