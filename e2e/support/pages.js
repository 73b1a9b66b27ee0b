// Sets up page games in temporary folders, and plays them with real keys and pointers.

import assert from "node:assert/strict";
import { copyFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { buildSync } from "esbuild";
import { ROOT, temporaryFolder } from "./binary.js";

/** Each engine's game, and its own file or the module that a bundler makes of it. */
export const ENGINES = {
  canvas: { game: "canvas" },
  phaser3: { game: "phaser", file: "phaser3/dist/phaser.min.js" },
  phaser4: { game: "phaser", file: "phaser4/dist/phaser.min.js" },
  kaplay: { game: "kaplay", file: "kaplay/dist/kaplay.mjs" },
  pixi: { game: "pixi", file: "pixi.js/dist/pixi.min.mjs" },
  three: { game: "three", module: 'export * from "three";' },
  p5: { game: "p5", file: "p5/lib/p5.min.js" },
  react: {
    game: "react",
    module:
      'export { createElement, useEffect, useState } from "react"; export { createRoot } from "react-dom/client";',
  },
};

/** An orange square. */
export function png(side) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const numbers = Buffer.alloc(8);
    numbers.writeUInt32BE(data.length, 0);
    numbers.writeUInt32BE(crc32(body), 4);
    return [numbers.subarray(0, 4), body, numbers.subarray(4)];
  };
  const row = [0, ...Array(side).fill([255, 160, 0]).flat()];
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", Buffer.from([0, 0, 0, side, 0, 0, 0, side, 8, 2, 0, 0, 0])),
    ...chunk("IDAT", deflateSync(Buffer.from(Array(side).fill(row).flat()))),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A tenth of a second of sound. */
function wav() {
  const file = Buffer.alloc(44 + 800, 128);
  file.write(
    "RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x20\x03\0\0",
    "latin1",
  );
  file.writeUInt32LE(file.length - 8, 4);
  return file;
}

export const rulesOf = (id, more = "") => `import { sealPage } from "sameluck/page";
export default sealPage({ id: "${id}", version: 1, page: "./index.html", size: [400, 300], ${more} });`;

/** Writes the files, with a `rules.js` unless they have one, and gives the path of that. */
export function pageGame(id, files, folder = temporaryFolder()) {
  for (const [name, content] of Object.entries({ "rules.js": rulesOf(id), ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, "rules.js");
}

/** The path of the rules of the small game on this engine. */
export function engineGame(id, folder = temporaryFolder()) {
  const { game, file, module } = ENGINES[id];
  const outfile = join(folder, "engine.js");
  cpSync(join(ROOT, "testdata/pages", game), folder, { recursive: true });
  copyFileSync(join(ROOT, "testdata/pages/tally.js"), join(folder, "tally.js"));
  if (file) copyFileSync(join(ROOT, "node_modules", file), outfile);
  if (module)
    buildSync({
      stdin: { contents: module, resolveDir: ROOT },
      bundle: true,
      minify: true,
      format: "esm",
      outfile,
    });
  return pageGame(
    id,
    { "target.png": png(16), "blip.wav": wav(), "level.json": '{"speed": 120}' },
    folder,
  );
}

/**
 * Opens a game on a server's own page, as a guest with this name. It gives the game's frame once that is
 * ready, and a function that waits for the verdict.
 */
export async function openGame(page, url, name = "Ada") {
  await page.addInitScript((name) => {
    if (window !== top) return;
    new MutationObserver(() => {
      const element = document.querySelector("sameluck-play");
      if (!element || window.verdict) return;
      if (name) element.setAttribute("name", name);
      window.verdict = new Promise((resolve) =>
        element.addEventListener("finish", ({ detail }) => resolve(detail)),
      );
    }).observe(document, { childList: true, subtree: true });
  }, name);
  await page.goto(url);
  const frame = page.frameLocator("sameluck-play iframe");
  return { frame, verdict: () => page.evaluate(() => window.verdict) };
}

/** What the game has written on its body. Playwright reads it from a world of its own. */
export async function shownBy(page, name) {
  const body = page.frameLocator("sameluck-play iframe").locator(`body[data-${name}]`);
  await body.waitFor({ state: "attached", timeout: 120_000 });
  return body.getAttribute(`data-${name}`);
}

/** A point of the frame, as shares of its width and height, in the page's own pixels. */
export async function pointOf(page, across, down) {
  const { x, y, width, height } = await page.locator("sameluck-play iframe").boundingBox();
  return [x + across * width, y + down * height];
}

/** Plays one of the small games, and checks that it has felt the input and is ranked with the score that it shows. */
export async function playSmallGame(page, url, { byTouch = false } = {}) {
  const { verdict } = await openGame(page, url);
  await shownBy(page, "ready");
  for (const across of [0.47, 0.53]) {
    const point = await pointOf(page, across, 0.5);
    if (byTouch) await page.touchscreen.tap(...point);
    else await page.mouse.click(...point, { delay: 150 });
    await page.keyboard.press("ArrowRight", { delay: 300 });
  }
  await page.keyboard.press("Enter");
  const { status, result, error } = await verdict();
  assert.equal(status, "ranked", error?.message);
  assert.equal(result.score, Number(await shownBy(page, "score")));
  assert.ok(Number(await shownBy(page, "hits")) > 0, "no click arrived");
  assert.ok(Number(await shownBy(page, "moves")) > 0, "no key arrived");
}
