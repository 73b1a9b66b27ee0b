// What docs/guides/daily-puzzle.md promises of its code. Each block's first line names its file.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client, Session, verify } from "sameluck";
import { ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";

const folder = temporaryFolder();
const guide = readFileSync(join(ROOT, "docs/guides/daily-puzzle.md"), "utf8");
for (const [, name, code] of guide.matchAll(/```js\n\/\/ (\S+)\n(.*?)```/gs))
  writeFileSync(join(folder, name), code);
writeFileSync(join(folder, "package.json"), '{"type": "module"}');
mkdirSync(join(folder, "node_modules"));
symlinkSync(join(ROOT, "js"), join(folder, "node_modules/sameluck"));

const load = (name) => import(pathToFileURL(join(folder, name)));
const { createGame } = await load("before.js");
const { default: game } = await load("rules.js");
const dates = (count) =>
  Array.from({ length: count }, (_, day) =>
    new Date(Date.UTC(2026, 9, 23 + day)).toISOString().slice(0, 10),
  );
const sensibleCall = ({ card }) => (card < 7 ? "higher" : "lower");

test("no number changes, on any date of a year", () => {
  for (const date of dates(365)) {
    const before = createGame(date);
    const after = new Session(game, { seed: date, options: game.daily(date) });
    while (before.lives > 0) {
      assert.equal(after.view().card, before.card);
      after.act(sensibleCall(before));
      before.call(sensibleCall(before));
    }
    assert.deepEqual(after.scores(), [before.points]);
  }
});

test("the rules pass the lint and the check, and the server ranks the old game's score", async () => {
  for (const file of ["rules.js", "endless.js", "word.js"]) {
    sameluck(["lint", file], { cwd: folder });
    sameluck(["check", file, "--games", "10"], { cwd: folder });
  }
  const { url } = await serve(folder, ["--game", "rules.js", "--game", "word.js"]);
  const client = new Client(url);
  const { date } = await client.daily(game.id);
  const before = createGame(date);
  while (before.lives > 0) before.call(sensibleCall(before));

  const { score, rank } = await (await load("play.js")).playToday(url, "tester", sensibleCall);
  assert.deepEqual([score, rank], [before.points, 1]);
  assert.equal((await client.board(game.id, date)).scores[0].name, "tester");
  assert.deepEqual(
    (await client.daily("word")).options,
    (await load("word.js")).default.daily(date),
  );
  await assert.rejects(client.daily("chess"), {
    name: "ServerError",
    status: 404,
    reason: "unknown-game",
  });
});

test("undo does not roll again", async () => {
  const session = new Session(game, { seed: "undo" });
  const start = session.view();
  const { act, undo } = (await load("undo.js")).withUndo(session);
  act("higher");
  const { card } = session.view();
  undo();
  undo();
  assert.deepEqual(session.view(), start);
  act("lower");
  assert.deepEqual([session.view().card, session.replay().actions], [card, ["lower"]]);
});

test("an endless game ends when the player resigns", async () => {
  const { default: endless } = await load("endless.js");
  const session = new Session(endless, { seed: "endless" });
  for (let flip = 0; flip < 100; flip++) session.act("flip");
  assert.equal(verify(endless, session.replay()).finished, false);
  session.act("resign");
  assert.deepEqual(verify(endless, session.replay()).scores, [session.view().best]);
});

test("the daily word repeats only once all have been used", async () => {
  const { default: word } = await load("word.js");
  const answers = dates(8).map(
    (date) => new Session(word, { seed: date, options: word.daily(date) }).state().answer,
  );
  assert.equal(new Set(answers.slice(0, 7)).size, 7);
  assert.equal(answers[7], answers[0]);
});
