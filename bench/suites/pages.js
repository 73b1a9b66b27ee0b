// A Phaser game as a page: how fast it verifies, what recording adds to a frame, and what players download.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { chromium } from "playwright-core";
import { findChromium } from "../../js/src/sealing/build/page/chromium.js";
import {
  listen,
  onCores,
  ROOT,
  race,
  run,
  SAMELUCK,
  temporaryFolder,
} from "../support/programs.js";
import { costsOfFrames, MARK_CALLBACKS, TRACE_CATEGORIES } from "../support/recording-cost.js";
import { figure } from "../support/rows.js";

/** @import { Page } from "playwright-core" */

const TICKS = 3600;
/** The game has loaded and the engine has compiled our code by then. */
const WARMING_TICKS = 300;
const RECORDED_TICKS = 1500;

/** Fifty sprites that collide, of which the arrow keys push one. */
const GAME = `
let balls, keys, label, hits = 0, ticks = 0;
new Phaser.Game({ width: 800, height: 600, physics: { default: "arcade" }, scene: {
  create() {
    this.add.graphics().fillStyle(0xffaa00).fillCircle(8, 8, 8).generateTexture("ball", 16, 16).destroy();
    balls = Array.from({ length: 50 }, () => this.physics.add.image(800 * Math.random(), 600 * Math.random(), "ball")
      .setVelocity(200 * Math.random(), 200 * Math.random()).setBounce(1).setCollideWorldBounds(true));
    this.physics.add.collider(balls, balls, () => hits++);
    keys = this.input.keyboard.createCursorKeys();
    label = this.add.text(10, 10, "");
  },
  update() {
    balls[0].setAccelerationX(300 * (keys.right.isDown - keys.left.isDown));
    label.setText(hits);
    if (++ticks === ${TICKS}) sameluck.finish(hits);
  },
} });`;

/** The page of a developer's site, with nothing but the element. */
const SITE = `<!doctype html><link rel="icon" href="data:,">
<script type="module" src="/sameluck/elements/play.min.js"></script>
<sameluck-play game="balls" style="width: 820px"></sameluck-play>`;

/** The site's page and the game's scripts, which a player would download without us too. */
const OWN_FILES = /^\/$|\/(marks|phaser|game)\.js$/;

/** Moves the mouse and changes keys until the game has reached this tick. @type {(page: Page, tick: number) => Promise<void>} */
async function playUntil(page, tick) {
  const deadline = Date.now() + 120_000;
  for (let round = 0; (await page.frames()[1].evaluate("ticks")) < tick; round++) {
    assert.ok(Date.now() < deadline, "the game has stopped");
    await page.mouse.move(100 + ((37 * round) % 500), 300, { steps: 10 });
    await page.keyboard.press(round % 2 ? "ArrowLeft" : "ArrowRight", { delay: 100 });
  }
}

/** @param {string} url */
async function playInBrowser(url) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage();
  /** The bodies as the server has sent them, with its own gzip. @type {Promise<number>[]} */
  const sizes = [];
  page.on("request", (request) => {
    const { protocol, pathname } = new URL(request.url());
    if (protocol === "http:" && !OWN_FILES.test(pathname)) sizes.push(sentBytes(request.url()));
  });
  await page.goto(url);
  await page.frameLocator("iframe").locator("canvas").hover();
  await playUntil(page, WARMING_TICKS);
  await browser.startTracing(undefined, { categories: TRACE_CATEGORIES });
  await playUntil(page, WARMING_TICKS + RECORDED_TICKS);
  const { traceEvents } = JSON.parse(`${await browser.stopTracing()}`);
  await browser.close();
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  return { bytes, costs: costsOfFrames(traceEvents) };
}

/** The length of a body on the wire, which `fetch` would unpack. @param {string} url */
async function sentBytes(url) {
  const [response] = await once(get(url, { headers: { "accept-encoding": "gzip" } }), "response");
  assert.equal(response.statusCode, 200, url);
  return (await buffer(response)).length;
}

export default async function* () {
  const folder = temporaryFolder();
  const files = {
    "index.html": `<!doctype html><script src="marks.js"></script>
      <script src="phaser.js"></script><script src="game.js"></script>`,
    "marks.js": MARK_CALLBACKS,
    "game.js": GAME,
    "rules.js": `import { sealPage } from "sameluck/page";
      export default sealPage({ id: "balls", version: 1, page: "./index.html", size: [820, 620] });`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  run(["cp", join(ROOT, "node_modules/phaser3/dist/phaser.min.js"), join(folder, "phaser.js")]);
  const built = join(temporaryFolder(), "built.js");
  const replay = `${built}.json`;
  run([SAMELUCK, "build", join(folder, "rules.js"), "--out", built]);
  run([SAMELUCK, "run", built, "--seed", "1", "--bot", "random"], { into: replay });

  const [verified] = race(2, () =>
    run(onCores(1, SAMELUCK, "verify", replay, "--json", "--game", built)),
  );
  const { steps, finished } = JSON.parse(verified.output);
  assert.ok(finished);
  yield {
    work: "Verify a minute of a Phaser page",
    ours: figure(verified.seconds, "s"),
    beside: `${figure(steps / 60, "s")}, as played`,
    ratio: steps / 60 / verified.seconds,
    atLeast: 20,
  };

  const database = `sqlite:${join(folder, "scores.db")}`;
  const site = temporaryFolder();
  writeFileSync(join(site, "index.html"), SITE);
  const { url } = await listen([
    SAMELUCK,
    "serve",
    "--listen",
    "127.0.0.1:0",
    "--db",
    database,
    "--game",
    built,
    "--static",
    site,
  ]);
  const { bytes, costs } = await playInBrowser(url);
  assert.ok(costs.length > 200 && costs[0] > 0, "the trace lacks frames or CPU times");
  const median = costs[Math.floor(0.5 * costs.length)];
  yield {
    work: "What recording adds to a frame, median",
    ours: figure(median, "ms"),
    beside: "1 ms",
    ratio: median,
  };
  const slowest = costs[Math.floor(0.99 * costs.length)];
  yield {
    work: "What recording adds to a frame, p99",
    ours: figure(slowest, "ms"),
    beside: "1 ms",
    ratio: slowest,
    atMost: 1,
  };
  yield {
    work: "Download beyond the game's files, gzipped",
    ours: figure(bytes / 1024, "KB"),
    beside: "60 KB",
    ratio: bytes / 1024 / 60,
    atMost: 1,
  };
}
