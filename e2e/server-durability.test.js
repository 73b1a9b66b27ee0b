// Real processes that are killed, on real databases.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, ServerError, sfc32 } from "../js/src/node.js";
import { asOfFirstRelease, sameluck, serve, temporaryFolder } from "./support/binary.js";
import { startPostgres, withoutPostgres } from "./support/postgres.js";

const WRITERS = 6;
const LIMIT = { timeout: 300_000 };

/** Ten ticks to the right end at the wall, whatever the seed. */
const snakeRun = ({ seed, version }) => ({
  sameluck: 1,
  game: "snake",
  version,
  seed,
  actions: ["none"],
  repeats: [10],
});

// The grace period keeps a board open if the day turns during a test.
const start = (folder, db) => serve(folder, ["--db", db, "--rate-limit", "0"]);

async function wholeBoard(client, game, date) {
  const rows = [];
  let after;
  do {
    const page = await client.board(game, date, { limit: 200, after });
    rows.push(...page.scores);
    after = page.next;
  } while (after);
  return rows;
}

/**
 * Sends new players' scores until each writer has had an error, which `disrupt` causes once `count`
 * are acknowledged. Gives the acknowledged scores by name, and the errors.
 */
async function writeUntil(client, daily, count, disrupt) {
  const acknowledged = new Map();
  const prefix = crypto.randomUUID().slice(0, 8);
  let disrupted;
  const write = async (_, writer) => {
    for (let n = 0; n < 1000; n++) {
      const name = `${prefix} ${writer} ${n}`;
      const token = await client.createPlayer(name);
      acknowledged.set(name, (await client.submit(token, daily.date, snakeRun(daily))).score);
      if (acknowledged.size >= count) disrupted ??= disrupt();
    }
  };
  const endings = await Promise.allSettled(Array.from({ length: WRITERS }, write));
  await disrupted;
  const errors = endings.map((ending) => ending.reason);
  assert.ok(acknowledged.size >= count, String(errors));
  return { acknowledged, errors };
}

async function requireOnBoard(client, date, acknowledged) {
  const rows = await wholeBoard(client, "snake", date);
  const stored = new Map(rows.map(({ name, score }) => [name, score]));
  const lost = [...acknowledged].filter(([name, score]) => stored.get(name) !== score);
  assert.deepEqual(lost, []);
}

async function survivesKills(db) {
  const folder = temporaryFolder();
  const luck = sfc32("kills");
  const all = [];
  let daily;
  for (let kill = 0; kill < 20; kill++) {
    const server = await start(folder, db);
    const client = new Client(server.url);
    daily ??= await client.daily("snake");
    const killing = () => server.stop("SIGKILL");
    const { acknowledged, errors } = await writeUntil(client, daily, luck.int(3, 15), killing);
    assert.ok(!errors.some((error) => error instanceof ServerError), String(errors));
    all.push(...acknowledged);
  }
  const server = await start(folder, db);
  await requireOnBoard(new Client(server.url), daily.date, all);
  await assert.rejects(requireOnBoard(new Client(server.url), daily.date, [["never sent", 0]]));
  assert.equal(await server.stop(), 0);
}

test("20 kills under load lose no acknowledged score on SQLite", LIMIT, () =>
  survivesKills("sqlite:scores.db"),
);

test("a backup that is made under load can be served", LIMIT, async () => {
  const folder = temporaryFolder();
  const server = await start(folder, "sqlite:sameluck.db");
  const client = new Client(server.url);
  const daily = await client.daily("snake");
  const token = await client.createPlayer("before");
  const { score } = await client.submit(token, daily.date, snakeRun(daily));
  const backUp = (file) => sameluck(["admin", "backup", file], { cwd: folder, stdio: "pipe" });
  await writeUntil(client, daily, 10, () => {
    try {
      backUp("it's a copy?.db");
    } finally {
      server.stop("SIGKILL");
    }
  });
  assert.equal(statSync(join(folder, "it's a copy?.db")).mode & 0o077, 0);
  writeFileSync(join(folder, "precious"), "");
  assert.throws(() => backUp("precious"), /exists/);

  const restored = new Client((await start(folder, "sqlite:it's a copy?.db")).url);
  assert.ok((await wholeBoard(restored, "snake", daily.date)).length > 10);
  assert.equal((await restored.standing(token, "snake", daily.date)).best, score);
});

test("on PostgreSQL", { ...LIMIT, skip: withoutPostgres }, async (t) => {
  const postgres = await startPostgres(t);
  const folder = temporaryFolder();
  // Both set up the empty database at once.
  const servers = await Promise.all([start(folder, postgres.url), start(folder, postgres.url)]);
  const clients = servers.map((server) => new Client(server.url));

  await t.test(
    "two servers agree on a dealt game played through both, and on its board",
    async () => {
      const [daily, other] = await Promise.all(clients.map((client) => client.daily("guess")));
      assert.deepEqual(other, daily);
      const token = await clients[0].createPlayer("both");
      let position = await clients[1].joinDealt(token, "guess", daily.date);
      while (!position.scores) {
        const { step, view } = position;
        const act = (client) =>
          client.actDealt(token, "guess", daily.date, step, (view.low + view.high) >> 1);
        position = await act(clients[step % 2]);
        assert.deepEqual(await act(clients[1 - (step % 2)]), position);
      }
      for (const client of clients) {
        const row = { rank: 1, name: "both", score: position.step, run: 1 };
        assert.deepEqual(asOfFirstRelease(await wholeBoard(client, "guess", daily.date)), [row]);
      }
    },
  );

  await t.test(
    "the servers recover by themselves when the database crashes and returns",
    async () => {
      const daily = await clients[0].daily("snake");
      const { acknowledged, errors } = await writeUntil(clients[0], daily, 10, postgres.crash);
      for (const { status, retryAfter, message } of errors) {
        assert.deepEqual([status, retryAfter], [503, 1], message);
      }
      const health = async (server) => (await fetch(`${server.url}/healthz`)).status;
      assert.equal(await health(servers[1]), 503);
      await postgres.start();
      for (const [n, client] of clients.entries()) {
        for (let tries = 0; tries < 50 && (await health(servers[n])) !== 200; tries++)
          await sleep(100);
        await requireOnBoard(client, daily.date, acknowledged);
        await client.submit(await client.createPlayer("after"), daily.date, snakeRun(daily));
        assert.ok(!servers[n].log().includes("only-for-tests"));
        assert.equal(await servers[n].stop(), 0);
      }
    },
  );

  await t.test("20 kills under load lose no acknowledged score", () => survivesKills(postgres.url));
});
