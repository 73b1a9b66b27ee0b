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
    (file) => serve(`sqlite:${file}`, "--game", "bench/ours/snake.js"),
    (file) => serve(`sqlite:${file}`),
    (file) => listen(onCores(2, "node", "bench/peers/server.js", file, date)),
  ];
  for (const [connections, count] of [
    [64, 20_000],
    [1, 4000],
  ]) {
    const load = { date, replays: all.slice(0, count), connections };
    /** @type {Round[][]} */
    const rounds = servers.map(() => []);
    for (let turn = 0; turn < ROUNDS; turn++) {
      for (const [index, start] of servers.entries()) rounds[index].push(await round(start, load));
    }
    const [script, native, peer] = rounds.map(
      (own) => own.sort((a, b) => a.seconds - b.seconds)[0],
    );
    /** @param {Round} best */
    const speed = ({ seconds, p99 }) =>
      `${figure(count / seconds, "a second")}, p99 ${figure(1000 * p99, "ms")}`;
    for (const [rules, ours] of Object.entries({ JavaScript: script, "native Rust": native })) {
      assert.deepEqual(ours.board, peer.board);
      yield {
        work: `Snake in ${rules}, ${connections} at a time`,
        ours: speed(ours),
        beside: `${speed(peer)}, Node and SQLite`,
        ratio: peer.seconds / ours.seconds,
      };
    }
  }
}
