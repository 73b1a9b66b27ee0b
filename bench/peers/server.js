// A minimal server for one day of Snake: it authenticates, verifies by replay, stores the run
// durably, keeps each player's best, and answers with the rank. `node server.js DATABASE DATE`

import { createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import Database from "better-sqlite3";

const [file, date] = process.argv.slice(2);

// The hand-written loop, without the lines that read a file.
const loop = readFileSync(new URL("snake.cjs", import.meta.url), "utf8");
const scoreOf = new Function(`${loop.slice(0, loop.indexOf("for (const line"))} return score;`)();
const seed = [...date].reduce((hash, c) => Math.imul(hash ^ c.charCodeAt(0), 16777619), 2166136261);

const db = new Database(file);
db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
  CREATE TABLE players (id INTEGER PRIMARY KEY, name TEXT, token BLOB UNIQUE);
  CREATE TABLE runs (id INTEGER PRIMARY KEY, player INTEGER, hash BLOB, score INTEGER, replay TEXT,
    UNIQUE (player, hash));
  CREATE TABLE bests (player INTEGER PRIMARY KEY, score INTEGER);
  CREATE INDEX ranking ON bests (score)`);
const addPlayer = db.prepare("INSERT INTO players (name, token) VALUES (?, ?)");
const findPlayer = db.prepare("SELECT id FROM players WHERE token = ?").pluck();
const addRun = db.prepare(
  "INSERT OR IGNORE INTO runs (player, hash, score, replay) VALUES (?, ?, ?, ?)",
);
const raiseBest = db
  .prepare(`INSERT INTO bests VALUES (?, ?)
    ON CONFLICT DO UPDATE SET score = max(score, excluded.score) RETURNING score`)
  .pluck();
const rankOf = db.prepare("SELECT 1 + COUNT(*) FROM bests WHERE score > ?").pluck();
const board = db.prepare(`SELECT rank() OVER (ORDER BY score DESC) AS rank, name, score
  FROM bests JOIN players ON id = player`);

const sha256 = (text) => createHash("sha256").update(text).digest();

const store = db.transaction((player, score, body) => {
  const { changes } = addRun.run(player, sha256(body), score, body);
  const best = raiseBest.get(player, score);
  return [changes ? 201 : 200, { score, best, rank: rankOf.get(best) }];
});

function answer({ method, url, headers }, body) {
  if (method === "GET") return [200, { scores: board.all(), next: null }];
  if (url === "/api/players") {
    const token = randomBytes(32).toString("hex");
    addPlayer.run(JSON.parse(body).name, sha256(token));
    return [201, { token }];
  }
  const player = findPlayer.get(sha256(headers.authorization.slice("Bearer ".length)));
  if (!player) return [401, {}];
  const replay = JSON.parse(body);
  const score = replay.seed === date ? scoreOf({ ...replay, seed }) : undefined;
  return score === replay.result.scores[0] ? store(player, score, body) : [422, {}];
}

const server = createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const [status, json] = answer(request, Buffer.concat(chunks).toString());
    response.statusCode = status;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(json));
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
