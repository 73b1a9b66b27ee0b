// The elements on a static page: no sameluck server, and a strict security policy.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, sameluck } from "./binary.js";
import { openPage } from "./browser.js";

export const LANDSCAPE = { viewport: { width: 960, height: 640 } };
export const UPRIGHT = { viewport: { width: 600, height: 960 } };
export const DESK = {
  viewport: { width: 1280, height: 800 },
  permissions: ["clipboard-read", "clipboard-write"],
};
/** The element on a page of the site. */
export const GAME = "#game > *";

const TYPES = { js: "text/javascript", wasm: "application/wasm", css: "text/css" };
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const pages = new Map();
const folders = {
  scripts: join(ROOT, "js/src"),
  modules: join(ROOT, "crates/sameluck-games/modules"),
};
const host = createServer(async (request, response) => {
  const path = new URL(request.url, "http://host").pathname;
  const file = path.endsWith(".wasm")
    ? join(folders.modules, path.split("/").at(-1))
    : join(folders.scripts, path);
  const body = pages.get(path) ?? (await readFile(file).catch(() => undefined));
  response.writeHead(body === undefined ? 404 : 200, {
    "content-type": TYPES[path.split(".").at(-1)] ?? "text/html; charset=utf-8",
    "content-security-policy": "default-src 'self' 127.0.0.1:* 'wasm-unsafe-eval'",
  });
  response.end(body);
}).listen(0, "127.0.0.1");
await once(host, "listening");
after(() => host.close().closeAllConnections());

/** From now on, pages get the package that is installed in `project`, and not the checkout's. */
export function useInstalled(project) {
  folders.scripts = join(project, "node_modules/sameluck/src");
  folders.modules = join(folders.scripts, "elements/modules");
}

/** Waits until a second press can no longer be taken for a doubled one. */
export const afterDoublePressTime = () => sleep(420);

/** The address of a page that holds `markup`, and a script from `folder` for each kind of element. */
export function publish(markup, folder = "/elements", css = "") {
  const ids = new Set([...markup.matchAll(/<sameluck-([\w-]+)/g)].map(([, id]) => id));
  const scripts = [...ids].map((id) => `<script type="module" src="${folder}/${id}.js"></script>`);
  const path = `/${pages.size}.html`;
  pages.set(`${path}.css`, `body { margin: 0 } ${css}`);
  pages.set(
    path,
    `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
    <meta name="color-scheme" content="light dark"><title>A page</title>
    <link rel="icon" href="${path}.css"><link rel="stylesheet" href="${path}.css">
    ${scripts.join("")}<main>${markup}</main>`,
  );
  return `http://127.0.0.1:${host.address().port}${path}`;
}

/** A page that notes the elements' events. Motion is reduced, so that no test waits for it. */
export async function openArcadePage(test, options = {}) {
  const page = await openPage(test, { ...LANDSCAPE, reducedMotion: "reduce", ...options });
  await page.addInitScript(() => {
    window.endings = [];
    addEventListener("sameluck-end", (event) => window.endings.push(event.detail));
  });
  return page;
}

/** Opens `markup`, and waits until its games have begun. */
export async function openElements(test, markup, options) {
  const page = await openArcadePage(test, options);
  await page.goto(publish(markup));
  await settled(page);
  return page;
}

/** Waits until every element shows a game and has no action under way. */
export const settled = (page) =>
  page.evaluate(async () => {
    const all = () =>
      [...document.querySelectorAll("*")].filter((e) => /^SAMELUCK-(?!BOARD)/.test(e.tagName));
    for (
      let tries = 0;
      !(all().length && all().every((game) => game.frame && !game.busy));
      tries++
    ) {
      if (tries === 2000) throw new Error("the elements do not settle");
      await new Promise((done) => setTimeout(done, 10));
    }
  });

/** What the element draws from, once it has settled. */
export async function frameOf(page, selector = "main > *") {
  await settled(page);
  return page.locator(selector).evaluate((game) => game.frame);
}

/** Presses each key once the last has settled, and gives the frame. None is taken for a doubled one. */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press("Shift");
    await page.keyboard.press(key);
    await settled(page);
  }
  return frameOf(page);
}

/** The replay of the game that ended last, after the binary has verified it and its scores. */
export async function verifiedReplay(page) {
  await page.waitForFunction(() => window.endings.length > 0, null, { polling: 20 });
  const { replay, scores } = await page.evaluate(() => window.endings.at(-1));
  const input = JSON.stringify(replay);
  const verdict = JSON.parse(sameluck(["verify", "--strict", "--json", "-"], { input }));
  assert.deepEqual([verdict.valid, verdict.finished, verdict.scores], [true, true, scores]);
  return replay;
}

/** The serious and critical findings of axe-core, as text. */
export async function violations(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/**
 * Checks the page's one element in both layouts, one light and one dark: axe-core finds nothing
 * serious, and no control leaves the stage. With SCREENSHOTS set to a folder, it takes all four
 * combinations and saves a picture of each.
 */
export async function checkLooks(page, name) {
  const folder = process.env.SCREENSHOTS;
  const looks = [
    ["upright", "dark"],
    ...(folder
      ? [
          ["upright", "light"],
          ["landscape", "dark"],
        ]
      : []),
    ["landscape", "light"],
  ];
  for (const [layout, colorScheme] of looks) {
    const { viewport } = layout === "upright" ? UPRIGHT : LANDSCAPE;
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    const stage = page.locator(layout === "upright" ? ".stage.upright" : ".stage:not(.upright)");
    assert.deepEqual(await stage.boundingBox(), { x: 0, y: 0, ...viewport });
    if (folder)
      await page.screenshot({ path: join(folder, `${name}-${layout}-${colorScheme}.png`) });
    const outside = await stage.evaluate((node) =>
      [...node.querySelectorAll("button, select, a")]
        .filter((control) => {
          const { left, top, right, bottom } = control.getBoundingClientRect();
          return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
        })
        .map((control) => control.outerHTML),
    );
    assert.deepEqual([...outside, ...(await violations(page))], [], `${layout}, ${colorScheme}`);
  }
}
