import assert from "node:assert/strict";
import { test } from "node:test";
import {
  afterDoublePressTime,
  checkLooks,
  frameOf,
  openElements,
  press,
  settled,
  verifiedReplay,
} from "./support/arcade.js";
import { PHONE } from "./support/browser.js";

const open = (t, id, attributes, options) =>
  openElements(t, `<sameluck-${id} init-intro="false" ${attributes}></sameluck-${id}>`, options);

const textOf = async (page, selector) =>
  (await page.locator(selector).textContent()).replaceAll("\u00a0", " ").trim();
const credits = async (page) => +(await textOf(page, ".purse b"));
const spoken = (page) => textOf(page, "[role=status]");
const button = (page, name) => page.getByRole("button", { name, exact: true });
const cardsOn = async (page) =>
  (await page.locator(".card .spoken").allTextContents()).filter(Boolean);

async function reload(page) {
  await page.reload();
  return frameOf(page);
}

test("roulette takes a chip by key, mouse or list, and keeps the credits", async (t) => {
  const page = await open(t, "roulette", 'init-seed="7"');
  assert.equal(await textOf(page, ".return"), "Pays 1 to 1Return 36/37 ≈ 97.297%");
  const first = await press(page, "ArrowRight", "Enter");
  assert.deepEqual((await verifiedReplay(page)).actions, ["black"]);
  assert.match(await spoken(page), new RegExp(`^${first.view.spin.pocket}, \\w+\\. You `));

  const { x, y, width, height } = await page.locator('[data-pocket="17"]').boundingBox();
  await page.mouse.click(x + width, y + height);
  const covered = await page.locator(".covered text").allTextContents();
  assert.deepEqual(covered, ["16", "17", "19", "20"]);
  const second = await press(page, "Enter");
  const { seed, options, actions } = await verifiedReplay(page);
  assert.deepEqual([seed, options.bet, actions], ["8", "corner", ["16-17-19-20"]]);
  assert.deepEqual((await reload(page)).view, second.view);
  assert.equal(await credits(page), 100 + first.scores[0] + second.scores[0]);

  await page.getByLabel("Wheel").selectOption("american");
  await settled(page);
  await page.getByLabel("Your bet").selectOption("Top line 0–3");
  assert.equal(await textOf(page, ".return"), "Pays 6 to 1Return 35/38 ≈ 92.105%");
  await button(page, "Spin").click();
  await settled(page);
  assert.deepEqual((await verifiedReplay(page)).actions, ["0-00-1-2-3"]);
  await checkLooks(page, "roulette");
});

test("craps locks the bet once a point is set, and goes on after a reload", async (t) => {
  const page = await open(t, "craps", 'init-seed="110" lang="de"');
  let frame = await press(page, "ArrowDown", "Enter", "ArrowUp");
  assert.deepEqual(frame.view, { bet: "dont-pass", point: 6, net: null });
  assert.equal(await spoken(page), "Der Punkt ist 6. Du brauchst eine 7 vor einer 6");
  assert.match(await textOf(page, "[aria-pressed=true]"), /217\/220 ≈ 98,636 %/);
  assert.deepEqual(await reload(page), frame);
  assert.equal(await credits(page), 99);
  await checkLooks(page, "craps");

  while (!frame.scores) {
    frame = await press(page, " ");
    const pips = await page
      .locator(".cube .up")
      .evaluateAll((faces) => faces.map((face) => face.querySelectorAll("circle").length));
    assert.deepEqual(pips, frame.events[0].dice);
  }
  assert.equal((await verifiedReplay(page)).seed, "110");
  assert.equal(await credits(page), 100 + frame.scores[0]);
});

test("blackjack shows split hands, with the same cards after a reload", async (t) => {
  const page = await open(t, "blackjack", 'init-seed="58" init-hands="4"');
  assert.equal(await textOf(page, ".return"), "Return ≈ 99.488266% with best play");
  await press(page, "Enter", "p", "p", "p");
  const cards = await cardsOn(page);
  const owners = new Set(cards.map((card) => card.split(":")[0]));
  assert.deepEqual([...owners], ["Dealer", "Hand 1", "Hand 2", "Hand 3", "Hand 4"]);
  assert.equal(await credits(page), 92);
  let frame = await reload(page);
  assert.deepEqual(await cardsOn(page), cards);
  await checkLooks(page, "blackjack");

  await button(page, "Double").click();
  frame = await frameOf(page);
  while (!frame.scores) frame = await press(page, "s");
  await verifiedReplay(page);
  const finished = frame.history.filter(({ type }) => type === "finished");
  const shown = await page.locator(".tag:has(.chip) :is(text, b)").allTextContents();
  assert.deepEqual(
    shown.map((text) => Number.parseInt(text, 10)),
    finished.flatMap(({ bet, total }) => [bet, total]),
  );
  assert.equal(finished[0].bet, 4);
  assert.equal(await credits(page), 100 + frame.scores[0]);
  assert.match(await spoken(page), /Dealer: .*You (win|lose|keep)/);
});

test("slots spins once for a double click, shows the line, and refills the credits", async (t) => {
  const page = await open(t, "slots", 'init-seed="109"', { reducedMotion: "no-preference" });
  await button(page, "Spin").evaluate((spin) => [spin.click(), spin.click()]);
  assert.equal((await verifiedReplay(page)).seed, "109");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await settled(page);
  assert.equal(await page.evaluate(() => window.endings.length), 1);
  assert.match(await spoken(page), /^lemon, lemon, lemon\. You win 5 credits/);
  assert.equal(await textOf(page, ".pays .hit"), "lemon, lemon, lemon: 6");
  assert.equal(await credits(page), 105);
  await checkLooks(page, "slots");

  for (let net = 0; net >= 0; ) {
    await page
      .locator("sameluck-slots")
      .evaluate((game) => Object.assign(game.kept, { credits: 1 }));
    [net] = (await press(page, "Enter")).scores;
  }
  assert.match(await spoken(page), /Out of credits/);
  assert.equal(await credits(page), 100);
});

test("Crazy Eights is played to its end against three bots by keyboard", async (t) => {
  const page = await open(t, "crazy-eights", 'init-seed="13" init-seats="4"');
  let frame = await frameOf(page);
  assert.equal((await cardsOn(page)).length, 6, "only the hand and the top card lie face up");
  await checkLooks(page, "crazy-eights");
  frame = await press(page, "ArrowRight", "Enter");
  assert.deepEqual(await reload(page), frame);
  while (!frame.scores) frame = await press(page, "Enter");
  const { actions } = await verifiedReplay(page);
  assert.ok(actions.length > 8);
  assert.equal(await credits(page), 500 + frame.scores[0]);
  assert.match(await spoken(page), /You (win|lose) \d+ credits?/);
  await afterDoublePressTime();
  assert.equal((await press(page, "Enter")).step, 0);
});

test("a tapped eight asks for a suit", async (t) => {
  const page = await open(t, "crazy-eights", 'init-seed="10" lang="de"', PHONE);
  await page.getByLabel("Spieler", { exact: true }).selectOption("4");
  await settled(page);
  const eight = page.getByRole("button", { name: /Deine Karte: \w+ 8/ }).first();
  const corner = { position: { x: 12, y: 12 } };
  await eight.tap(corner);
  await button(page, "Zurück").tap();
  assert.equal((await frameOf(page)).step, 0);
  await eight.tap(corner);
  await button(page, "Herz").tap();
  const { card, suit } = (await frameOf(page)).history.find(({ type }) => type === "played");
  assert.deepEqual([card[0], suit], ["8", "H"]);
});

test("a watched round ends as it was played, and winds back to its start", async (t) => {
  const ids = ["roulette", "craps", "blackjack", "slots", "crazy-eights"];
  const markup = ids.map((id) => `<sameluck-${id} init-seed="58"></sameluck-${id}>`).join("");
  const page = await openElements(t, markup);
  const rounds = await page.locator("main > *").evaluateAll(async (games) => {
    const rounds = [];
    for (const game of games) {
      const frames = [game.frame];
      const show = game.show.bind(game);
      game.show = (frame, animated) => frames.push(frame) && show(frame, animated);
      while (!game.frame.scores) await game.act(game.frame.actions.at(-1));
      const result = () => game.shadowRoot.querySelector(".message").textContent;
      const table = () => game.shadowRoot.querySelector(".felt").textContent;
      const played = result();

      game.show = show;
      await game.play({ watching: true, open: async () => ({ seed: "58", frame: frames[0] }) });
      const start = table();
      for (const frame of frames.slice(1)) await game.show(frame, true);
      const watched = result();
      await game.show(frames[0]);
      rounds.push({ played, watched, start, rewound: table() });
    }
    return rounds;
  });
  for (const { played, watched, start, rewound } of rounds) {
    assert.match(played, /^You (win|lose|keep)/);
    assert.deepEqual([watched, rewound], [played, start]);
  }
});
