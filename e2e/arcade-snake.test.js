import assert from "node:assert/strict";
import { test } from "node:test";
import {
  checkLooks,
  frameOf,
  openArcadePage,
  publish,
  settled,
  verifiedReplay,
} from "./support/arcade.js";
import { controlFrames } from "./support/browser.js";
import { planSnake, runsOf, steerSnake, TICK_MS } from "./support/snake.js";

/** Notes the pitch of every sound that the page starts. */
function listen() {
  window.pitches = [];
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) {
    window.pitches.push(Math.round(this.frequency.value));
    start.call(this, at);
  };
}

async function openSnake(t, seed) {
  const page = await openArcadePage(t);
  const frames = await controlFrames(page);
  await page.addInitScript(listen);
  await page.goto(publish(`<sameluck-snake init-seed="${seed}"></sameluck-snake>`));
  await settled(page);
  return { page, frames };
}

test("the fruit is the same with music on and off, and a seed has its own tune", async (t) => {
  const plan = planSnake("2026-10-23", 70);
  const play = async (seed, muted) => {
    const game = await openSnake(t, seed);
    if (muted) await game.page.getByRole("button", { name: "Mute" }).click();
    await steerSnake(game, plan);
    await game.frames(25, TICK_MS);
    const { history, view } = await frameOf(game.page);
    const replay = await verifiedReplay(game.page);
    const pitches = await game.page.evaluate(() => window.pitches);
    return { pitches, outcome: { history, fruit: view.fruit, replay } };
  };
  const loud = await play("2026-10-23", false);
  const muted = await play("2026-10-23", true);
  assert.ok(loud.outcome.replay.result.scores[0] >= 3);
  assert.deepEqual(muted.outcome, loud.outcome);
  assert.deepEqual(muted.pitches, []);
  assert.ok(new Set(loud.pitches).size > 8);
  assert.deepEqual((await play("2026-10-23", false)).pitches, loud.pitches);
  assert.notDeepEqual(
    (await play("2026-10-24", false)).pitches.slice(0, 8),
    loud.pitches.slice(0, 8),
  );
});

test("a reload comes back paused, at the same tick", async (t) => {
  const game = await openSnake(t, "4711");
  const { page } = game;
  await checkLooks(page, "snake-ready");
  await steerSnake(game, planSnake("4711", 150));
  await checkLooks(page, "snake");
  const before = await frameOf(page);
  await page.reload();
  await game.frames(10, TICK_MS);
  assert.deepEqual(await frameOf(page), before);
  await page.getByRole("button", { name: "Go on" }).press("Enter");
  await game.frames(25, TICK_MS);
  const [score] = (await verifiedReplay(page)).result.scores;
  assert.equal(await page.getByRole("status").textContent(), `You ate ${score} fruit`);
  await checkLooks(page, "snake-over");
  await page.keyboard.press("Enter");
  assert.equal((await frameOf(page)).step, 0);
});

test("a mouse steers by the arrows on screen", async (t) => {
  const { page, frames } = await openSnake(t, "4711");
  for (const name of ["Down", "Left"]) {
    const { x, y } = await page.getByRole("button", { name }).boundingBox();
    await page.mouse.click(x + 20, y + 20);
  }
  await frames(25, TICK_MS);
  assert.deepEqual(runsOf(await verifiedReplay(page)), ["1 down", "1 left", "10 none"]);
});
