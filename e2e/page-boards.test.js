// A page game on boards other than the daily one, and in the operator's console.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { BINARY, launch, serve, temporaryFolder } from "./support/binary.js";
import { openPage } from "./support/browser.js";
import { engineGame, openGame, playSmallGame, rulesOf, shownBy } from "./support/pages.js";

const BOARDS = `boards: {
  ever: { period: "forever", seed: "cliff" },
  weekly: { period: "week" },
  tickets: { period: "week", issued: true },
}`;

const cwd = temporaryFolder();
const rules = engineGame("canvas");
writeFileSync(rules, rulesOf("canvas", BOARDS));
const { url } = await serve(cwd, ["--game", rules]);

for (const board of ["ever", "weekly", "tickets"]) {
  test(`a run on the board ${board} is ranked, and shown beside the game`, async (t) => {
    const page = await openPage(t);
    await playSmallGame(page, `${url}/?board=${board}`);
    await page.locator("sameluck-board").getByRole("row", { name: /Ada/ }).waitFor();
  });
}

test("a new guest on a board with tickets is asked for a name after the run", async (t) => {
  const page = await openPage(t);
  const { verdict } = await openGame(page, `${url}/?board=tickets`, "");
  await shownBy(page, "ready");
  await page.keyboard.press("Enter");
  assert.equal((await verdict()).status, "ranked");
  await page.getByLabel("Your name for the board").fill("Grace");
  await page.getByRole("button", { name: "Send" }).click();
  await page.locator("sameluck-board").getByRole("row", { name: /Grace/ }).waitFor();
});

test("the console plays a run to the score that its player saw", async (t) => {
  const page = await openPage(t);
  await playSmallGame(page, url);
  const score = await shownBy(page, "score");
  await page.goto((await launch(BINARY, ["admin", "console"], { cwd })).url);
  await page.getByRole("link", { name: /^canvas \d{4}-\d\d-\d\d$/ }).click();
  await page.getByRole("link", { name: "Watch" }).click();
  await page.getByRole("slider").and(page.locator(":enabled")).press("End");
  const body = page.frameLocator('iframe[title="canvas"]').locator("body[data-score]");
  assert.equal(await body.getAttribute("data-score"), score);
});
