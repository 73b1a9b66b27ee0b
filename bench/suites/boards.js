// What a board page and a player's rank cost at 1,000,000 scores, against 1,000.
// It fills the boards with the sqlite3 or psql command, and times requests to the real server.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "sameluck";
import { serve, startPostgres, temporaryFolder } from "../support/programs.js";
import { figure } from "../support/rows.js";

const SIZES = [1000, 1_000_000];
const PLAYERS_ASKED = 100;
const ROUNDS = 5;
const NO_TIEBREAK = `${-(2 ** 53)}`;
/** Player n's score on each board, in SQL: one of 50, all different, or one of 3 with a tiebreak. */
const BOARDS = [
  { date: "2001-01-01", score: "id * 7919 % 50" },
  { date: "2001-01-02", score: "id * 2654435761 % 4294967311" },
  { date: "2001-01-03", score: "id % 3", tiebreak: "id * 2654435761 % 4294967311" },
];

/** @type {(command: string, ...args: string[]) => Promise<string>} */
const run = async (command, ...args) => (await promisify(execFile)(command, args)).stdout.trim();

/** @typedef {{url: string, sql: (text: string) => Promise<string>}} Database */

/** @returns {Promise<Database>} */
async function newSqlite() {
  const file = join(temporaryFolder(), "scores.db");
  const quickly = "PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;";
  return { url: `sqlite:${file}`, sql: (text) => run("sqlite3", "-bail", file, quickly + text) };
}

/** @returns {Promise<Database>} */
async function newPostgres() {
  const { url, psql } = startPostgres();
  // Foreign keys go unchecked while filling, as in the sqlite3 command.
  const quickly = "SET session_replication_role = replica;";
  return { url, sql: (text) => run(psql, "-qtA", url, "-c", quickly + text) };
}

/**
 * @param {Database} database
 * @param {number} size
 */
async function filledServer({ url, sql }, size) {
  const client = new Client((await serve(url)).url);
  const tokens = [];
  for (let n = 1; n <= PLAYERS_ASKED; n++) tokens.push(await client.createPlayer(`player ${n}`));
  const bytes = url.startsWith("sqlite") ? "BLOB" : "BYTEA";
  const boards = BOARDS.map(
    ({ date, score, tiebreak = NO_TIEBREAK }, index) => `
      INSERT INTO challenges (game, date, version, seed, options, dealing, closes_at, accepts_until)
        VALUES ('snake', '${date}', 1, '${date}', '{}', 'none', 0, 0);
      INSERT INTO runs (challenge, player, replay_sha256, score, place, tiebreak, created_at, replay)
        SELECT ${index + 1}, id, token_sha256, ${score}, -(${score}), ${tiebreak}, '', '' FROM players ORDER BY id;`,
  );
  await sql(`
    WITH RECURSIVE ids (n) AS (SELECT ${PLAYERS_ASKED + 1} UNION ALL SELECT n + 1 FROM ids WHERE n < ${size})
      INSERT INTO players (name, token_sha256, created_at)
      SELECT 'player ' || n, CAST(CAST(n AS TEXT) AS ${bytes}), '' FROM ids;
    ${boards.join("")}
    INSERT INTO bests SELECT challenge, player, id, score, place, tiebreak FROM runs;
    WITH levels (bits) AS (VALUES (0), (6), (12), (18), (24), (30), (36), (42), (48))
      INSERT INTO tallies SELECT challenge, bits, (place + 9007199254740992) >> bits, COUNT(*)
      FROM bests, levels GROUP BY 1, 2, 3;
    WITH levels (bits) AS (VALUES (0), (6), (12), (18), (24), (30), (36), (42), (48))
      INSERT INTO tie_tallies SELECT challenge, place, bits, (tiebreak + 9007199254740992) >> bits, COUNT(*)
      FROM bests, levels WHERE tiebreak > ${NO_TIEBREAK} GROUP BY 1, 2, 3, 4;
    ${bytes === "BYTEA" ? "ANALYZE;" : ""}`);

  // For each board and player asked: their row, and the cursor of the page that follows it.
  /** @type {{rank: number, best: number, run: number, tiebreak?: number}[][]} */
  const rows = [];
  for (const [index, { date }] of BOARDS.entries()) {
    rows.push([]);
    for (const token of tokens) rows[index].push(await client.standing(token, "snake", date));
    for (const { rank, best, tiebreak = NO_TIEBREAK } of rows[index].slice(0, 3)) {
      const better = await sql(
        `SELECT COUNT(*) FROM bests WHERE challenge = ${index + 1} AND (place, tiebreak) < (${-best}, ${tiebreak});`,
      );
      assert.equal(rank, 1 + Number(better));
    }
  }
  return { client, tokens, rows };
}

/** @param {number[]} times */
const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;

/**
 * The milliseconds of each kind of request, on each of two servers.
 * @param {Awaited<ReturnType<typeof filledServer>>[]} servers
 */
async function timeRequests(servers) {
  const pairs = [];
  for (const [index, { date }] of BOARDS.entries()) {
    /** @type {((server: typeof servers[0], player: number) => Promise<unknown>)[]} */
    const requests = [
      ({ client }) => client.board("snake", date),
      ({ client, rows }, player) => {
        const { best, run, tiebreak = NO_TIEBREAK } = rows[index][player];
        return client.board("snake", date, { after: `${-best}_${run}_${tiebreak}` });
      },
      ({ client, tokens }, player) => client.board("snake", date, { around: tokens[player] }),
      ({ client, tokens }, player) => client.standing(tokens[player], "snake", date),
    ];
    for (const request of requests) {
      // The servers take turns and each request counts at its quickest, to keep other work out.
      const times = servers.map(() => Array(PLAYERS_ASKED).fill(Infinity));
      for (let n = 0; n < 2 * ROUNDS * PLAYERS_ASKED; n++) {
        const server = n % 2;
        const player = (n >> 1) % PLAYERS_ASKED;
        const started = performance.now();
        await request(servers[server], player);
        times[server][player] = Math.min(times[server][player], performance.now() - started);
      }
      pairs.push(times.map(mean));
    }
  }
  return pairs;
}

export default async function* () {
  for (const [engine, create] of Object.entries({ SQLite: newSqlite, PostgreSQL: newPostgres })) {
    const servers = [];
    for (const size of SIZES) servers.push(await filledServer(await create(), size));
    const pairs = await timeRequests(servers);
    const [[small, large]] = pairs.sort((a, b) => b[1] / b[0] - a[1] / a[0]);
    yield {
      work: `A page or a rank among 1,000,000 scores, and 1,000; ${engine}`,
      ours: figure(large, "ms"),
      beside: figure(small, "ms"),
      ratio: large / small,
      atMost: 2,
    };
  }
}
