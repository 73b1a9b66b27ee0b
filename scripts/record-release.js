#!/usr/bin/env node
// Records what users store with this release, and its public names, in testdata/releases/VERSION.
// It needs `cargo build`, PostgreSQL and the sqlite3 command. See docs/contributing/releasing.md.

import {
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as library from "sameluck";
import { climb, fillBoards } from "./release/boards.js";
import { BINARY, run, withServer } from "./release/server.js";
import { fillLocalStorage } from "./release/storage.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const MODULES = "crates/sameluck-games/modules";
const GAMES = "snake guess memory roulette craps blackjack slots crazy-eights".split(" ");
const GENERATORS = "sfc32 mulberry32 arduino chacha20 seedrandom alea python java".split(" ");

const { version, exports } = JSON.parse(readFileSync("js/package.json", "utf8"));
const folder = join("testdata/releases", version);
// This fails if the folder exists: what a release has stored never changes.
mkdirSync(folder);

const sealed = join(folder, "sealed.js");
run(BINARY, "build", "scripts/release/ladder.js", "--out", sealed);
const { default: load } = await import(pathToFileURL(sealed).href);

const page = join(folder, "page.js");
run(BINARY, "build", "scripts/release/keys/rules.js", "--out", page);
const pageRun = JSON.parse(run(BINARY, "run", page, "--seed", "level", "--bot", "random"));

/** @type {(name: string, values: unknown[]) => void} */
const writeLines = (name, values) =>
  writeFileSync(join(folder, name), values.map((value) => `${JSON.stringify(value)}\n`).join(""));

async function recordGames() {
  /** @type {unknown[]} */
  const replays = [];
  /** @type {unknown[]} */
  const saves = [];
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

async function recordSealedGame() {
  const replay = (await climb(load, version, 3)).replay();
  const halfway = await library.Session.fromReplay(load, replay, { steps: 18 });
  writeLines("sealed.jsonl", [replay, JSON.parse(halfway.save())]);
}

function recordGenerators() {
  const states = GENERATORS.map((name) => {
    const generator = library.createGenerator({ name }, version);
    generator.word();
    return { state: generator.state(), words: Array.from({ length: 20 }, () => generator.word()) };
  });
  writeLines("generators.jsonl", states);
}

/** Two runs of TypeScript rules, a dealt game that has ended, and one that has not. @param {library.Client} client */
async function fillDays(client) {
  const one = await client.createPlayer("één");
  const two = await client.createPlayer("二");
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
  const { paths } = await (await fetch(`${client.server}/api/openapi.json`)).json();
  return { facts: { date, token: two, secret, boards }, paths };
}

/** @param {library.Client} client */
async function fillPageBoard(client) {
  const challenge = await client.challenge("keys", "level");
  await client.submit(await client.createPlayer("typist"), challenge, pageRun);
}

/** @param {string} db */
async function fill(db) {
  await withServer(["--db", db, "--game", page], fillPageBoard);
  const flags = ["--db", db, "--arcade", "--game", "examples/snake/rules.ts", "--game", sealed];
  const { facts, paths } = await withServer(flags, fillDays);
  return { facts: { ...facts, ladder: await fillBoards(flags, load) }, paths };
}

/** @type {(server: string, profiles: string) => void} */
function recordNativeClient(server, profiles) {
  const example = ["run", "--quiet", "--package", "sameluck-client", "--example"];
  run("cargo", ...example, "keep_run", join(folder, "outbox"));
  run("cargo", ...example, "pause_run", server, profiles);
  const [profile] = readdirSync(profiles);
  cpSync(join(profiles, profile), join(folder, "profile"), { recursive: true });
}

async function recordDatabases() {
  // The modules of the games that nobody played would add two megabytes.
  const prune = "DELETE FROM rules WHERE game NOT IN ('snake', 'guess', 'ladder', 'keys')";
  const scratch = mkdtempSync(join(tmpdir(), "sameluck-release-"));
  const file = join(scratch, "scores.db");
  const sqlite = await fill(`sqlite:${file}`);
  run("sqlite3", file, `${prune}; VACUUM`);
  copyFileSync(file, join(folder, "scores.sqlite"));

  const url = run("scripts/postgres", "start", scratch);
  const programs = run("scripts/postgres", "find");
  const postgres = await fill(url);
  run(join(programs, "psql"), url, "--command", prune);
  const dump = run(join(programs, "pg_dump"), url, "--inserts", "--no-owner", "--no-privileges");
  writeFileSync(join(folder, "postgres.sql"), `${dump}\n`);
  run("scripts/postgres", "stop", scratch);
  writeLines("databases.json", [{ sqlite: sqlite.facts, postgres: postgres.facts }]);

  await withServer(["--db", `sqlite:${file}`, "--arcade", "--game", sealed], async ({ server }) => {
    writeLines("local-storage.json", [
      await fillLocalStorage(server, sqlite.facts.ladder.token, load),
    ]);
    recordNativeClient(server, join(scratch, "profiles"));
  });
  rmSync(scratch, { recursive: true });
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
await recordSealedGame();
recordGenerators();
writeLines("page.jsonl", [pageRun]);
const paths = await recordDatabases();
// The elements' entries are meant for a page.
const entries = Object.keys(exports).filter((entry) => !/elements|json/.test(entry));
const namesOf = async (/** @type {string} */ entry) => [entry, Object.keys(await import(entry))];
const names = {
  entries: Object.keys(exports),
  exports: Object.fromEntries(
    await Promise.all(entries.map((entry) => namesOf(entry.replace(".", "sameluck")))),
  ),
  methods: Object.fromEntries(
    [library.Session, library.Client, library.Ghost, library.Guest, library.Outbox].map(
      ({ name, prototype }) => [name, Object.getOwnPropertyNames(prototype)],
    ),
  ),
  commands: Object.fromEntries(commands()),
  routes: Object.fromEntries(Object.keys(paths).map((path) => [path, Object.keys(paths[path])])),
};
writeFileSync(join(folder, "names.json"), `${JSON.stringify(names, null, 2)}\n`);
