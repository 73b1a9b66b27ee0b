import assert from "node:assert/strict";
import { test } from "node:test";
import {
  afterDoublePressTime,
  checkLooks,
  frameOf,
  openElements,
  settled,
  verifiedReplay,
} from "./support/arcade.js";
import { PHONE } from "./support/browser.js";

const GERMAN = '<sameluck-guess init-seed="4711" lang="de"></sameluck-guess>';

const shown = (page) => page.locator(".display p").allTextContents();

async function guess(page, number) {
  await page.keyboard.type(`${number}\n`);
  await settled(page);
  return (await shown(page))[1];
}

test("by keyboard, seed 4711 hides 37, and its next game 17", async (t) => {
  const page = await openElements(t, GERMAN);
  assert.equal(await guess(page, 50), "Zu groß");
  assert.match(await page.getByRole("status").textContent(), /^50: Zu groß/);
  assert.equal(await guess(page, 25), "Zu klein");
  assert.equal(await page.locator(".range b").textContent(), "26 – 49");
  await checkLooks(page, "guess");

  assert.equal(await guess(page, 37), "Richtig!");
  assert.deepEqual(await page.locator(".tiles span[aria-hidden]").allTextContents(), [
    "↓",
    "↑",
    "✓",
  ]);
  assert.deepEqual(await page.getByRole("button").allTextContents(), ["Neues Spiel"]);
  assert.deepEqual((await verifiedReplay(page)).actions, [50, 25, 37]);
  await checkLooks(page, "guess-won");

  await afterDoublePressTime();
  await page.keyboard.press("Enter");
  assert.equal(await guess(page, 17), "Richtig!");
  assert.equal((await verifiedReplay(page)).seed, "4712");
});

test("Backspace and Escape edit, and a number out of range costs no guess", async (t) => {
  const page = await openElements(
    t,
    '<sameluck-guess init-seed="1" init-max="20"></sameluck-guess>',
  );
  await page.keyboard.type("012");
  assert.equal((await shown(page))[0], "12");
  await page.keyboard.press("Backspace");
  assert.equal((await shown(page))[0], "1");
  await page.keyboard.press("Escape");
  assert.deepEqual(await shown(page), ["?", "A number from 1 to 20"]);
  for (const number of [21, 0, 200, 10000, -5, 1.5])
    assert.equal(await guess(page, number), "Only 1 to 20");
  assert.equal((await frameOf(page)).step, 0);
});

test("the pad has twelve keys, for a finger or a mouse", async (t) => {
  const page = await openElements(t, GERMAN, PHONE);
  const keys = await page.getByRole("button").allTextContents();
  assert.deepEqual(keys, [..."123456789", "Löschen", "0", "Raten"]);
  const key = (name) => page.getByRole("button", { name });
  for (const name of ["9", "Löschen", "5", "0", "Raten"]) await key(name).tap();
  for (const name of "37") await key(name).click();
  await page.keyboard.press("Enter");
  assert.deepEqual((await verifiedReplay(page)).actions, [50, 37]);
  await key("Neues Spiel").tap();
  assert.equal((await frameOf(page)).step, 0);
});
