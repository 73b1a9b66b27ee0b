// One small game on each engine, played with real keys and pointers and ranked by a server without a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openBrowser } from "./platforms/drivers.js";
import { serve, temporaryFolder } from "./support/binary.js";
import { openPage, PHONE } from "./support/browser.js";
import { ENGINES, engineGame, playSmallGame } from "./support/pages.js";

const games = Object.keys(ENGINES).flatMap((id) => ["--game", engineGame(id)]);
const { url } = await serve(temporaryFolder(), games);

const WINDOWS = [
  { viewport: { width: 1280, height: 800 } },
  { viewport: { width: 700, height: 900 }, deviceScaleFactor: 2 },
  {
    viewport: { width: 360, height: 640 },
    deviceScaleFactor: 1.5,
    locale: "da-DK",
    timezoneId: "Asia/Tokyo",
  },
];

for (const [index, id] of Object.keys(ENGINES).entries()) {
  test(`a game on ${id} is ranked with the score that it showed`, async (t) => {
    await playSmallGame(await openPage(t, WINDOWS[index % WINDOWS.length]), `${url}/?game=${id}`);
  });
}

for (const id of ["phaser3", "canvas"]) {
  test(`the game on ${id} is played by touch on a phone`, async (t) => {
    await playSmallGame(await openPage(t, PHONE), `${url}/?game=${id}`, { byTouch: true });
  });
}

test("the game on Phaser is played in Firefox", async (t) => {
  const browser = await openBrowser(t, "Firefox");
  await browser.go(`${url}/?game=phaser3`);
  await browser.run(() => {
    const element = document.querySelector("sameluck-play");
    element.addEventListener("finish", ({ detail }) => Object.assign(window, { verdict: detail }));
    window.ticks = 0;
    addEventListener("message", ({ data }) => {
      if (data.kind === "acted") window.ticks += data.actions.length;
    });
  });
  await browser.until(() => window.ticks > 30);
  const middleOf = (selector) => {
    const part = document.querySelector("sameluck-play").shadowRoot.querySelector(selector);
    const box = part?.getBoundingClientRect();
    return box && [box.x + box.width / 2, box.y + box.height / 2];
  };
  await browser.clickAt(await browser.run(middleOf, "iframe"));
  await browser.type("→←\n");
  await browser.clickAt(await browser.until(middleOf, "input"));
  await browser.type("Fox\n");
  const { status, replay, error } = await browser.until(() => window.verdict);
  assert.equal(status, "ranked", error?.message);
  const kinds = new Set(replay.actions.flat().map(([kind]) => kind));
  assert.ok(kinds.has("down") && kinds.has("keydown"));
});
