// The site and its files, from the real server. Daily Snake has snake.test.js.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import {
  DESK,
  frameOf,
  GAME,
  openArcadePage,
  publish,
  settled,
  verifiedReplay,
  violations,
} from "./support/arcade.js";
import { sameluck, serve, temporaryFolder } from "./support/binary.js";
import { PHONE } from "./support/browser.js";
import { underPrefix } from "./support/network.js";

const server = await serve(temporaryFolder());
const ELEMENTS = `${server.url}/sameluck/elements`;

const copied = (page) => page.evaluate(() => navigator.clipboard.readText());
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a page on another origin embeds two elements", async (t) => {
  const page = await openArcadePage(t);
  const markup =
    '<sameluck-guess init-seed="4711"></sameluck-guess><sameluck-memory></sameluck-memory>';
  await page.goto(publish(markup, ELEMENTS));
  await settled(page);
  await page.keyboard.type("37\n");
  await verifiedReplay(page);
  await page.getByRole("button", { name: "Card 3:" }).click();
  assert.deepEqual((await frameOf(page, "sameluck-memory")).view.open, [2]);
});

test("the guess element costs at most 80 KB gzipped in all", async (t) => {
  const page = await openArcadePage(t, { reducedMotion: "no-preference" });
  const urls = [];
  page.on("response", (reply) => reply.url().startsWith(server.url) && urls.push(reply.url()));
  await page.goto(publish('<sameluck-guess init-seed="4711"></sameluck-guess>', ELEMENTS));
  await settled(page);
  await page.keyboard.type("37\n");
  await verifiedReplay(page);
  let bytes = 0;
  for (const url of urls)
    bytes += gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length;
  t.diagnostic(`${bytes} bytes in ${urls.length} files`);
  assert.ok(urls.some((url) => url.endsWith(".wasm")));
  assert.ok(bytes <= 80_000, `${bytes} bytes`);
});

test("every page passes axe-core and fits, on a light desk and a dark phone", async (t) => {
  for (const options of [DESK, { ...PHONE, deviceScaleFactor: 1, colorScheme: "dark" }]) {
    const page = await openArcadePage(t, options);
    for (const [path, last] of [
      ["/", "Eat the fruit"],
      ["/?game=guess", "Practise first"],
      ["/play?game=memory", "Moves"],
      ["/boards", "Nobody has played yet"],
      ["/replay", "Drop a replay"],
    ]) {
      await page.goto(server.url + path);
      await page.getByText(last).first().waitFor();
      assert.deepEqual(await violations(page), [], path);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.equal(width, options.viewport.width, path);
    }
    await page.evaluate(() => document.body.append(document.createElement("button")));
    assert.match((await violations(page)).join(), /^button-name/);
  }
});

test("the home page counts down, and each game on its shelf opens", async (t) => {
  const page = await openArcadePage(t, DESK);
  const { closes_at } = await (await fetch(`${server.url}/api/games/snake/daily`)).json();
  await page.clock.setFixedTime(Date.parse(closes_at) - 125 * 60_000);
  await page.goto(server.url);
  await page.getByText("Next in 2 h 5 min").waitFor();
  const links = await page.locator(".shelf a").evaluateAll((all) => all.map((link) => link.href));
  const { games } = await (await fetch(`${server.url}/api/games`)).json();
  const ids = links.map((link) => new URL(link).searchParams.get("game"));
  assert.deepEqual(ids.toSorted(), games.map(({ id }) => id).sort());
  for (const link of links) {
    await page.goto(link);
    await settled(page);
  }
});

test("a copied result links to its replay, which plays, pauses and scrubs", async (t) => {
  const page = await openArcadePage(t, DESK);
  await page.goto(`${server.url}/play?game=guess&guess.seed=4711`);
  await settled(page);
  await page.keyboard.type("50\n25\n40\n37\n");
  await button(page, "Copy result").click();
  const [result, link] = (await copied(page)).split("\n");
  assert.equal(result, "sameluck Guess: 4 guesses, on seed 4711");

  const friend = await openArcadePage(t, DESK);
  await friend.clock.install();
  await friend.goto(link);
  await friend.getByText("Verified: 4 legal steps").waitFor();
  await friend.clock.pauseAt(Date.now() + 60_000);
  const guessesAfter = async (milliseconds) => {
    await friend.clock.runFor(milliseconds);
    return friend.locator(".tiles li:not(.free)").count();
  };
  await button(friend, "Play").click();
  assert.equal(await guessesAfter(1000), 1);
  await button(friend, "Pause").click();
  assert.equal(await guessesAfter(5000), 1);
  await friend.getByLabel("Speed").selectOption("2");
  await button(friend, "Play").click();
  assert.equal(await guessesAfter(1000), 3);
  assert.equal(await guessesAfter(1000), 4);
  await friend.getByRole("slider").fill("2");
  assert.equal(await friend.locator(".number").textContent(), "25");

  const [download] = await Promise.all([
    friend.waitForEvent("download"),
    button(friend, "Download").click(),
  ]);
  assert.match(sameluck(["verify", "--json", await download.path()]), /"scores":\[4\]/);
  await friend.clock.resume();
  assert.deepEqual(await violations(friend), []);
  await friend.goto(link.slice(0, -9));
  await friend.getByText("This link is damaged").waitFor();

  const bare = readFileSync(await download.path()).toString("base64url");
  await friend.goto(`${server.url}/replay#${bare}`);
  await friend.getByText("Verified: 4 legal steps").waitFor();
  const huge = deflateSync(Buffer.alloc(65 << 20, " ")).toString("base64url");
  await friend.goto(`${server.url}/replay#${huge}`);
  await friend.getByText("This link is damaged").waitFor();
});

test("the viewer opens a dropped file of any game, and says what is wrong with a bad one", async (t) => {
  const page = await openArcadePage(t, DESK);
  await page.goto(`${server.url}/replay`);
  const drop = (content) =>
    page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "run.json"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [...Buffer.from(content)],
    );
  const run = (game, seed = "1") => sameluck(["run", game, "--seed", seed, "--bot", "random"]);

  const { games } = await (await fetch(`${server.url}/api/games`)).json();
  for (const { id } of games) {
    const text = run(id);
    await drop(text);
    await page.locator(`sameluck-${id}`).waitFor();
    await page.getByRole("slider").press("End");
    assert.deepEqual((await frameOf(page, GAME)).scores, JSON.parse(text).result.scores, id);
  }

  const lines = ["7", "8"].map((seed) => JSON.stringify(JSON.parse(run("snake", seed))));
  const buffer = Buffer.from(`\ufeff${lines.join("\r\n")}\r\n`, "utf16le");
  await page.getByLabel("Choose a file").setInputFiles({ name: "two.jsonl", mimeType: "", buffer });
  await page.getByText("Seed7").waitFor();
  await page.getByLabel("replay number").press("ArrowUp");
  await page.getByText("Seed8").waitFor();

  const cheat = { ...JSON.parse(lines[0]), result: { scores: [99] } };
  for (const [content, message] of [
    [JSON.stringify(cheat), /not valid: .*claims/],
    ['{"sameluck": 1,}', /not JSON: .*position 15/],
    ["null", /not a sameluck replay/],
    [[0x89, 0x50, 0x4e, 0x47], /cannot be read/],
  ]) {
    await drop(content);
    await page.getByRole("alert").getByText(message).waitFor();
  }
});

test("the site works under a path, and a second visit downloads nothing", async (t) => {
  const home = await underPrefix(t, server);
  const page = await openArcadePage(t, DESK);
  await page.goto(home);
  await page.getByText("Eat the fruit").first().waitFor();
  for (const [link, last] of [
    ["Boards", "Nobody has played yet"],
    ["Replays", "Drop a replay"],
    ["Games", "Any seed"],
  ]) {
    await page.getByRole("link", { name: link, exact: true }).click();
    await page.locator("[aria-current]").getByText(link).waitFor();
    await page.getByText(last).first().waitFor();
  }
  await page.goto(`${home}play?game=guess&guess.seed=4711`);
  await settled(page);
  await page.keyboard.type("37\n");
  await page.getByText("Last game: 1 guess").waitFor();

  const answers = [];
  const network = await page.context().newCDPSession(page);
  network.on("Network.responseReceivedExtraInfo", ({ statusCode }) => answers.push(statusCode));
  await network.send("Network.enable");
  await page.reload();
  await settled(page);
  assert.deepEqual([answers.length > 20, ...new Set(answers)], [true, 304]);
  await page.getByRole("link", { name: "Watch" }).click();
  await page.getByText("Verified: 1 legal step").waitFor();

  const module = await fetch(`${ELEMENTS}/modules/guess.wasm`, {
    headers: { "if-none-match": '"old"' },
  });
  assert.deepEqual([module.status, module.headers.get("content-encoding")], [200, "gzip"]);
});

test("an unknown game gets a message", async (t) => {
  const page = await openArcadePage(t, DESK);
  for (const path of ["", "play", "boards"]) {
    await page.goto(`${server.url}/${path}?game=<b>chess`);
    await page
      .getByRole("alert")
      .getByText(/There is no .* “<b>chess” here/)
      .waitFor();
  }
});

test("Crazy Eights' score is credits, on the table and beside it", async (t) => {
  const page = await openArcadePage(t, DESK);
  await page.goto(`${server.url}/play?game=crazy-eights&crazy-eights.seed=13`);
  await settled(page);
  const [net] = await page.locator(GAME).evaluate(async (game) => {
    while (!game.frame.scores) await game.act(game.frame.actions[0]);
    return game.frame.scores;
  });
  await page.getByText(`Last game: ${net > 0 ? "won" : "lost"} ${Math.abs(net)} credits`).waitFor();
});

test("on a phone, the strategy chart's headings stay in view", async (t) => {
  const page = await openArcadePage(t, { ...PHONE, viewport: { width: 390, height: 400 } });
  await page.goto(`${server.url}/fairness`, { timeout: 120_000 });
  await page
    .getByRole("rowheader", { name: "7, 7" })
    .evaluate((row) => row.scrollIntoView({ block: "center" }));
  const { y } = await page.getByRole("columnheader", { name: "Hand", exact: true }).boundingBox();
  assert.ok(Math.abs(y) < 2, `${y}`);
});

test("a reload in the middle of a spin still gives the last game", async (t) => {
  const page = await openArcadePage(t, { ...DESK, reducedMotion: "no-preference" });
  await page.goto(`${server.url}/play?game=slots&slots.seed=7`);
  await settled(page);
  await Promise.all([
    page.waitForEvent("load"),
    page.locator(GAME).evaluate((game) => {
      game.react = () => new Promise(() => location.reload());
      game.act("spin");
    }),
  ]);
  await page.getByText(/Last game: (won|lost)/).waitFor();
});

test("a page says that it is loading, or what has failed, and can try again", async (t) => {
  const page = await openArcadePage(t, DESK);
  for (const [path, failing, text, cure] of [
    ["/play?game=slots", "**/elements/slots.js", "Slots could not be loaded", GAME],
    ["/", "**/elements/snake.js", "game could not be loaded", GAME],
    ["/boards", "**/api/games", "The board could not be loaded", "#day"],
  ]) {
    await page.route(failing, (route) => route.abort(), { times: 1 });
    await page.goto(server.url + path);
    await page.getByText(text).waitFor();
    await button(page, "Try again").click();
    await page.locator(cure).waitFor();
  }
  await page.route("**/api/**", () => {});
  await page.goto(`${server.url}/replay?game=snake&date=2026-10-23&run=1`);
  await page.getByText("Loading the replay").waitFor();
});
