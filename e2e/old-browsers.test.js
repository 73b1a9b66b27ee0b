// The site in a Chromium that has lost all that one of the oldest supported browsers lacks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { missingFromScripts } from "../js/test/browsers/missing.js";
import { DESK, GAME, openArcadePage, settled, verifiedReplay } from "./support/arcade.js";
import { serve, temporaryFolder } from "./support/binary.js";

const server = await serve(temporaryFolder());

async function openOldPage(t, options) {
  const page = await openArcadePage(t, { ...DESK, ...options });
  await page.addInitScript((missing) => {
    const holders = missing.map(([owner, , , isStatic]) => {
      const type = owner ? globalThis[owner] : globalThis;
      return isStatic ? [type] : [type?.prototype, type];
    });
    for (const [index, [, name]] of missing.entries()) {
      const holder = holders[index].find((holder) => holder && Object.hasOwn(holder, name));
      if (holder) Reflect.deleteProperty(holder, name);
    }
    CSS.supports = () => false;
  }, missingFromScripts());
  return page;
}

test("each element is played to its end, in its colours", async (t) => {
  const page = await openOldPage(t, { colorScheme: "dark" });
  const { games } = await (await fetch(`${server.url}/api/games`)).json();
  for (const { id } of games) {
    await page.goto(`${server.url}/play?game=${id}&${id}.seed=1`);
    await settled(page);
    await page.locator(GAME).evaluate(async (game) => {
      const bot = { guess: "bisect", memory: "recall" }[game.localName.slice(9)] ?? "random";
      while (!game.frame.scores) await game.act(game.botAction(bot));
    });
    await verifiedReplay(page);
    const look = await page.locator(".stage").evaluate((stage) => ({
      colour: getComputedStyle(stage).backgroundColor,
      rules: [...stage.getRootNode().adoptedStyleSheets[0].cssRules]
        .map((rule) => rule.cssText)
        .join(""),
    }));
    assert.equal(look.colour, "rgb(26, 35, 30)", id);
    assert.doesNotMatch(look.rules, /light-dark/, id);
  }
  const left = await page.evaluate(() => ["".isWellFormed, [].toSorted]);
  assert.deepEqual(left, [undefined, undefined]);
});

test("a link opens in an old browser and a new one, whichever made it", async (t) => {
  const pages = [await openOldPage(t), await openArcadePage(t, DESK)];
  for (const [maker, reader] of [pages, pages.toReversed()]) {
    await maker.goto(`${server.url}/play?game=guess&guess.seed=4711`);
    await settled(maker);
    await maker.keyboard.type("50\n37\n");
    await reader.goto(await maker.getByRole("link", { name: "Watch" }).getAttribute("href"));
    await reader.getByText("Verified: 2 legal steps").waitFor();
    await settled(reader);
  }
});
