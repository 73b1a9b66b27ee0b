// How long the console's slowest page takes on a board of 1,000,000 runs by as many players.
// It fills the board with the sqlite3 or psql command, and times requests to the real console.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "sameluck";
import {
  listen,
  run,
  SAMELUCK,
  serve,
  startPostgres,
  temporaryFolder,
} from "../support/programs.js";
import { figure } from "../support/rows.js";

const RUNS = 1_000_000;
const ROUNDS = 3;
const QUICK_MILLISECONDS = 1000;
const PAGES = [
  "boards",
  "boards/1",
  `boards/1?after=-500_${RUNS / 2}`,
  "boards/1/suspects?depth=1",
  "players?name=",
  "players?name=player",
  "players?name=nobody",
  "players/7",
  `runs/${RUNS / 2}`,
  "activity?days=90",
  "queue",
  "rejected",
  "removed",
];

/** @param {string} bytes The database's name for a string of bytes. */
const filling = (bytes) => `
  WITH RECURSIVE ids (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM ids WHERE n < ${RUNS})
    INSERT INTO players (name, token_sha256, created_at)
    SELECT 'player ' || n, CAST(CAST(n AS TEXT) AS ${bytes}), '' FROM ids;
  INSERT INTO runs (challenge, player, replay_sha256, score, place, created_at, replay)
    SELECT 1, id, token_sha256, id % 1000, -(id % 1000), '',
      '{"sameluck":1,"game":"snake","version":1,"seed":"1","actions":["up"]}' FROM players ORDER BY id;
  INSERT INTO bests (challenge, player, run, score, place) SELECT 1, player, id, score, place FROM runs;
  WITH levels (bits) AS (VALUES (0), (6), (12), (18), (24), (30), (36), (42), (48)),
    scores AS (SELECT place, COUNT(*) AS players FROM bests GROUP BY place)
    INSERT INTO tallies SELECT 1, bits, (place + 9007199254740992) >> bits, SUM(players)
    FROM scores, levels GROUP BY 2, 3;`;

function sqlite() {
  const file = join(temporaryFolder(), "scores.db");
  const statements = `PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; ${filling("BLOB")}`;
  return { url: `sqlite:${file}`, fill: ["sqlite3", "-bail", file, statements] };
}

function postgres() {
  const { url, psql } = startPostgres();
  const statements = `SET session_replication_role = replica; ${filling("BYTEA")} ANALYZE;`;
  return { url, fill: [psql, "-q", url, "-c", statements] };
}

/** A page counts at its quickest, to keep other work out. @param {string} url */
async function millisecondsOf(url) {
  let quickest = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    const response = await fetch(url);
    assert.equal(response.status, 200, await response.text());
    quickest = Math.min(quickest, performance.now() - started);
  }
  return quickest;
}

export default async function* () {
  for (const [engine, create] of Object.entries({ SQLite: sqlite, PostgreSQL: postgres })) {
    const database = create();
    await new Client((await serve(database.url)).url).daily("snake");
    run(database.fill);
    const { url } = await listen([SAMELUCK, "admin", "console", "--db", database.url]);
    const { board } = await (await fetch(`${url}api/boards/1`)).json();
    assert.equal(board.players, RUNS);
    const times = [];
    for (const page of PAGES) times.push(await millisecondsOf(`${url}api/${page}`));
    const slowest = Math.max(...times);
    yield {
      work: `The console's slowest page, among 1,000,000 runs and players; ${engine}`,
      ours: figure(slowest, "ms"),
      beside: figure(QUICK_MILLISECONDS, "ms"),
      ratio: slowest / QUICK_MILLISECONDS,
      atMost: 1,
    };
  }
}
