// Each example starts with the command that examples/README.md gives. Marbles has marbles.test.js.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, sameluck } from "./support/binary.js";
import { controlFrames, openPage } from "./support/browser.js";
import { exampleCommand } from "./support/examples.js";

test("orbit is played, ranked and watched again", async (t) => {
  const site = await launch(...exampleCommand("orbit"));
  const page = await openPage(t);
  const frames = await controlFrames(page);
  await page.goto(site.url);
  await page.getByText("Pull the comet").waitFor();
  await frames(300, 250);
  await page.getByText("Rank 1.").waitFor();
  await page.getByRole("slider").press("End");
  await page.waitForFunction(() => document.querySelector("sameluck-replay").frame?.scores, null, {
    polling: 20,
  });
});

test("snake's bot plays a whole game", () => {
  const [, args, options] = exampleCommand("snake");
  assert.ok(JSON.parse(sameluck(args, options)).result.scores[0] > 0);
});
