// The arcade's boards, and its runs on a bad network.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "../js/src/node.js";
import { DESK, frameOf, GAME, openArcadePage, violations } from "./support/arcade.js";
import { serve, temporaryFolder } from "./support/binary.js";
import { controlFrames, PHONE } from "./support/browser.js";
import { fedSnake, TICK_MS } from "./support/snake.js";

const SENDS = (url) => url.pathname.endsWith("/scores") && !url.search;

const shoot = (page, name) =>
  process.env.SCREENSHOTS &&
  page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
const names = async (client, game, where) =>
  (await client.board(game, where)).scores.map(({ name }) => name);

async function start(t, path = "/", options = DESK) {
  const { url } = await serve(temporaryFolder(), ["--rate-limit", "0"]);
  const page = await openArcadePage(t, options);
  const frames = await controlFrames(page);
  await page.goto(url + path);
  async function crash(key = "Space") {
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await page.keyboard.press(key);
    await frames(25, TICK_MS);
    await page.getByLabel("Your name").waitFor();
  }
  return { url, page, crash, client: new Client(url) };
}

async function giveName(page, name) {
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
}

async function addStrangers(client, count, name) {
  const { date, seed } = await client.daily("snake");
  for (let n = 0; n < count; n++) {
    const run = { sameluck: 1, game: "snake", version: 1, seed, actions: ["none"], repeats: [10] };
    await client.submit(await client.createPlayer(name ?? `stranger ${n}`), date, run);
  }
}

test("an unsent run survives Play again, a second tab and a reload, and a lost answer is no loss", async (t) => {
  const { url, page, crash, client } = await start(t, "/?game=snake&board=weekly");
  await crash();
  await page.getByRole("button", { name: "Play again" }).click();
  await page.getByText("until you give a name").waitFor();
  const second = await page.context().newPage();
  await second.goto(`${url}/?game=snake&board=weekly`);
  await page.reload();

  await page.context().route(SENDS, (route) => route.fetch().then(() => route.abort()));
  await giveName(page, "Ann");
  await page.getByText("will be sent again").waitFor();
  await shoot(page, "arcade-retrying");
  await page.context().unroute(SENDS);
  for (const tab of [page, second]) await tab.getByText("Your run is on the board").waitFor();
  assert.deepEqual(await names(client, "snake", await client.challenge("snake", "weekly")), [
    "Ann",
  ]);
});

test("a new name renames the player, whose row is their own however far down", async (t) => {
  const { url, page, crash, client } = await start(t);
  await addStrangers(client, 12, "Ann");
  for (const name of ["Anne", "Ann"]) {
    await crash();
    await giveName(page, name);
    await page.getByText(/number \d+/).waitFor();
    if (name === "Anne") await page.getByRole("button", { name: "Play again" }).click();
  }
  await page.locator("tr.own", { hasText: /Ann\d/ }).waitFor();
  const { date } = await client.daily("snake");
  assert.deepEqual(await names(client, "snake", date), Array(13).fill("Ann"));
  assert.deepEqual(
    [await page.locator("tbody tr").count(), await page.locator("tr.own").count()],
    [11, 1],
  );
  assert.deepEqual(await violations(page), []);
  await shoot(page, "arcade-own-row");

  await page.route(
    /after=/,
    (route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }),
    { times: 1 },
  );
  await page.getByRole("button", { name: "Show more" }).click();
  await page.getByText("could not be loaded").waitFor();
  assert.equal(await page.locator("tbody tr").count(), 11);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.locator("tbody tr").nth(12).waitFor();

  await page.getByRole("button", { name: "Copy result" }).click();
  const [, link] = (await page.evaluate(() => navigator.clipboard.readText())).split("\n");
  assert.equal(link, `${url}/boards?game=snake&date=${date}&run=13`);
  // A friend's own run must not play in its place.
  const friend = await openArcadePage(t, DESK);
  await friend.goto(link);
  await friend.getByText("The shared run can be watched here once this day has closed").waitFor();
  await friend.getByText(/Ann is \d+\w\w of 13, with \d+ fruit/).waitFor();
  await friend.getByRole("link", { name: "Play today’s challenge" }).waitFor();
  await friend.goto(link.replace("/boards", "/replay"));
  await friend.getByText("This run by Ann can be watched once this day has closed").waitFor();
  await friend.goto(`${link}99`);
  await friend.getByText("The shared run is not on this board").waitFor();
  await page.goto(link.replace("/boards", "/replay"));
  await page.getByText("Verified").waitFor();
  await page.goto(`${url}/replay?own=snake`);
  await page.getByText("This link names no run").waitFor();
});

test("a shared run of the all-time board plays at once, and a bad file takes it off the screen", async (t) => {
  const { page, crash } = await start(t, "/?game=snake&board=all-time");
  await crash();
  await giveName(page, "Ann");
  await page.getByRole("button", { name: "Copy result" }).click();
  const friend = await openArcadePage(t, DESK);
  await friend.goto((await page.evaluate(() => navigator.clipboard.readText())).split("\n")[1]);
  await friend.getByRole("link", { name: "Watch Ann" }).waitFor();
  await shoot(friend, "arcade-shared");
  await friend.getByRole("link", { name: "Watch the shared run" }).click();
  await friend.getByText("Verified").waitFor();
  await friend
    .getByLabel("Choose a file")
    .setInputFiles(new URL("../docs/arcade.png", import.meta.url).pathname);
  await friend.getByText("This is a picture").waitFor();
  assert.equal(await friend.getByText("Verified").count(), 0);
});

test("Guess has one attempt in all tabs, and says when a move hangs or the day has closed", async (t) => {
  const { url, page, client } = await start(t, "/?game=guess");
  const second = await page.context().newPage();
  await second.goto(`${url}/?game=guess`);
  await second.getByLabel("Your name").waitFor();
  await giveName(page, "Ann");
  await page.locator(`${GAME}:focus`).waitFor();
  await page.keyboard.type(`${(await frameOf(page, GAME)).view.max}\n`);
  const { scores } = await frameOf(page, GAME);
  await giveName(second, "Bea");
  await second.waitForFunction((game) => document.querySelector(game).frame.step === 1, GAME);
  if (scores) return;

  const hanging = new Promise((caught) => page.route("**/actions", caught));
  await page.keyboard.type("1\n");
  await page.getByText("Waiting for the server").waitFor();
  await (await hanging).fulfill({
    status: 422,
    json: { reason: "wrong-challenge", detail: "closed" },
  });
  await page.getByRole("heading", { name: "This day has closed" }).waitFor();
  assert.deepEqual(await names(client, "guess", (await client.daily("guess")).date), []);
});

test("a page that is left open over midnight moves on, and so does a board of its own", async (t) => {
  const { url } = await serve(temporaryFolder());
  const today = await new Client(url).challenge("snake");
  const page = await openArcadePage(t, DESK);
  await page.clock.install({ time: Date.parse(today.closes_at) - 60_000 });
  await page.goto(url);
  await page.getByText("Nobody has played yet").waitFor();
  await page.evaluate(() => {
    const board = Object.assign(document.createElement("sameluck-board"), {
      id: "plain",
      lang: "de",
    });
    board.setAttribute("game", "snake");
    document.querySelector("footer").append(board);
  });
  await page.locator("#plain").getByText("Noch hat niemand gespielt").waitFor();

  // The server's clock cannot be set, so its answers of the next day are stood in for.
  const period = today.closes_at.slice(0, 10);
  const closes_at = new Date(Date.parse(today.closes_at) + 86_400_000).toISOString();
  const tomorrow = { ...today, period, date: period, seed: period, closes_at };
  await page.route(/boards\/daily$/, (route) => route.fulfill({ json: tomorrow }));
  const row = { rank: 1, name: "early bird", score: 1234, run: 1, player: 1, at: today.closes_at };
  await page.route(new RegExp(`${period}/scores`), (route) =>
    route.fulfill({ json: { scores: [row], next: null } }),
  );
  await page.clock.fastForward(90_000);
  await page.locator("#board").getByRole("cell", { name: "1,234" }).waitFor();
  await page.locator("#plain").getByRole("cell", { name: "1.234" }).waitFor();
  await page.locator(".seed", { hasText: period }).waitFor();
});

test("the navigation fits a phone with large text, and past weeks can be reached", async (t) => {
  const { page, client } = await start(t, "/boards?game=snake&board=weekly&period=2021-W01", PHONE);
  await addStrangers(client, 1);
  await page.getByRole("button", { name: "The week before" }).click();
  await page.getByRole("heading", { name: "Week 53 of 2020" }).waitFor();
  await page.evaluate(() => document.documentElement.style.setProperty("font-size", "200%"));
  await shoot(page, "arcade-large-text");
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth),
    PHONE.viewport.width,
  );
});

test("a player keeps their place, sharing and renaming after a reload, also at 320 px", async (t) => {
  const narrow = { ...DESK, viewport: { width: 320, height: 640 } };
  const { page, crash, client } = await start(t, "/", narrow);
  const { date, seed } = await client.daily("snake");
  const better = fedSnake(seed);
  for (let n = 0; n < 11; n++) {
    await client.submit(await client.createPlayer("W".repeat(32)), date, better);
  }
  await crash();
  await giveName(page, "Ann");
  await page.getByText("You are number 12 of 12 today.").waitFor();
  await page.reload();
  await page.getByText("You are 12th of 12.").waitFor();
  await page.getByRole("button", { name: "Copy result" }).waitFor();
  await page.getByRole("button", { name: "Rename" }).click();
  await giveName(page, "Bea");
  await page.locator("tr.own", { hasText: "Bea" }).waitFor();
  const rightOf = (selector) =>
    page.locator(selector).evaluate((node) => node.getBoundingClientRect().right);
  assert.ok((await rightOf("table")) < (await rightOf(".panel")));
  assert.ok((await rightOf(".panel")) < 320);

  await client.submit(
    await page.evaluate(() => JSON.parse(localStorage["sameluck.player"]).token),
    date,
    better,
  );
  await page.reload();
  await crash();
  await page.getByText(/Your earlier run, with \d+, stays on the board/).waitFor();
});
