// A player's slips and second tabs cost no credit and no game. The elements are the packed package's.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  afterDoublePressTime,
  frameOf,
  openArcadePage,
  openElements,
  press,
  publish,
  settled,
  useInstalled,
} from "./support/arcade.js";
import { sameluck } from "./support/binary.js";
import { PHONE } from "./support/browser.js";
import { installLibrary } from "./support/packages.js";

useInstalled(installLibrary());

const tag = (id, attributes = "") => `<sameluck-${id} ${attributes}></sameluck-${id}>`;
const button = (page, name) => page.getByRole("button", { name });
const credits = async (page) => +(await page.locator(".purse b").textContent());
const seedOf = (page) => page.locator(".seed a").textContent();
const chipOf = (page) => page.getByLabel("Your bet").locator(":checked").textContent();
const setCredits = (page, credits) =>
  page.locator("main > *").evaluate((game, credits) => {
    game.kept.credits = credits;
  }, credits);

async function hold(page, key) {
  for (let times = 0; times < 4; times++) {
    await page.keyboard.down(key);
    if (times === 0) await afterDoublePressTime();
  }
  await page.keyboard.up(key);
}

async function tapTwice(page, locator, share = 0.5) {
  const { x, y, width, height } = await locator.boundingBox();
  const send = await page.context().newCDPSession(page);
  // A phone that counts each tap as a first one.
  const click = { x: x + width * share, y: y + height * share, button: "left", clickCount: 1 };
  const timestamp = Date.now() / 1000;
  for (const type of ["mousePressed", "mouseReleased", "mousePressed", "mouseReleased"]) {
    await send.send("Input.dispatchMouseEvent", { type, timestamp, ...click });
  }
}

/** Both presses bear one time, however slow this machine is. */
async function pressTwice(page) {
  const send = await page.context().newCDPSession(page);
  const key = { key: "Enter", windowsVirtualKeyCode: 13, timestamp: Date.now() / 1000 };
  for (const type of ["keyDown", "keyUp", "keyDown", "keyUp"]) {
    await send.send("Input.dispatchKeyEvent", { type, text: "\r", ...key });
  }
}

for (const hearsStorage of [true, false]) {
  test(`a second tab ${hearsStorage ? "follows" : "that slept cannot undo"} the first`, async (t) => {
    const first = await openElements(t, tag("roulette", 'init-seed="7"'));
    const second = await first.context().newPage();
    if (!hearsStorage) {
      await second.addInitScript(() =>
        addEventListener("storage", (event) => event.stopImmediatePropagation()),
      );
    }
    await second.goto(first.url());
    await settled(second);
    let won = 0;
    for (let spin = 0; spin < 10; spin++) won += (await press(first, "Enter")).scores[0];
    if (hearsStorage) await second.getByText("Game 10").waitFor();
    await press(second, "ArrowRight");
    await first.reload();
    await settled(first);
    for (const tab of [first, second]) {
      assert.deepEqual([await seedOf(tab), await credits(tab)], ["16", 100 + won]);
    }
  });
}

test("a link keeps its credits, and roulette's has the chip", async (t) => {
  const page = await openElements(t, tag("roulette", 'init-seed="7"'));
  await page.getByLabel("Your bet").selectOption("Number 17");
  const link = await page.locator(".seed a").getAttribute("href");
  const friend = await openArcadePage(t);
  for (const before of [100, 99]) {
    await friend.goto("about:blank");
    await friend.goto(link);
    assert.equal((await frameOf(friend)).step, 0);
    assert.deepEqual([await chipOf(friend), await credits(friend)], ["Number 17", before]);
    assert.deepEqual((await press(friend, "Enter")).scores, [-1]);
  }
});

test("Memory's dealer cannot be changed during a game", async (t) => {
  const page = await openElements(t, tag("memory"));
  await button(page, "Card 3:").click();
  await page.getByLabel("Dealer").focus();
  assert.deepEqual((await press(page, "ArrowDown")).view.open, [2]);
});

test("Space scrolls the page, and spins no machine that is out of sight", async (t) => {
  const page = await openArcadePage(t);
  await page.goto(publish(tag("slots"), undefined, "main { height: 9000px }"));
  await settled(page);
  for (const focused of [".stage", "button.primary"]) {
    await page.locator(focused).focus();
    await page.evaluate(() => scrollTo(0, 1000));
    assert.equal((await press(page, " ")).step, 0);
    await page.waitForFunction(() => scrollY > 1400);
  }
  await page.locator(".title").click();
  assert.equal((await press(page, " ")).step, 1);
});

test("a new round of craps waits for its roll", async (t) => {
  const page = await openElements(t, tag("craps", 'init-seed="110"'));
  const again = button(page, "New round");
  for (const begin of [
    () => again.click(),
    () => again.dblclick(),
    () => tapTwice(page, again),
    () => pressTwice(page),
    () => hold(page, "Enter"),
  ]) {
    await page.locator("sameluck-craps").evaluate(async (game) => {
      while (!game.frame.scores) await game.act("roll");
    });
    const before = await credits(page);
    await afterDoublePressTime();
    await begin();
    assert.deepEqual([(await frameOf(page)).step, await credits(page)], [0, before], `${begin}`);
  }
});

test("a doubled Deal only deals", async (t) => {
  for (const twice of [
    (_, deal) => deal.dblclick({ position: { x: 220, y: 30 } }),
    (page, deal) => tapTwice(page, deal, 0.7),
  ]) {
    const page = await openElements(t, tag("blackjack", 'init-seed="58"'));
    await twice(page, button(page, "Deal"));
    assert.equal((await frameOf(page)).step, 1);
  }
});

test("blackjack takes no bet that the credits do not cover, and says how few are left", async (t) => {
  const page = await openElements(t, tag("blackjack", 'init-seed="58" init-hands="4"'));
  await setCredits(page, 5);
  const split = await press(page, "Enter", "p");
  assert.ok(split.actions.includes("split") && split.actions.includes("double"));
  assert.deepEqual(await press(page, "p", "d"), split);
  for (const name of ["Split", "Double"]) assert.ok(await button(page, name).isDisabled());
  assert.equal(await credits(page), 1);
  while (!(await press(page, "h")).scores);
  assert.deepEqual((await frameOf(page)).scores, [-4]);
  await page.locator(".message").getByText("Too few credits left").waitFor();
});

test("a held or doubled press does not skip Memory's result", async (t) => {
  const { actions, repeats } = JSON.parse(
    sameluck(["run", "memory", "--seed", "1", "--bot", "recall"]),
  );
  const cells = actions.flatMap((cell, run) => Array(repeats?.[run] ?? 1).fill(cell));
  for (const finish of [
    (page) => pressTwice(page),
    (page) => hold(page, "Enter"),
    (page) => hold(page, " "),
    (_, card) => card.dblclick(),
    (page, card) => tapTwice(page, card),
  ]) {
    const page = await openElements(t, tag("memory", 'init-seed="1"'));
    await page.locator("sameluck-memory").evaluate(async (game, cells) => {
      for (const cell of cells.slice(0, -1)) await game.act(cell);
    }, cells);
    const card = page.locator(".card").nth(cells.at(-1));
    await card.focus();
    await finish(page, card);
    assert.ok((await frameOf(page)).scores, `${finish}`);
  }
});

test("a held or doubled press picks no suit, and Escape goes back to the eight", async (t) => {
  const page = await openElements(t, tag("crazy-eights", 'init-seed="10" init-seats="4"'), PHONE);
  const eight = button(page, /Your card: 8/).first();
  await eight.focus();
  for (const play of [() => pressTwice(page), () => hold(page, "Enter")]) {
    await afterDoublePressTime();
    await play();
    assert.equal((await frameOf(page)).step, 0);
    assert.ok(await page.locator(".wish").isVisible());
    await press(page, "Escape");
    assert.ok(await eight.evaluate((card) => card.matches(":focus")));
  }
});

test("the key that skips the intro places no bet, and a doubled one places one", async (t) => {
  const page = await openArcadePage(t);
  const animations = await page.context().newCDPSession(page);
  await animations.send("Animation.setPlaybackRate", { playbackRate: 0 });
  for (const id of ["slots", "roulette", "blackjack", "craps", "memory"]) {
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await page.goto(publish(tag(id, 'init-seed="7"')));
    await settled(page);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await pressTwice(page);
    assert.deepEqual(
      [(await frameOf(page)).step, await page.locator(".intro").count()],
      [0, 0],
      id,
    );
    if (id !== "slots" && id !== "roulette") continue;
    await afterDoublePressTime();
    await pressTwice(page);
    assert.deepEqual([(await frameOf(page)).step, await seedOf(page)], [1, "7"], id);
  }
});

test("a doubled New game types no digit, and a spare Escape closes a dialog", async (t) => {
  const page = await openElements(t, `<dialog>${tag("guess", 'init-seed="4711"')}</dialog>`);
  const dialog = page.locator("dialog");
  await dialog.evaluate((node) => node.showModal());
  await page.keyboard.type("37\n");
  await afterDoublePressTime();
  await button(page, "New game").dblclick();
  await page.keyboard.type("5");
  assert.equal(await page.locator(".number").textContent(), "5");
  for (const staysOpen of [true, false]) {
    await page.keyboard.press("Escape");
    assert.equal(await dialog.evaluate((node) => node.open), staysOpen);
  }
});

test("a link in a second tab leaves the first one's game alone, and both have one purse", async (t) => {
  const first = await openElements(t, tag("blackjack", 'init-seed="58"'));
  await setCredits(first, 40);
  await press(first, "Enter");
  await first.locator(".seed a").click();
  await first.waitForURL(/seed=58/);
  assert.deepEqual([(await frameOf(first)).step, await credits(first)], [0, 40]);
  const dealt = await press(first, "Enter");

  const second = await first.context().newPage();
  await second.goto(first.url());
  assert.equal((await frameOf(second)).step, 0);
  const [net] = (await press(second, "Enter", "s")).scores;
  await first.reload();
  assert.deepEqual(await frameOf(first), dealt);
  // The hand that is still open has two credits on the table.
  assert.equal(await credits(first), 40 + net - 2);
});
