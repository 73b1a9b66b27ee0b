// <sameluck-replay> on a page of its own, with rules that a server has.

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "sameluck";
import { violations } from "./support/arcade.js";
import { ROOT, serve, temporaryFolder } from "./support/binary.js";
import { openPage } from "./support/browser.js";

const FILES = {
  "package.json": '{"type": "module"}',
  // Its state has a class, a cycle and a function, and a step costs what its action says.
  "walk.js": `
    import { sealGame } from "sameluck/sealed";
    class Walker {
      metres = 0;
      self = this;
      describe = () => "a walker";
    }
    export default sealGame({
      id: "walk",
      version: 1,
      ticksPerSecond: 60,
      boards: { open: { period: "forever", seed: "s", replays: "public" } },
      setup: () => new Walker(),
      actions: () => [0, 1],
      allows: (_walker, effort) => effort >= 0,
      step(walker, effort, _luck, emit) {
        for (let round = 0; round < effort; round++) walker.sweat = Math.sin(round);
        emit(++walker.metres);
        walker.hasArrived = effort === 1;
      },
      scores: (walker) => (walker.hasArrived ? [walker.metres] : null),
    });`,
  "public/index.html": `<!doctype html><html lang="en"><title>A replay</title>
    <link rel="icon" href="data:,">
    <script type="module" src="/sameluck/elements/replay.js"></script>
    <main><sameluck-replay paused></sameluck-replay></main>`,
};

const folder = temporaryFolder();
for (const name of ["public", "node_modules"]) mkdirSync(join(folder, name));
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
symlinkSync(join(ROOT, "js"), join(folder, "node_modules/sameluck"));
const server = await serve(folder, ["--game", "walk.js", "--arcade", "--static", "public"]);

const walk = (actions, repeats, rest) => ({
  sameluck: 1,
  game: "walk",
  version: 1,
  seed: "s",
  actions,
  repeats,
  ...rest,
});

async function openViewer(t) {
  const page = await openPage(t);
  await page.goto(server.url);
  const viewer = page.locator("sameluck-replay");
  const show = (replay) =>
    viewer.evaluate((element, replay) => void Object.assign(element, { replay }), replay);
  const reached = (text) => page.getByText(text).waitFor();
  return { page, viewer, show, reached };
}

test("a board's run is drawn by the page, from rules that reach neither it nor its storage", async (t) => {
  const client = new Client(server.url);
  const place = await client.challenge("walk", "open");
  await client.submit(await client.createPlayer("Ada"), place, walk([0, 1], [29, 1]));
  const [{ run }] = (await client.board("walk", place)).scores;

  const { page, viewer, reached } = await openViewer(t);
  const framesOfRules = [];
  page.on("request", (it) => it.url().endsWith("rules.js") && framesOfRules.push(it.frame()));
  await viewer.evaluate((element, run) => {
    element.draw = (walker, { history, events }) => {
      element.textContent = `${walker.self.metres} m, ${history.length} heard, last [${events}]`;
    };
    for (const [name, value] of Object.entries({ game: "walk", board: "open", run }))
      element.setAttribute(name, value);
  }, run);
  await reached("0 m, 0 heard, last []");

  await viewer.evaluate((element) => element.focus());
  for (const [key, metres] of [
    ["ArrowRight", 1],
    ["End", 30],
    ["ArrowLeft", 29],
    ["PageDown", 26],
    ["Space", 30],
  ]) {
    await page.keyboard.press(key);
    await reached(`${metres} m, ${metres} heard, last [${metres}]`);
  }
  await page.getByRole("button", { name: "One step back" }).click();
  await reached("29 / 30");
  assert.deepEqual(await violations(page), []);

  const [sandbox, ...others] = new Set(framesOfRules);
  assert.deepEqual([await sandbox.evaluate(() => origin), others], ["null", []]);
  await assert.rejects(
    sandbox.evaluate(() => localStorage.length),
    /SecurityError/,
  );
  await assert.rejects(
    sandbox.evaluate(() => parent.document.title),
    /SecurityError/,
  );
});

test("a long jump shows its progress, and gives way to the next", async (t) => {
  const { page, show, reached } = await openViewer(t);
  await show(walk([20_000], [1_000_000]));
  await reached("metres: 0");
  await page.getByRole("slider").press("End");
  await page.getByRole("progressbar").waitFor();
  await page.getByRole("slider").fill("2");
  await reached("metres: 2");
  assert.equal(await page.getByRole("progressbar").count(), 0);
});

test("any game is shown as text, as far as it is legal, and each fault is named", async (t) => {
  const { page, viewer, show, reached } = await openViewer(t);
  const guess = { sameluck: 1, game: "guess", version: 1, seed: "4711", actions: [50, 37] };
  for (const [replay, ...texts] of [
    [guess, "solved: true"],
    [walk([0, -1, 0], [4, 1, 4]), "metres: 4", "cannot go on: step 4: -1 is not legal"],
    [walk([0, 1], [2, 1], { result: { scores: [99] } }), "claims 99, but its actions lead to 3"],
    [walk([0], [1], { version: 7 }), /could not be shown: .*walk\/7.*404/],
    [walk([0], [1], { options: { "<b>": 1 } }), /could not be shown: .*<b>/],
    ["{", "could not be shown"],
  ]) {
    await show(replay);
    await viewer.evaluate((element) => element.seek(Infinity));
    for (const text of texts) await reached(text);
  }
  await page.getByRole("button", { name: "Try again" }).waitFor();
});
