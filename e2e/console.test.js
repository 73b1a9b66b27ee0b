// The operator's console, in a browser and as other sites would reach it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { Client, verify } from "../js/src/node.js";
import {
  BINARY,
  eventually,
  launch,
  ROOT,
  sameluck,
  serve,
  temporaryFolder,
} from "./support/binary.js";
import { openPage, PHONE } from "./support/browser.js";
import { startPostgres, withoutPostgres } from "./support/postgres.js";

const TICKS = 1200;
const MARKUP = "<img src=x onerror=alert(1)>";
const RULES = `export default {
  id: "drift", version: 1, ticksPerSecond: 60,
  setup: () => ({ tick: 0, x: 0 }),
  actions: () => ["none", "left", "right"],
  step(state, action) { state.tick++; state.x += { none: 0, left: -1, right: 2 }[action]; },
  scores: (state) => (state.tick < ${TICKS} ? null : [state.x]),
};`;

/** Each tick's action of somebody who taps a key a few times a second, in a rhythm of their own. */
function tapping(rhythm) {
  const ticks = [];
  for (let chance = rhythm; ticks.length < TICKS; ) {
    chance = (chance * 48271) % 2147483647;
    ticks.push(chance % 2 ? "left" : "right", ...Array(8 + (chance % 19)).fill("none"));
  }
  return ticks.slice(0, TICKS);
}

/** A server whose board has honest runs, a near copy and a bot's run, and a console beside it. */
async function liveGame(database = []) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "rules.mjs"), RULES);
  const client = new Client((await serve(cwd, ["--game", "rules.mjs", ...database])).url);
  const { date, seed } = await client.daily("drift");
  const tokens = {};
  const send = async (name, actions) => {
    tokens[name] ??= await client.createPlayer(name);
    const replay = { sameluck: 1, game: "drift", version: 1, seed, actions };
    return client.submit(tokens[name], date, replay);
  };
  await send("Ada", tapping(1));
  await send("Émile", tapping(2));
  await send(MARKUP, tapping(3));
  await send("Copycat", tapping(1).with(300, "right").with(700, "right"));
  // Ada improves on her own run, which makes it no copy of the copy.
  await send("Ada", tapping(1).with(900, "right"));
  await send(
    "Bot",
    Array.from({ length: TICKS }, (_, tick) => (tick % 2 ? "left" : "right")),
  );
  await assert.rejects(send("Émile", tapping(2).with(5, "fly")), { reason: "illegal-action" });
  const { url } = await launch(BINARY, ["admin", "console", ...database], { cwd });
  const names = async () => (await client.board("drift", date)).scores.map((row) => row.name);
  return { cwd, client, date, tokens, url, names };
}

async function findsWatchesBansAndUndoes(t, database) {
  const { client, date, tokens, url, names } = await liveGame(database);
  const page = await openPage(t);
  const link = (name, within = page) => within.getByRole("link", { name, exact: true });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const before = await names();
  await page.goto(url);
  await link(`drift ${date}`).click();
  await page.getByText("Compared 6 runs").waitFor();
  const suspects = page.locator(".suspects tbody tr");
  const [bot, copy, ...others] = await suspects.allInnerTexts();
  assert.match(bot, /Bot.*Faster than a hand: 30 presses/s);
  assert.match(copy, /Copycat.*Near copy: 9\d% like an earlier run of Ada/s);
  assert.deepEqual(others, []);
  await link(MARKUP).waitFor();

  await link("Watch", suspects.filter({ hasText: "Copycat" })).click();
  const frame = await watchToStep(page, TICKS);
  const seen = await frame.evaluate(() => {
    const attempt = (look) => {
      try {
        return look();
      } catch (error) {
        return error.name;
      }
    };
    const reach = [() => parent.location.href, () => localStorage.length].map(attempt);
    return { reach, addresses: location.href + document.baseURI + document.referrer };
  });
  assert.deepEqual(seen.reach, ["SecurityError", "SecurityError"]);
  assert.ok(!seen.addresses.includes(new URL(url).pathname));

  /** Presses a button, checks what that did, and undoes it. */
  const tryOut = async (button, report, check) => {
    await press(button);
    await page.getByText(report).waitFor();
    await check();
    await press("Undo");
    await page.getByText("Undone.").waitFor();
    assert.deepEqual(await names(), before);
  };
  const isOffTheBoard = async () => assert.ok(!(await names()).includes("Copycat"));
  await tryOut("Ban player", "Banned Copycat.", async () => {
    await isOffTheBoard();
    await assert.rejects(client.me(tokens.Copycat), { status: 403 });
  });
  assert.equal((await client.me(tokens.Copycat)).name, "Copycat");
  await tryOut("Remove run", "Removed run 4.", async () => {
    await isOffTheBoard();
    await link("Removed").click();
    await link("Copycat").waitFor();
  });

  await link("Players").click();
  await page.getByRole("searchbox").fill("émi");
  await press("Find");
  await link("Bot").waitFor({ state: "detached" });
  await link("Émile").click();
  await page.getByLabel("New name").fill("Em");
  await tryOut("Rename", "Renamed Émile.", async () => assert.ok((await names()).includes("Em")));
  await link("Watch", page.getByRole("row", { name: "illegal-action" })).click();
  await watchToStep(page, 5);

  const counted = async () => (await (await fetch(`${url}api/activity?days=2`)).json()).counts;
  await eventually(async () => (await counted()).reduce((sum, { runs }) => sum + runs, 0) === 7);
  await link("Activity").click();
  assert.match(await page.locator("figcaption").innerText(), /ranked: 6\s+illegal-action: 1/);
  await page.getByLabel("Split by").selectOption("version");
  await page.getByText("drift v1: 7").waitFor();
}

/** Seeks to the end of the run that is shown, and gives the frame in which it is played. */
async function watchToStep(page, step) {
  const slider = page.locator("sameluck-replay").getByRole("slider");
  await slider.and(page.locator(":enabled")).press("End");
  const frame = await (await page.locator("sameluck-replay iframe").elementHandle()).contentFrame();
  await page.getByText(new RegExp(`tick: ${step}\\b`)).waitFor();
  return frame;
}

test("an operator finds a near copy, watches it, bans its player and undoes that", (t) =>
  findsWatchesBansAndUndoes(t));

test("the same works on PostgreSQL", { skip: withoutPostgres }, async (t) =>
  findsWatchesBansAndUndoes(t, ["--db", (await startPostgres(t)).url]),
);

test("it plays a sealed game, and a bundled hidden one while its deal is secret", async (t) => {
  const cwd = temporaryFolder();
  const sealed = join(ROOT, "testdata/releases/0.2.0/sealed.js");
  const client = new Client((await serve(cwd, ["--game", sealed, "--arcade"])).url);
  const token = await client.createPlayer("Ada");
  const { date } = await client.daily("guess");
  const replay = JSON.parse(sameluck(["run", sealed, "--seed", date, "--bot", "random"]));
  await client.submit(token, date, replay);
  let position = await client.joinDealt(token, "guess", date);
  while (!position.scores) {
    const { step, view } = position;
    position = await client.actDealt(token, "guess", date, step, (view.low + view.high) >> 1);
  }
  const { url } = await launch(BINARY, ["admin", "console"], { cwd });
  const page = await openPage(t);
  for (const [run, scores] of [
    [1, replay.result.scores],
    [2, position.scores],
  ]) {
    await page.goto(`${url}?${run}#/runs/${run}`);
    const played = await page.locator("sameluck-replay").evaluate(async (viewer) => {
      await viewer.pause();
      await viewer.seek(viewer.steps);
      return viewer.frame.scores;
    });
    assert.deepEqual(played, scores);
  }
});

test("every page fits a phone, and passes an accessibility audit", async (t) => {
  const { url } = await liveGame();
  const page = await openPage(t, PHONE);
  const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8");
  await page.addInitScript(axe);
  for (const path of "boards boards/1 players players/3 activity queue rejected removed".split(
    " ",
  )) {
    await page.goto(`${url}?${path}#/${path}`);
    await page.getByRole("heading", { level: 1 }).waitFor();
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    assert.deepEqual(
      violations.map(({ id }) => id),
      [],
      path,
    );
    assert.equal(await page.getByRole("alert").count(), 0, path);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, PHONE.viewport.width, path);
  }
});

test("the console needs its token, and refuses other origins and hosts", async () => {
  const { cwd, url, names } = await liveGame();
  const statusOf = async (address, headers = {}, body = undefined) => {
    const sending = request(address, { method: body ? "POST" : "GET", headers }).end(body);
    const [response] = await once(sending, "response");
    return response.resume().statusCode;
  };
  const { origin } = new URL(url);
  const code = origin + (await (await fetch(`${url}api/code`)).json());
  for (const path of ["", "main.js", "api/boards", "api/runs/1/replay"]) {
    assert.equal(await statusOf(url + path), 200, path);
    for (const prefix of [`${origin}/`, `${url.slice(0, -2)}/`, code]) {
      assert.equal(await statusOf(prefix + path), 403, prefix + path);
    }
  }
  assert.equal(await statusOf(`${origin}/games/drift/1/rules.js`), 403);
  assert.equal(await statusOf(`${code}games/drift/1/rules.js`, { origin: "null" }), 200);

  const ban = (headers) =>
    statusOf(
      `${url}api/changes`,
      { "content-type": "application/json", ...headers },
      JSON.stringify({ command: "ban", player: 1 }),
    );
  for (const headers of [
    { origin: "https://example.com" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
    { host: "example.com", origin: "http://example.com" },
    { host: "localhost.example.com" },
  ]) {
    assert.equal(await ban(headers), 403, JSON.stringify(headers));
  }
  assert.ok((await names()).includes("Ada"));
  assert.equal(await ban({ host: "localhost:9000", origin: "http://localhost:9000" }), 204);
  assert.ok(!(await names()).includes("Ada"));

  const everywhere = launch(BINARY, ["admin", "console", "--listen", "0.0.0.0:0"], { cwd });
  await assert.rejects(everywhere, /only on loopback/);
});

test("`admin export` prints a run that is still private, or has been removed", async () => {
  const { cwd } = await liveGame();
  const game = (await import(join(cwd, "rules.mjs"))).default;
  const admin = (...args) => sameluck(["admin", ...args], { cwd, stdio: "pipe" });
  const exported = admin("export", "6");
  assert.deepEqual(verify(game, JSON.parse(exported)).scores, [TICKS / 2]);
  admin("remove-score", "6");
  assert.equal(admin("export", "6"), exported);
  assert.throws(() => admin("export", "99"), /there is no run 99/);
});
