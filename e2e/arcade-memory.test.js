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
import { sameluck } from "./support/binary.js";
import { PHONE } from "./support/browser.js";

const MARKUP = '<sameluck-memory init-seed="4711"></sameluck-memory>';

function planFor(seed, ...options) {
  const run = ["run", "memory", "--seed", seed, "--bot", "recall", ...options];
  const { actions, repeats, result } = JSON.parse(sameluck(run));
  return { result, actions: actions.flatMap((cell, run) => Array(repeats?.[run] ?? 1).fill(cell)) };
}

const names = (page) =>
  page.locator(".card").evaluateAll((cards) => cards.map((card) => card.ariaLabel.split(": ")[1]));

test("a game by the arrow keys finds twelve different pairs", async (t) => {
  const page = await openElements(t, MARKUP);
  assert.equal(await page.locator(".face svg").count(), 0);
  const plan = planFor("4711");
  let cursor = 0;
  for (const [step, cell] of plan.actions.entries()) {
    for (; cursor % 6 < cell % 6; cursor++) await page.keyboard.press("ArrowRight");
    for (; cursor % 6 > cell % 6; cursor--) await page.keyboard.press("ArrowLeft");
    for (; cursor < cell; cursor += 6) await page.keyboard.press("ArrowDown");
    for (; cursor > cell; cursor -= 6) await page.keyboard.press("ArrowUp");
    await page.keyboard.press(step % 2 ? "Enter" : "Space");
    if (step === 25) await checkLooks(page, "memory");
  }
  assert.deepEqual((await verifiedReplay(page)).result, plan.result);
  assert.equal(new Set(await names(page)).size, 12);
  assert.match(await page.getByRole("status").textContent(), /a pair, All pairs in \d+ moves$/);
  await checkLooks(page, "memory-won");
  await afterDoublePressTime();
  await page.keyboard.press("Enter");
  await settled(page);
  assert.deepEqual(new Set(await names(page)), new Set(["face down"]));
});

test("upright, the arrows follow the screen, and a tap turns a card", async (t) => {
  const page = await openElements(t, MARKUP, PHONE);
  const place = (selector) => page.locator(selector).first().boundingBox();
  const corner = await place(".card");
  await page.keyboard.press("ArrowDown");
  const below = await place(".card:focus");
  assert.ok(below.x === corner.x && below.y > corner.y);
  await page.getByRole("button", { name: "Card 24:" }).tap();
  assert.deepEqual((await frameOf(page)).view.open, [23]);
});

test("the probing dealer deals the same seed its own way", async (t) => {
  const page = await openElements(t, MARKUP);
  await page.getByLabel("Dealer").selectOption("probing");
  await settled(page);
  const plan = planFor("4711", "--option", "dealer=probing");
  await page.locator(".card").evaluateAll((cards, cells) => {
    for (const cell of cells) cards[cell].click();
  }, plan.actions);
  const { seed, options, result } = await verifiedReplay(page);
  assert.deepEqual([seed, options, result], ["4711", { dealer: "probing" }, plan.result]);
});
