// A physics game that is recorded in Chromium verifies in the binary, bit for bit.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";
import { controlFrames, openPage } from "./support/browser.js";

const RULES = join(ROOT, "examples/orbit/rules.ts");

test("a minute of mouse play verifies under --strict, and a mouse that is one pixel off does not", async (t) => {
  const folder = temporaryFolder();
  const server = await serve(folder, [
    "--game",
    RULES,
    "--static",
    join(ROOT, "examples/orbit/public"),
  ]);
  const page = await openPage(t);
  const frames = await controlFrames(page);
  await page.goto(server.url);
  await page.getByText("Pull the comet").waitFor();
  const { x, y } = await page.locator("canvas").boundingBox();
  for (let move = 0; move <= 120; move++) {
    await page.mouse.move(
      x + 300 + 250 * Math.sin(move * 0.7),
      y + 300 + 250 * Math.cos(move * 1.1),
    );
    await frames(5, 100);
  }
  const download = page.waitForEvent("download");
  await page.getByText("Save the replay").click();
  const file = join(folder, "orbit.json");
  await (await download).saveAs(file);

  const verify = () =>
    JSON.parse(sameluck(["verify", file, "--game", RULES, "--strict", "--json"]));
  const replay = JSON.parse(readFileSync(file, "utf8"));
  assert.ok(replay.actions.length >= 120);
  assert.deepEqual(verify(), {
    valid: true,
    finished: true,
    scores: replay.result.scores,
    steps: 3600,
  });

  replay.actions.at(-1).x += 1;
  delete replay.result;
  writeFileSync(file, JSON.stringify(replay));
  assert.throws(verify, ({ stdout }) => JSON.parse(stdout).reason === "diverged");
});
