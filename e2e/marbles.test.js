// The example with levels, a weekly board, ghosts and its own sign-in, played in a browser.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./support/binary.js";
import { controlFrames, openPage } from "./support/browser.js";
import { exampleCommand } from "./support/examples.js";

const SENDS = (url) => url.pathname.endsWith("/scores") && !url.search;

async function signIn(t, site, account, prepare) {
  const page = await openPage(t);
  const frames = await controlFrames(page);
  await prepare?.(page);
  await page.goto(site.url);
  await page.getByLabel("Account").fill(account);
  await page.keyboard.press("Enter");
  await page.getByText("Loading").waitFor({ state: "detached" });
  const cells = async (selector) =>
    (await page.locator(`${selector} td`).allTextContents()).slice(0, 4);
  /** Waits `idle` ticks, and then tilts until the game ends. */
  async function play(button, key, idle = 0, pause = 0) {
    await page.getByRole("button", { name: button, exact: true }).click();
    await page.getByText(/Go!|Beat the ghost/).waitFor();
    await sleep(pause);
    await frames(1 + idle, 1000 / 60);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `marbles-${account}.png`) });
    // Letting go of another arrow leaves this one held.
    const other = key === "ArrowLeft" ? "ArrowRight" : "ArrowLeft";
    await page.keyboard.down(other);
    await page.keyboard.down(key);
    await page.keyboard.up(other);
    await frames(60, 250);
    await page.keyboard.up(key);
    return (await page.getByText(/You sank/).textContent()).match(/\d+/)[0];
  }
  return { page, cells, play };
}

test("runs reach their ranks through a stalled send, a cut network and a reload", {
  timeout: 240_000,
}, async (t) => {
  const site = await launch(...exampleCommand("marbles"));
  t.after(() => site.stop());

  const ada = await signIn(t, site, "Ada");
  await ada.page.route(SENDS, () => {}, { times: 1 });
  const sunk = await ada.play("Play", "ArrowRight");
  await ada.page.getByText("Sending your run").waitFor();
  await ada.page.getByText("Your run is on the board").waitFor({ timeout: 60_000 });
  await ada.page.locator("tr.own").waitFor();
  assert.deepEqual((await ada.cells("tr.own")).slice(0, 3), ["1", "Ada", sunk]);
  assert.equal(sunk, "3");

  // The same score in more time, beside Ada's ghost. The run outlives the network and the page.
  const bob = await signIn(t, site, "Bob");
  await bob.page.route(SENDS, (route) => route.abort());
  assert.equal(await bob.play("Race Ada", "ArrowRight", 150), sunk);
  await bob.page.getByText("will be sent again").waitFor();
  await bob.page.reload();
  await bob.page.getByText("will be sent again").waitFor();
  await bob.page.context().setOffline(true);
  await bob.page.unroute(SENDS);
  await bob.page.context().setOffline(false);
  await bob.page.locator("tr.own").waitFor();
  assert.deepEqual((await bob.cells("tr.own")).slice(0, 3), ["2", "Bob", sunk]);
  assert.equal(await bob.page.evaluate(() => localStorage.length), 0);

  for (const level of ["Level 2", "Level 3"]) {
    await bob.page.getByLabel("Board").selectOption(level);
    await bob.page.getByText("Nobody has played yet").waitFor();
    const score = await bob.play("Play", "ArrowLeft", 30);
    await bob.page.locator("tr.own").waitFor();
    assert.deepEqual((await bob.cells("tr.own")).slice(0, 3), ["1", "Bob", score]);
  }

  // With storage that takes nothing. These frames come faster than a clock's, which a ticket notices.
  const blocked = (page) =>
    page.addInitScript(() =>
      Object.defineProperty(window, "localStorage", { get: () => JSON.parse("{") }),
    );
  const cy = await signIn(t, site, "Cy", blocked);
  await cy.page.getByLabel("Board").selectOption("This week");
  await cy.play("Play", "Space");
  await cy.page.getByText(/not accepted.*after its ticket/).waitFor();
  await cy.play("Play", "ArrowRight", 0, 12_000);
  await cy.page.locator("tr.own").waitFor();
  assert.equal(await cy.page.getByRole("button", { name: /Race/ }).count(), 0);
});
