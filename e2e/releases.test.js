// What every release has stored still opens in JavaScript, and its public names are still there.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client, loadWasmGame, restoreGenerator, Session, splitReplays, verify } from "sameluck";
import { ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";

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
      lost.push(...lacking(list, (name) => name in { Session, Client }[type].prototype));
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
}
