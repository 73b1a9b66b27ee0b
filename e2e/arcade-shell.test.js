// What every element has in common, tried on Guess.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  afterDoublePressTime,
  frameOf,
  openArcadePage,
  openElements,
  publish,
  settled,
  verifiedReplay,
} from "./support/arcade.js";

const guess = (attributes = "") => `<sameluck-guess ${attributes}></sameluck-guess>`;

const seedOf = (page) => page.locator(".seed").textContent();

async function win(page) {
  for (let { view } = await frameOf(page); !view.solved; { view } = await frameOf(page)) {
    await page.keyboard.type(`${(view.low + view.high) >> 1}\n`);
  }
  return verifiedReplay(page);
}

test("a reload resumes the series, and the seed's link opens the same game anywhere", async (t) => {
  const page = await openElements(t, guess('init-seed="4711"'));
  for (const keys of ["37\n", "\n17\n", "\n50\n"]) {
    await page.keyboard.type(keys);
    await afterDoublePressTime();
  }
  await settled(page);
  await page.reload();
  assert.deepEqual((await frameOf(page)).history, [{ guess: 50, answer: "too-low" }]);
  assert.equal(await seedOf(page), "Seed4713· Game 3");
  const link = await page.getByRole("link", { name: "4713" }).getAttribute("href");
  await page.keyboard.type("88\n");
  assert.deepEqual((await verifiedReplay(page)).actions, [50, 88]);

  const friend = await openArcadePage(t);
  for (const _visit of [1, 2]) {
    await friend.goto("about:blank");
    await friend.goto(link);
    await settled(friend);
    await friend.keyboard.type("88\n");
    assert.deepEqual((await verifiedReplay(friend)).actions, [88]);
  }
});

test("without a seed, one fresh seed is the only outside chance", async (t) => {
  const page = await openArcadePage(t);
  await page.addInitScript(() => {
    window.rolls = 0;
    const roll = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (bytes) => ++window.rolls && roll(bytes);
    Math.random = () => ++window.rolls;
  });
  await page.goto(publish(guess('init-max="10"')));
  const { seed, options } = await win(page);
  assert.match(seed, /^[0-9a-f]{32}$/);
  assert.deepEqual(options, { max: 10 });
  await afterDoublePressTime();
  await page.keyboard.press("Enter");
  assert.equal((await win(page)).seed, `${seed}/1`);
  assert.equal(await page.evaluate(() => window.rolls), 1);
});

test("a bad attribute gives a message and the default, and a seed stays text", async (t) => {
  const page = await openArcadePage(t);
  const warnings = [];
  page.on("console", (message) => message.type() === "warning" && warnings.push(message.text()));
  await page.goto(publish(guess('init-seed="" init-max="9" init-intro="maybe" lang="fr"')));
  assert.deepEqual((await frameOf(page)).options, { max: 100 });
  await page.getByRole("button", { name: "Guess" }).waitFor();
  const names = warnings.map((text) => /^<sameluck-guess>: (\S+) must/.exec(text)[1]);
  assert.deepEqual(names.sort(), ["init-intro", "init-max", "init-seed", "lang"]);

  await page.goto(publish(guess('init-seed="<img src=x>"')));
  await page.getByRole("link", { name: "<img src=x>" }).waitFor();
  await page.locator("sameluck-guess").evaluate((game) => game.setAttribute("lang", "de-AT"));
  await page.getByRole("button", { name: "Raten" }).waitFor();
});

test("the intro plays unless it is turned off or motion is reduced, and can be skipped", async (t) => {
  const page = await openArcadePage(t);
  const intros = () => page.locator(".intro").count();
  await page.goto(publish(guess()));
  assert.equal(await intros(), 0);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(publish(guess('init-intro="false"')));
  assert.equal(await intros(), 0);

  const clock = await page.context().newCDPSession(page);
  await clock.send("Animation.setPlaybackRate", { playbackRate: 0 });
  for (const skip of [() => page.keyboard.press("x"), () => page.mouse.click(480, 320)]) {
    await page.goto(publish(guess()));
    assert.equal(await intros(), 1);
    await skip();
    assert.equal(await intros(), 0);
  }
  await page.reload();
  await clock.send("Animation.setPlaybackRate", { playbackRate: 10 });
  await page.locator(".intro").waitFor({ state: "detached" });
});

test("two of a kind keep their own keys and saves", async (t) => {
  const page = await openElements(t, guess('init-seed="4711"').repeat(2));
  await page.keyboard.type("10\n");
  await page.locator(".display").last().click();
  await page.keyboard.type("20\n30\n");
  await settled(page);
  await page.reload();
  const steps = async (nth) => (await frameOf(page, `sameluck-guess >> nth=${nth}`)).step;
  assert.deepEqual([await steps(0), await steps(1)], [1, 2]);
});

test("a damaged save, blocked storage and a failed download do not end the game", async (t) => {
  const page = await openElements(t, guess('init-seed="4711"'));
  await page.keyboard.type("50\n");
  await settled(page);
  await page.evaluate(() => {
    const key = localStorage.key(0);
    localStorage[key] = localStorage[key].replace("[50]", "[500]");
  });
  await page.reload();
  assert.equal((await frameOf(page)).step, 0);

  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", { get: () => new URL("blocked") }),
  );
  await page.route("**/guess.wasm", (route) => route.abort(), { times: 1 });
  await page.reload();
  await page.getByRole("button", { name: "Try again" }).click();
  assert.equal((await win(page)).actions.at(-1), 37);
});
