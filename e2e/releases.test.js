// What every release has stored still opens in JavaScript, and its public names are still there.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  Client,
  Ghost,
  Guest,
  loadWasmGame,
  Outbox,
  restoreGenerator,
  Session,
  splitReplays,
  startRun,
  verify,
} from "sameluck";
import { eventually, ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";

const CLASSES = { Client, Ghost, Guest, Outbox, Session };
const lacking = (names, isThere) => names.filter((name) => !isThere(name));

for (const version of readdirSync(join(ROOT, "testdata/releases"))) {
  const path = (name) => join(ROOT, "testdata/releases", version, name);
  const lines = (name) => splitReplays(readFileSync(path(name)));

  test(`the replays and saves of ${version} play to their ends`, async () => {
    const saves = lines("saves.jsonl");
    for (const [index, replay] of lines("replays.jsonl").map(JSON.parse).entries()) {
      const module = join(ROOT, `crates/sameluck-games/modules/${replay.game}.wasm`);
      const game = await loadWasmGame(readFileSync(module));
      assert.deepEqual(verify(game, replay).scores, replay.result.scores);
      const actions = replay.actions.flatMap((a, run) => Array(replay.repeats?.[run] ?? 1).fill(a));
      for (const session of [Session.resume, Session.restore].map((f) => f(game, saves[index]))) {
        for (const action of actions.slice(session.steps())) session.act(action);
        assert.deepEqual(session.scores(), replay.result.scores);
      }
    }
  });

  test(`the generators of ${version} continue`, () => {
    for (const { state, words } of lines("generators.jsonl").map(JSON.parse)) {
      const generator = restoreGenerator(state);
      assert.deepEqual(
        Array.from(words, () => generator.word()),
        words,
      );
    }
  });

  test(`a module built with ${version} runs in both hosts`, async () => {
    const input = lines("replays.jsonl").find((line) => JSON.parse(line).game === "guess");
    const game = await loadWasmGame(readFileSync(path("guess.wasm")));
    assert.equal(verify(game, input, { strict: true }).valid, true);
    assert.match(sameluck(["verify", "-", "--game", path("guess.wasm")], { input }), /: valid/);
  });

  test(`the exports, flags and routes of ${version} are still there`, async () => {
    const names = JSON.parse(readFileSync(path("names.json")));
    const { exports } = JSON.parse(readFileSync(join(ROOT, "js/package.json")));
    const lost = lacking(names.entries, (entry) => entry in exports);
    for (const [entry, list] of Object.entries(names.exports)) {
      const module = await import(entry);
      lost.push(...lacking(list, (name) => name in module));
    }
    for (const [type, list] of Object.entries(names.methods)) {
      lost.push(...lacking(list, (name) => name in CLASSES[type].prototype));
    }
    for (const [command, flags] of Object.entries(names.commands)) {
      const help = sameluck([...command.split(" ").filter(Boolean), "-h"]).split(/\s+/);
      lost.push(...lacking(flags, (flag) => help.includes(flag)));
    }
    const { url } = await serve(temporaryFolder());
    const { paths } = await (await fetch(`${url}/api/openapi.json`)).json();
    for (const [route, methods] of Object.entries(names.routes)) {
      lost.push(
        ...lacking(methods, (method) => paths[route]?.[method]).map((m) => `${m} ${route}`),
      );
    }
    assert.deepEqual(lost, []);
  });

  // The first release had neither sealed games nor an outbox.
  if (version === "0.1.0") continue;

  test(`a file sealed by ${version} gives its checkpoints, and resumes its save`, async () => {
    const [input, save] = lines("sealed.jsonl");
    const { default: load } = await import(path("sealed.js"));
    const { scores } = JSON.parse(input).result;
    assert.deepEqual((await verify(load, input, { strict: true })).scores, scores);
    for (const engine of ["node", "quickjs"]) {
      const flags = ["--strict", "--engine", engine, "--game", path("sealed.js")];
      assert.match(sameluck(["verify", "-", ...flags], { input }), /: valid/);
    }
    const session = await Session.resume(load, save);
    while (!session.scores()) session.act("climb");
    assert.deepEqual(session.scores(), scores);
  });

  /** Gives this process the storage that the release left, and a server on its database. */
  async function openStoredPage(t) {
    const folder = temporaryFolder();
    copyFileSync(path("scores.sqlite"), join(folder, "sameluck.db"));
    const { url } = await serve(folder, ["--game", path("sealed.js")]);
    const stored = Object.setPrototypeOf(JSON.parse(readFileSync(path("local-storage.json"))), {
      getItem: (key) => stored[key] ?? null,
      setItem: (key, text) => Object.assign(stored, { [key]: text }),
      removeItem: (key) => delete stored[key],
    });
    Object.defineProperty(globalThis, "localStorage", { value: stored, configurable: true });
    t.after(() => delete globalThis.localStorage);
    const original = fetch;
    t.mock.method(globalThis, "fetch", (route, settings) =>
      original(new URL(route, url), settings),
    );
  }

  test(`a page sends the run that ${version} left in its storage, as the same guest`, async (t) => {
    await openStoredPage(t);
    const client = new Client();
    const outbox = new Outbox(client, { token: new Guest(client).token });
    t.after(() => outbox.close());
    await eventually(() => outbox.runs()[0].status === "ranked");
    const { scores } = await client.board("ladder", outbox.runs()[0]);
    const rows = scores.map(({ name, tiebreak }) => `${name} ${tiebreak}`);
    assert.deepEqual(rows, ["quick 20", "slow 21", "late 21"]);
  });

  // The second release had neither saved runs nor page games.
  if (version === "0.2.0") continue;

  test(`a page goes on with the run that ${version} left unfinished`, async (t) => {
    await openStoredPage(t);
    // A run that nobody opens is forgotten after some months.
    const { date } = JSON.parse(readFileSync(path("databases.json"))).sqlite;
    t.mock.method(Date, "now", () => Date.parse(`${date}T23:59Z`));
    const { default: load } = await import(path("sealed.js"));
    const run = await startRun(load, { board: "level" });
    t.after(() => run.outbox.close());
    assert.equal(run.session.steps(), 5);
    while (!run.session.scores()) run.session.act("climb");
    assert.equal((await run.finish()).status, "ranked");
  });

  test(`a page game that ${version} built gives its checkpoints`, () => {
    const flags = ["--strict", "--game", path("page.js")];
    assert.match(sameluck(["verify", path("page.jsonl"), ...flags]), /: valid/);
  });
}
