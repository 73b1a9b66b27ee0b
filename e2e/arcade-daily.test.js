// The challenges that the server deals, and the boards of past days.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DESK, frameOf, GAME, openArcadePage, violations } from "./support/arcade.js";
import { sameluck, serve, temporaryFolder } from "./support/binary.js";

async function join(t, address, words) {
  const page = await openArcadePage(t, DESK);
  await page.goto(address);
  if (words) await page.getByLabel("Lucky words").fill(words);
  await page.getByLabel("Your name").fill("tester");
  await page.keyboard.press("Enter");
  await page.locator(`${GAME}:focus`).waitFor();
  return page;
}

async function bisect(page) {
  const { view } = await frameOf(page, GAME);
  await page.keyboard.type(`${(view.low + view.high) >> 1}\n`);
  return frameOf(page, GAME);
}

test("daily Guess survives a reload and a lost answer, and only its player can watch it", async (t) => {
  const server = await serve(temporaryFolder());
  const { date } = await (await fetch(`${server.url}/api/games/guess/daily`)).json();
  const page = await join(t, `${server.url}/?game=guess`);
  assert.equal(await page.locator(".seed").textContent(), "");

  await page.route("**/actions", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const { max } = (await frameOf(page, GAME)).view;
  await page.keyboard.type(`${max}\n`);
  await page.getByRole("button", { name: "Try again" }).click();
  let frame = await frameOf(page, GAME);
  assert.equal(frame.view.guesses, 1);

  if (!frame.scores) frame = await bisect(page);
  await page.reload();
  assert.deepEqual(await frameOf(page, GAME), frame);
  while (!frame.scores) frame = await bisect(page);
  const [score] = frame.scores;
  await page.getByText("You are number 1 today.").waitFor();
  await page.getByRole("button", { name: "Copy result" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, new RegExp(`^sameluck ${date}, Guess: ${score} guess(es)?, rank 1\nhttp`));

  await page.getByRole("link", { name: "Watch tester" }).click();
  await page.getByText("Your own game").waitFor();
  await page.getByRole("slider").press("End");
  assert.deepEqual((await frameOf(page, GAME)).history, frame.history);

  const other = await openArcadePage(t, DESK);
  await other.goto(`${server.url}/boards?game=guess`);
  await other.getByRole("cell", { name: "tester" }).waitFor();
  assert.equal(await other.locator("table a").count(), 0);
});

test("daily Memory with a deal per player ends in a replay, which a past day's board opens", async (t) => {
  const folder = temporaryFolder();
  const server = await serve(folder, ["--deal-per-player", "--time-zone", "Etc/GMT+12"]);
  const page = await join(t, `${server.url}/?game=memory`, "four-leaf clover");
  const [score] = await page.locator(GAME).evaluate(async (game) => {
    const cards = game.shadowRoot.querySelectorAll(".card");
    const turn = async (cell) => {
      cards[cell].click();
      while (game.busy) await new Promise((done) => setTimeout(done));
      return game.frame.view.cards[cell];
    };
    const cellsOf = Array.from({ length: 12 }, () => []);
    for (let cell = 0; cell < 24; cell++) cellsOf[await turn(cell)].push(cell);
    for (const cell of cellsOf.flat()) await turn(cell);
    return game.frame.scores;
  });
  await page.getByRole("heading", { name: `Memory: ${score} moves` }).waitFor();
  await page.getByRole("link", { name: "Watch", exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  const path = await download.path();
  assert.deepEqual(JSON.parse(sameluck(["verify", "--json", path])).scores, [score]);
  assert.match(readFileSync(path, "utf8"), /four-leaf clover/);

  // This zone is 26 hours ahead of the first, so the game's day is a past one.
  const { date } = await (await fetch(`${server.url}/api/games/memory/daily`)).json();
  await server.stop();
  const later = await serve(folder, ["--time-zone", "Etc/GMT-14"]);
  await page.goto(`${later.url}/boards?game=memory`);
  await page.getByText("Nobody has played yet").waitFor();
  await page.getByLabel("Day", { exact: true }).fill(date);
  await page.getByRole("cell", { name: "tester" }).waitFor();
  assert.equal(await page.locator("table a").count(), 0);
  // By the real clock that day is still open, so the test has to stand in for the closed day's answers.
  await page.route(`**/daily/${date}`, (route) => route.fulfill({ json: { shows_replays: true } }));
  await page.route("**/runs/*", (route) => route.fulfill({ path }));
  await page.reload();
  await page.getByRole("link", { name: "Watch tester" }).waitFor();
  assert.deepEqual(await violations(page), []);
  await page.getByRole("link", { name: "Watch tester" }).click();
  await page.getByRole("slider").press("End");
  assert.deepEqual((await frameOf(page, GAME)).scores, [score]);
});
