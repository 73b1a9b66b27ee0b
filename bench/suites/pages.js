// A Phaser game as a page: how fast it verifies, what recording adds to a frame, and what players download.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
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
import { figure } from "../support/rows.js";

const TICKS = 3600;
const RECORDED_FRAMES = 1200;

/** Fifty sprites that collide, of which the arrow keys push one. It notes how long each of its frames takes. */
const GAME = `
const request = requestAnimationFrame;
window.requestAnimationFrame = (frame) => request((now) => {
  const start = window.CSS.realNow?.();
  frame(now);
  if (start) window.CSS.inGame += window.CSS.realNow() - start;
});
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

/** This runs in each frame before its scripts. It notes what a frame takes beyond the game's own work. */
function timeFrames() {
  const request = requestAnimationFrame;
  // The game's window keeps only known globals, so the notes lie on one of those.
  const notes = Object.assign(CSS, {
    realNow: performance.now.bind(performance),
    inGame: 0,
    added: /** @type {number[]} */ ([]),
  });
  window.requestAnimationFrame = (frame) =>
    request((now) => {
      const start = notes.realNow();
      notes.inGame = 0;
      frame(now);
      if (notes.inGame > 0) notes.added.push(notes.realNow() - start - notes.inGame);
    });
}

/** Plays with a moving mouse and changing keys. @param {string} url */
async function playInBrowser(url) {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage();
  /** @type {Promise<number>[]} */
  const sizes = [];
  page.on("response", (response) => {
    if (/\/sameluck[/-]/.test(response.url()))
      sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  await page.route("**/elements/board.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await page.addInitScript(timeFrames);
  await page.goto(url);
  await page.frameLocator("iframe").locator("canvas").hover();
  /** @type {number[]} */
  let added = [];
  for (let round = 0; added.length < RECORDED_FRAMES; round++) {
    await page.mouse.move(100 + ((37 * round) % 500), 300, { steps: 10 });
    await page.keyboard.press(round % 2 ? "ArrowLeft" : "ArrowRight", { delay: 100 });
    added = await page.frames()[1].evaluate("CSS.added");
  }
  const bytes = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  await browser.close();
  return { bytes, added: added.sort((a, b) => a - b) };
}

export default async function* () {
  const folder = temporaryFolder();
  const files = {
    "index.html": '<!doctype html><script src="phaser.js"></script><script src="game.js"></script>',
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
  const { url } = await listen([
    SAMELUCK,
    "serve",
    "--listen",
    "127.0.0.1:0",
    "--db",
    database,
    "--game",
    built,
  ]);
  const { bytes, added } = await playInBrowser(url);
  const slowest = added[Math.floor(0.99 * added.length)];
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
