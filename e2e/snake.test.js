// Daily Snake in a real browser, against the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve, temporaryFolder } from "./support/binary.js";
import { controlFrames, openPage, PHONE } from "./support/browser.js";
import { planSnake, runsOf, steerSnake, TICK_MS } from "./support/snake.js";

const server = await serve(temporaryFolder());

async function openSnake(t, url, options) {
  const page = await openPage(t, options);
  const frames = await controlFrames(page);
  await page.goto(url);
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  return { page, frames };
}

/** Lets the snake run into a wall, submits, and gives the replay that the page sent. */
async function finish({ page, frames }, name = "tester") {
  await frames(25, TICK_MS);
  await page.getByLabel("Your name").fill(name);
  const request = page.waitForRequest(
    (request) => request.method() === "POST" && request.url().endsWith("/scores"),
  );
  await page.keyboard.press("Enter");
  await page.getByText(/number \d+/).waitFor();
  return (await request).postDataJSON();
}

test("a keyboard game eats fruit, and its score is on the board after a restart", async (t) => {
  const folder = temporaryFolder();
  const first = await serve(folder);
  const { seed } = await (await fetch(`${first.url}/api/games/snake/daily`)).json();
  const game = await openSnake(t, first.url);
  await steerSnake(game, planSnake(seed, 80));
  const name = "<img src=x onerror=alert(1)>";
  const [score] = (await finish(game, name)).result.scores;
  assert.ok(score >= 2, `the snake ate ${score} fruit`);
  await game.page.getByText("You are number 1 today.").waitFor();
  await first.stop("SIGKILL");

  const second = await serve(folder);
  const { page } = await openSnake(t, second.url);
  await page.getByRole("cell", { name }).waitFor();
  assert.deepEqual(await page.getByRole("cell").allTextContents(), ["1", name, String(score)]);
  assert.equal(await page.locator("table img").count(), 0);
  assert.equal(await second.stop(), 0);
});

for (const hertz of [30, 60, 144]) {
  test(`the snake has the same speed at ${hertz} frames a second`, async (t) => {
    const game = await openSnake(t, server.url);
    await game.page.keyboard.press("Space");
    await game.frames(1, 0);
    await game.frames(Math.round(hertz * 0.56), 1000 / hertz);
    await game.page.keyboard.press("ArrowUp");
    assert.deepEqual(runsOf(await finish(game)), ["4 none", "1 up", "10 none"]);
  });
}

test("quick turns are queued, and a reversal is ignored", async (t) => {
  const game = await openSnake(t, server.url);
  for (const key of ["ArrowLeft", "ArrowUp", "ArrowUp", "ArrowDown", "KeyA"])
    await game.page.keyboard.press(key);
  assert.deepEqual(runsOf(await finish(game)), ["1 up", "1 left", "10 none"]);
});

test("hiding the tab pauses the game until the player goes on", async (t) => {
  const game = await openSnake(t, server.url);
  await game.page.keyboard.press("Space");
  await game.frames(3, TICK_MS);
  await game.page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await game.page.getByText("Paused").waitFor();
  await game.frames(100, TICK_MS);
  await game.page.keyboard.press("ArrowDown");
  assert.deepEqual(runsOf(await finish(game)), ["2 none", "1 down", "9 none"]);
});

test("on a phone, one swipe steers round two corners on a board that is wholly in view", async (t) => {
  const game = await openSnake(t, server.url, PHONE);
  const { x, y, width, height } = await game.page.locator(".field > svg").boundingBox();
  assert.ok(width > 300 && y + height < PHONE.viewport.height);

  const touch = await game.page.context().newCDPSession(game.page);
  for (const [type, dx, dy] of [
    ["touchStart", 200, 120],
    ["touchMove", 200, 60],
    ["touchMove", 140, 60],
    ["touchEnd"],
  ]) {
    await touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: dx ? [{ x: x + dx, y: y + dy }] : [],
    });
  }
  assert.deepEqual(runsOf(await finish(game)), ["1 up", "1 left", "10 none"]);
});

test("a run is kept when the network fails, and is sent under the name that was typed", async (t) => {
  const game = await openSnake(t, server.url);
  await game.page.keyboard.press("Space");
  await game.frames(25, TICK_MS);
  await game.page.context().setOffline(true);
  await game.page.getByLabel("Your name").fill("offline");
  await game.page.keyboard.press("Enter");
  await game.page.getByText("Your run is kept. Check your connection").waitFor();
  const sending = game.page.waitForRequest((request) => request.url().endsWith("/scores"));
  await game.page.context().setOffline(false);
  assert.deepEqual(runsOf((await sending).postDataJSON()), ["10 none"]);
  await game.page.getByRole("cell", { name: "offline", exact: true }).waitFor();
});
