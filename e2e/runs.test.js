// The game of docs/guides/existing-game.md, shipped as that guide says and patched while it is played.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "sameluck";
import { ROOT, sameluck, serve, serveAgain, temporaryFolder } from "./support/binary.js";
import { controlFrames, openPage } from "./support/browser.js";
import { run } from "./support/packages.js";

const FLAGS = ["--game", "rules.js", "--static", "dist"];
const folder = temporaryFolder();
const guide = readFileSync(join(ROOT, "docs/guides/existing-game.md"), "utf8");
for (const [, name, code] of guide.matchAll(/```\w+\n(?:\/\/|<!--) (\S+)[^\n]*\n(.*?)```/gs))
  writeFileSync(join(folder, name), code);
writeFileSync(join(folder, "package.json"), '{"type": "module"}');
mkdirSync(join(folder, "node_modules"));
for (const name of ["sameluck", "matter-js", "vite"])
  symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));

function edit(name, before, after) {
  const text = readFileSync(join(folder, name), "utf8");
  assert.ok(text.includes(before), `${name} lacks ${before}`);
  writeFileSync(join(folder, name), text.replace(before, after));
}

/** Each version has fewer balls, so no run of one is a run of another. */
function patch(version, balls) {
  edit("rules.js", `version: ${version - 1}`, `version: ${version}`);
  edit("world.js", `length: ${balls + 10}`, `length: ${balls}`);
}

const build = () => run("node node_modules/vite/bin/vite.js build", folder);

async function arrive(page, url) {
  const frames = await controlFrames(page);
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    window.requestAnimationFrame = (callback) => {
      window.hasBegun = true;
      return request(callback);
    };
  });
  await page.goto(url);
  /** The first frame only starts the clock, and each later one is 15 ticks. */
  async function play(ticks, mouseX) {
    await page.waitForFunction(() => window.hasBegun, null, { polling: 20 });
    await page.mouse.move(mouseX, 300);
    await frames(1 + ticks / 15, 250);
  }
  /** Gives the replay that the page sends. */
  async function finish(mouseX) {
    const sending = page.waitForRequest((request) => request.url().endsWith("/scores"));
    await play(615, mouseX);
    await page.getByText(/You swept \d+ balls, and rank \d/).waitFor();
    return (await sending).postDataJSON();
  }
  return { page, play, finish };
}

test("players who are in mid-run and players who arrive are ranked across a patch", async (t) => {
  build();
  let server = await serve(folder, FLAGS);
  const client = new Client(server.url);
  async function deploy(version, balls) {
    patch(version, balls);
    build();
    await server.stop();
    server = await serveAgain(server, folder, FLAGS);
  }
  const visitor = async () => arrive(await openPage(t), server.url);
  const { period } = await client.challenge("sweep");
  const playersOn = async (version) =>
    (await client.board("sweep", `${period}.v${version}`)).players;

  // Before the day's first score, the board moves to the new version, and the old one takes its runs.
  const ada = await visitor();
  await ada.play(150, 108);
  const adasSecondTab = await arrive(await ada.page.context().newPage(), server.url);
  await adasSecondTab.play(30, 208);
  await deploy(2, 30);
  const bob = await visitor();
  assert.equal((await bob.finish(508)).version, 2);
  await ada.page.reload();
  const resumed = await ada.finish(408);
  assert.deepEqual(
    [resumed.version, resumed.actions, resumed.repeats],
    [1, [100, 400], [150, 450]],
  );
  assert.deepEqual((await adasSecondTab.finish(308)).actions, [200, 300]);
  assert.deepEqual([await playersOn(1), await playersOn(2)], [1, 1]);

  // Once it has a score, the day keeps its version, and the new page plays the server's copy of that.
  const cy = await visitor();
  await cy.play(150, 108);
  await deploy(3, 20);
  const dee = await visitor();
  assert.deepEqual([(await dee.finish(508)).version, (await cy.finish(58)).version], [2, 2]);
  assert.equal(await playersOn(2), 3);

  const [{ player }] = (await client.board("sweep", `${period}.v1`)).scores;
  sameluck(["admin", "ban", `${player}`], { cwd: folder });
  await ada.page.reload();
  await ada.page.getByText(/banned/).waitFor();
  assert.equal(await ada.page.evaluate(() => window.hasBegun), undefined);
});
