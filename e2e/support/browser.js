// One real Chromium for a test file.

import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { findChromium } from "../../js/src/sealing/build/page/chromium.js";

const executablePath = findChromium();

let browser;
after(async () => (await browser)?.close());

export const PHONE = {
  viewport: { width: 390, height: 760 },
  deviceScaleFactor: 3,
  hasTouch: true,
  isMobile: true,
};

/** A page with storage of its own. The test fails if the page throws or breaks its security policy. */
export async function openPage(test, options = {}) {
  if (!executablePath)
    throw new Error("Chromium is missing: install it, or set CHROMIUM to its path");
  browser ??= chromium.launch({ executablePath, args: ["--disable-quic"] });
  const context = await (await browser).newContext({
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    // A page game's frame runs attributes such as `onclick` by itself, and forbids the browser to.
    const isExpected = /^Executing inline event handler.*'script-src 'nonce-/.test(message.text());
    if (/Content Security Policy/.test(message.text()) && !isExpected) faults.push(message.text());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/**
 * Takes over the page's animation frames, before it loads. The function that it gives shows
 * `count` frames, `milliseconds` apart.
 */
export async function controlFrames(page) {
  await page.addInitScript(() => {
    let now = 0;
    let lastId = 0;
    const waiting = new Map();
    window.requestAnimationFrame = (callback) => waiting.set(++lastId, callback) && lastId;
    window.cancelAnimationFrame = (id) => waiting.delete(id);
    window.showFrames = (count, milliseconds) => {
      for (let frame = 0; frame < count; frame++) {
        now += milliseconds;
        for (const [id, callback] of [...waiting]) if (waiting.delete(id)) callback(now);
      }
    };
  });
  return (count, milliseconds) =>
    page.evaluate((args) => window.showFrames(...args), [count, milliseconds]);
}
