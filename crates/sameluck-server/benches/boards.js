// What a board page and a player's rank cost at 1,000,000 scores, against 100,000.
//   node crates/sameluck-server/benches/boards.js [postgres]
// It fills the boards with the sqlite3 or psql command, and times requests to the real server.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "../../../js/src/node.js";
import { BINARY, cleanUps, ROOT, serve, temporaryFolder } from "./support.js";

const SIZES = [100_000, 1_000_000];
const PLAYERS_ASKED = 100;
const ROUNDS = 5;
/** Player n's score on each board, in SQL. */
const BOARDS = [
  { name: "50 different scores", date: "2001-01-01", score: "id * 7919 % 50" },
  { name: "all scores different", date: "2001-01-02", score: "id * 2654435761 % 4294967311" },
];

/** @type {(command: string, ...args: string[]) => Promise<string>} */
const run = async (command, ...args) => (await promisify(execFile)(command, args)).stdout.trim();

/** @returns {Promise<{url: string, sql: (text: string) => Promise<string>}>} */
async function newDatabase() {
  const folder = temporaryFolder();
  if (process.argv[2] !== "postgres") {
    const file = join(folder, "scores.db");
    const quickly = "PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;";
    return { url: `sqlite:${file}`, sql: (text) => run("sqlite3", "-bail", file, quickly + text) };
  }
  const script = join(ROOT, "scripts/postgres");
  const [url, psql] = [await run(script, "start", folder), join(await run(script, "find"), "psql")];
  cleanUps.push(() => execFileSync(script, ["stop", folder]));
  // Foreign keys go unchecked while filling, as in the sqlite3 command.
  const quickly = "SET session_replication_role = replica;";
  return { url, sql: (text) => run(psql, "-qtA", url, "-c", quickly + text) };
}

/** @param {number} size */
async function filledServer(size) {
  const { url, sql } = await newDatabase();
  const client = new Client((await serve(url)).url);
  const tokens = [];
  for (let n = 1; n <= PLAYERS_ASKED; n++) tokens.push(await client.createPlayer(`player ${n}`));
  const bytes = url.startsWith("sqlite") ? "BLOB" : "BYTEA";
  const boards = BOARDS.map(
    ({ date, score }, index) => `
      INSERT INTO challenges (game, date, version, seed, options, dealing, closes_at, accepts_until)
        VALUES ('snake', '${date}', 1, '${date}', '{}', 'none', 0, 0);
      INSERT INTO runs (challenge, player, replay_sha256, score, place, created_at, replay)
        SELECT ${index + 1}, id, token_sha256, ${score}, -(${score}), '', '' FROM players ORDER BY id;`,
  );
  await sql(`
    WITH RECURSIVE ids (n) AS (SELECT ${PLAYERS_ASKED + 1} UNION ALL SELECT n + 1 FROM ids WHERE n < ${size})
      INSERT INTO players (name, token_sha256, created_at)
      SELECT 'player ' || n, CAST(CAST(n AS TEXT) AS ${bytes}), '' FROM ids;
    ${boards.join("")}
    INSERT INTO bests SELECT challenge, player, id, score, place FROM runs;
    WITH levels (bits) AS (VALUES (0), (6), (12), (18), (24), (30), (36), (42), (48))
      INSERT INTO tallies SELECT challenge, bits, (place + 9007199254740992) >> bits, COUNT(*)
      FROM bests, levels GROUP BY 1, 2, 3;
    ${bytes === "BYTEA" ? "ANALYZE;" : ""}`);

  // For each board and player asked: their row, and the cursor of the page that follows it.
  /** @type {{rank: number, best: number, run: number}[][]} */
  const rows = [];
  for (const [index, { date }] of BOARDS.entries()) {
    rows.push([]);
    for (const token of tokens) rows[index].push(await client.standing(token, "snake", date));
    for (const { rank, best } of rows[index].slice(0, 3)) {
      const better = await sql(
        `SELECT COUNT(*) FROM bests WHERE challenge = ${index + 1} AND place < ${-best};`,
      );
      assert.equal(rank, 1 + Number(better));
    }
  }
  return { client, tokens, rows };
}

/** @param {number[]} times */
const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;

console.log(`${BINARY}: milliseconds a request, at ${SIZES.join(" and ")} scores`);
const servers = [await filledServer(SIZES[0]), await filledServer(SIZES[1])];
let worst = 0;
for (const [index, { name, date }] of BOARDS.entries()) {
  /** @type {Record<string, (server: typeof servers[0], player: number) => Promise<unknown>>} */
  const requests = {
    "first page": ({ client }) => client.board("snake", date),
    "page in the middle": ({ client, rows }, player) => {
      const { best, run } = rows[index][player];
      return client.board("snake", date, { after: `${-best}_${run}` });
    },
    "player's rank": ({ client, tokens }, player) => client.standing(tokens[player], "snake", date),
  };
  for (const [kind, request] of Object.entries(requests)) {
    // The servers take turns and each request counts at its quickest, to keep other work out.
    const times = servers.map(() => Array(PLAYERS_ASKED).fill(Infinity));
    for (let n = 0; n < 2 * ROUNDS * PLAYERS_ASKED; n++) {
      const [server, player, started] = [n % 2, (n >> 1) % PLAYERS_ASKED, performance.now()];
      await request(servers[server], player);
      times[server][player] = Math.min(times[server][player], performance.now() - started);
    }
    const [small, large] = times.map(mean);
    worst = Math.max(worst, large / small);
    console.log(
      `${name}, ${kind}: ${small.toFixed(2)}, ${large.toFixed(2)}, ratio ${(large / small).toFixed(2)}`,
    );
  }
}
console.log(`worst ratio ${worst.toFixed(2)}; the target is at most 2`);
process.exit(worst <= 2 ? 0 : 1);
