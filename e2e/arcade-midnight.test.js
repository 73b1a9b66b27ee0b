// Games that are under way when the day turns, with the server's clock and the page's both shifted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../js/src/node.js";
import { DESK, frameOf, GAME, openArcadePage } from "./support/arcade.js";
import { serveAt } from "./support/clock.js";

const DAY = "2031-03-14";
const BEFORE_MIDNIGHT = `${DAY}T23:50:00Z`;
const AFTER_MIDNIGHT = "2031-03-15T00:01:00Z";
const NEXT_MORNING = "2031-03-15T08:00:00Z";

async function visit(t, path) {
  const server = await serveAt(BEFORE_MIDNIGHT);
  const page = await openArcadePage(t, DESK);
  await server.setClock(BEFORE_MIDNIGHT, page);
  await page.goto(server.url + path);
  const namesOn = async (game, date) =>
    (await new Client(server.url).board(game, date)).scores.map(({ name }) => name);
  return { server, page, namesOn };
}

async function giveName(page, name) {
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
}

/** Lets the snake go straight on, at most into the wall. */
async function crawl(page, steps = Infinity) {
  await frameOf(page, GAME);
  await page.locator(GAME).evaluate(async (game, steps) => {
    while (game.frame.step < steps && !game.frame.scores) await game.act("none");
  }, steps);
}

test("a Guess game that is resumed after midnight is shown and ranked as its own day's", async (t) => {
  const { server, page, namesOn } = await visit(t, "/?game=guess");
  await giveName(page, "Ann");
  await page.locator(`${GAME}:focus`).waitFor();
  await server.setClock(AFTER_MIDNIGHT, page);
  await page.reload();
  await page.getByRole("heading", { name: "An earlier challenge" }).waitFor();
  await frameOf(page, GAME);
  await page.locator(GAME).evaluate(async (game) => {
    while (!game.frame.scores) await game.act((game.frame.view.low + game.frame.view.high) >> 1);
  });
  await page.getByText(`You are number 1 for ${DAY}.`).waitFor();
  await page.getByRole("cell", { name: "Ann", exact: true }).waitFor();
  assert.deepEqual(await namesOn("guess", DAY), ["Ann"]);
  await page.getByRole("button", { name: "Play the new challenge" }).click();
  await page.getByRole("heading", { name: "Today’s challenges" }).waitFor();
});

test("a paused Snake game goes on while its board takes runs, and is told of after that", async (t) => {
  const { server, page, namesOn } = await visit(t, "/");
  const second = await page.context().newPage();
  await crawl(page, 3);
  await second.goto(server.url);
  assert.equal((await frameOf(second, GAME)).step, 0);
  await crawl(second, 5);

  await server.setClock(AFTER_MIDNIGHT, page);
  await page.reload();
  assert.equal((await frameOf(page, GAME)).step, 3);
  await crawl(page);
  await giveName(page, "Ann");
  await page.getByText(`You are number 1 for ${DAY}.`).waitFor();
  assert.deepEqual(await namesOn("snake", DAY), ["Ann"]);

  await server.setClock(NEXT_MORNING, page);
  await second.reload();
  await second.getByText(`Your run of ${DAY} was not finished before its board closed.`).waitFor();
  assert.equal((await frameOf(second, GAME)).step, 0);
});

test("a name typed offline is kept, and another game's page tells of the late run", async (t) => {
  const { server, page } = await visit(t, "/");
  await crawl(page);
  await page.route("**/api/**", (route) => route.abort());
  await giveName(page, "Ann");
  await page.getByText(/Your run is kept\. Check/).waitFor();
  await page.goto("about:blank");
  await page.unroute("**/api/**");

  await server.setClock(NEXT_MORNING, page);
  await page.goto(`${server.url}/?game=memory`);
  await page.getByText(`Your Snake run for ${DAY} was not accepted`).waitFor();
  await page.getByLabel("Your name").waitFor();
  assert.equal(await page.getByLabel("Your name").inputValue(), "Ann");
  await page.reload();
  await page.getByLabel("Your name").waitFor();
  assert.equal(await page.getByText("was not accepted").count(), 0);
});
