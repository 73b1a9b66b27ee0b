#!/usr/bin/env node
// Records what users store with this release, and its public names, in testdata/releases/VERSION.
// It needs `cargo build`, PostgreSQL and the sqlite3 command. See docs/reference/compatibility.md.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import * as library from "sameluck";
import * as math from "sameluck/math";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const BINARY = join(process.env.CARGO_TARGET_DIR ?? "target", "debug/sameluck");
const MODULES = "crates/sameluck-games/modules";
const GAMES = "snake guess memory roulette craps blackjack slots crazy-eights".split(" ");

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 }).trim();

const { version, exports } = JSON.parse(readFileSync("js/package.json", "utf8"));
const folder = join("testdata/releases", version);
// This fails if the folder exists: what a release has stored never changes.
mkdirSync(folder);

/** @type {(name: string, values: unknown[]) => void} */
const writeLines = (name, values) =>
  writeFileSync(join(folder, name), values.map((value) => `${JSON.stringify(value)}\n`).join(""));

async function recordGames() {
  const [replays, saves] = [/** @type {unknown[]} */ ([]), /** @type {unknown[]} */ ([])];
  for (const id of GAMES) {
    const replay = JSON.parse(run(BINARY, "run", id, "--seed", version, "--bot", "random"));
    const game = await library.loadWasmGame(readFileSync(`${MODULES}/${id}.wasm`));
    const steps = library.Session.fromReplay(game, replay).steps() >> 1;
    replays.push(replay);
    saves.push(JSON.parse(library.Session.fromReplay(game, replay, { steps }).save()));
  }
  writeLines("replays.jsonl", replays);
  writeLines("saves.jsonl", saves);
  copyFileSync(`${MODULES}/guess.wasm`, join(folder, "guess.wasm"));
}

function recordGenerators() {
  const states = ["sfc32", "mulberry32", "arduino", "chacha20"].map((name) => {
    const generator = library.createGenerator({ name }, version);
    generator.word();
    return { state: generator.state(), words: Array.from({ length: 20 }, () => generator.word()) };
  });
  writeLines("generators.jsonl", states);
}

/** Two runs of TypeScript rules, a dealt game that has ended, and one that has not. @param {string} db */
async function fill(db) {
  const flags = ["--db", db, "--listen", "127.0.0.1:0", "--game", "examples/snake/rules.ts"];
  const server = spawn(BINARY, ["serve", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  const [url] = await once(createInterface(server.stdout), "line");
  const client = new library.Client(url);
  const [one, two] = [await client.createPlayer("één"), await client.createPlayer("二")];
  const { date } = await client.daily("snake");
  for (const [token, bot] of [
    [one, "greedy"],
    [two, "random"],
  ]) {
    const replay = run(BINARY, "run", "snake", "--seed", date, "--bot", bot);
    await client.submit(token, date, JSON.parse(replay));
  }
  let secret = 0;
  let game = await client.joinDealt(one, "guess", date);
  while (!game.scores) game = await client.actDealt(one, "guess", date, game.step, ++secret);
  await client.joinDealt(two, "guess", date);
  await client.actDealt(two, "guess", date, 0, secret === 50 ? 51 : 50);
  const boards = {
    snake: await client.board("snake", date),
    guess: await client.board("guess", date),
  };
  const { paths } = await (await fetch(`${url}/api/openapi.json`)).json();
  server.kill();
  await once(server, "exit");
  return { facts: { date, token: two, secret, boards }, paths };
}

async function recordDatabases() {
  // The modules of the games that nobody played would add two megabytes.
  const prune = "DELETE FROM rules WHERE game NOT IN ('snake', 'guess')";
  const scratch = mkdtempSync(join(tmpdir(), "sameluck-release-"));
  const file = join(scratch, "scores.db");
  const sqlite = await fill(`sqlite:${file}`);
  run("sqlite3", file, `${prune}; VACUUM`);
  copyFileSync(file, join(folder, "scores.sqlite"));

  const [url, programs] = [
    run("scripts/postgres", "start", scratch),
    run("scripts/postgres", "find"),
  ];
  const postgres = await fill(url);
  run(join(programs, "psql"), url, "--command", prune);
  const dump = run(join(programs, "pg_dump"), url, "--inserts", "--no-owner", "--no-privileges");
  writeFileSync(join(folder, "postgres.sql"), `${dump}\n`);
  run("scripts/postgres", "stop", scratch);
  rmSync(scratch, { recursive: true });
  writeLines("databases.json", [{ sqlite: sqlite.facts, postgres: postgres.facts }]);
  return sqlite.paths;
}

/** Each command, with its flags. @type {(...command: string[]) => [string, string[]][]} */
function commands(...command) {
  const help = run(BINARY, ...command, "-h");
  const names =
    help.match(/^Commands:\n(.*?)\n\n/ms)?.[1].match(/(?<=^ {2})(?!help)[a-z-]+/gm) ?? [];
  const flags = help.match(/(?<=^ {2}(?:-\w,| {3}) )--[a-z-]+/gm) ?? [];
  return [[command.join(" "), flags], ...names.flatMap((name) => commands(...command, name))];
}

await recordGames();
recordGenerators();
const paths = await recordDatabases();
const names = {
  entries: Object.keys(exports),
  exports: { sameluck: Object.keys(library), "sameluck/math": Object.keys(math) },
  methods: Object.fromEntries(
    [library.Session, library.Client].map(({ name, prototype }) => [
      name,
      Object.getOwnPropertyNames(prototype),
    ]),
  ),
  commands: Object.fromEntries(commands()),
  routes: Object.fromEntries(Object.keys(paths).map((path) => [path, Object.keys(paths[path])])),
};
writeFileSync(join(folder, "names.json"), `${JSON.stringify(names, null, 2)}\n`);
