// The main job, a shared link and one game of each element, by real keys in Firefox and WebKit.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { sameluck, serve, temporaryFolder } from "../support/binary.js";
import { BROWSERS, openBrowser } from "./drivers.js";

const shows = (text) => document.body.textContent.includes(text);
const settledFrame = () => {
  const game = document.querySelector("#game > *");
  if (game?.frame) game.speed = 20;
  return !game?.busy && game?.frame;
};

/** The keys for a turn of each game. Memory's are clicks. */
const KEYS = {
  guess: ({ view }) => `${(view.low + view.high) >> 1}\n`,
  snake: ({ step }) => (step ? "" : "↑"),
  roulette: () => "→\n",
  craps: () => "\n",
  slots: () => " ",
  blackjack: ({ step }) => (step ? "s" : "\n"),
  "crazy-eights": () => "\n",
};

function centreOfNextCard() {
  const game = document.querySelector("#game > *");
  const card = game.shadowRoot.querySelectorAll(".card")[game.botAction("recall")];
  const { x, y, width, height } = card.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

for (const name of Object.keys(BROWSERS)) {
  test(name, async (t) => {
    const server = await serve(temporaryFolder());
    const browser = await openBrowser(t, name);

    await t.test("today's Snake is ranked", async () => {
      await browser.go(server.url);
      await browser.until(settledFrame);
      await browser.type("↑");
      await browser.until(() => document.activeElement.id === "name");
      await browser.type("tester\n");
      await browser.until(shows, "You are number 1 today.");
      await browser.picture("daily");
    });

    for (const id of ["memory", ...Object.keys(KEYS)]) {
      await t.test(`${id} is played, verified and shared`, async () => {
        await browser.go(`${server.url}/play?game=${id}&${id}.seed=13`);
        let frame = await browser.until(settledFrame);
        await browser.until(
          () => !document.querySelector("#game > *").shadowRoot.querySelector(".intro"),
        );
        for (let turns = 0; !frame.scores; turns++) {
          assert.ok(turns < 300, JSON.stringify(frame.view));
          if (id === "memory") await browser.clickAt(await browser.run(centreOfNextCard));
          else await browser.type(KEYS[id](frame));
          await sleep(50);
          frame = await browser.until(settledFrame);
        }
        const link = await browser.until(() => document.querySelector("#last-choices a")?.href);
        await browser.picture(id);
        const input = await browser.run((id) => localStorage[`sameluck.last.${id}`], id);
        const verdict = JSON.parse(sameluck(["verify", "--strict", "--json", "-"], { input }));
        assert.deepEqual([verdict.valid, verdict.scores], [true, frame.scores]);
        await browser.go(link);
        await browser.until(shows, `Verified: ${frame.step} legal step`);
      });
    }
  });
}
