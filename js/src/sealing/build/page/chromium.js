// Plays recorded runs of a page game in Chromium. The page that it opens reports back by itself, so this
// needs no driver.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, normalize } from "node:path";
import { json } from "node:stream/consumers";

/** @import { Replay } from "../../../game/replay.js" */

/** @typedef {{replay: Replay, digests: string[]}} Recorded */
/** @typedef {{ticks: number, errors: string[], parting?: {run: number, step: number, cause?: string}, failure?: string}} Shown */

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];
/** The time that Chromium gets to start and to load the game, beyond the time for playing. */
const SPARE_SECONDS = 90;

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? [...onPath, ...USUAL_PLACES].find((file) => existsSync(file));
}

/**
 * This runs in the browser, from its text.
 * @param {Recorded[]} runs
 * @param {number} seconds
 */
async function compare(runs, seconds) {
  /** @type {Shown} */
  const shown = { ticks: 0, errors: [] };
  /** @type {(message: any) => void} */
  let hear = () => {};
  const next = () =>
    new Promise((resolve) => {
      hear = resolve;
    });
  addEventListener("message", ({ data }) => {
    if (data.kind === "uncaught") shown.errors.push(data.text);
    else if (/ready|advanced|failed/.test(data.kind)) hear(data);
  });

  for (const [run, { replay, digests }] of runs.entries()) {
    const frame = Object.assign(document.createElement("iframe"), {
      sandbox: "allow-scripts",
      src: "page/",
    });
    document.body.replaceChildren(frame);
    const { size } = await next();
    Object.assign(frame, { width: size[0], height: size[1] });
    await new Promise(requestAnimationFrame);
    frame.contentWindow?.postMessage({ kind: "start", replay, plays: false }, "*");
    // The first ticks load the game, and do not count against the time.
    let until = Infinity;
    for (
      let step = 1;
      step < digests.length && performance.now() < until && !shown.parting;
      step++
    ) {
      frame.contentWindow?.postMessage({ kind: "advance", target: step, isHeard: false }, "*");
      const { digest, text } = await next();
      if (digest !== digests[step]) shown.parting = { run, step, cause: text };
      if (step === 10) until = performance.now() + (1000 * seconds) / runs.length;
      shown.ticks++;
    }
    if (shown.parting) break;
  }
  await fetch("result", { method: "POST", body: JSON.stringify(shown) });
}

/**
 * @param {string} chromium
 * @param {string} folder The frame's files, with its page as `index.html`.
 * @param {Recorded[]} runs
 * @param {number} seconds
 * @returns {Promise<Shown>}
 */
export async function playInChromium(chromium, folder, runs, seconds) {
  // Other users of the machine can reach the port, but cannot guess this.
  const prefix = `/${randomUUID()}/`;
  const data = JSON.stringify(runs.map(({ replay, digests }) => ({ replay, digests }))).replaceAll(
    "<",
    "\\u003c",
  );
  /** @type {(shown: Shown) => void} */
  let finish = () => {};
  /** @type {Promise<Shown>} */
  const result = new Promise((resolve) => {
    finish = resolve;
  });
  /** @param {string} failure */
  const fail = (failure) => finish({ ticks: 0, errors: [], failure });

  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(`${request.url}`, "http://host").pathname);
    const file = join(
      folder,
      normalize(path.slice(`${prefix}page`.length)).replace(/[\\/]$/, "/index.html"),
    );
    response.setHeader("access-control-allow-origin", "*");
    if (path === prefix) {
      response.setHeader("content-type", TYPES[".html"]);
      response.write(`<!doctype html><body><script>(${compare})(${data}, ${seconds})</script>`);
    } else if (path === `${prefix}result`) finish(/** @type {Shown} */ (await json(request)));
    else if (path.startsWith(`${prefix}page/`) && existsSync(file)) {
      response.setHeader("content-type", TYPES[extname(file)] ?? "application/octet-stream");
      response.write(readFileSync(file));
    } else response.statusCode = 404;
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const profile = mkdtempSync(join(tmpdir(), "sameluck-chromium-"));
  const flags = [
    "--headless",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--enable-unsafe-swiftshader",
    "--remote-debugging-pipe",
  ];
  // Chromium refuses to start as root with its sandbox.
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  // It stays open for as long as the two pipes do, so it cannot outlive this process.
  const browser = spawn(
    chromium,
    [...flags, `--user-data-dir=${profile}`, `http://127.0.0.1:${port}${prefix}`],
    {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    },
  );
  const ended = new Promise((resolve) => browser.once("exit", resolve).once("error", resolve));
  ended.then((cause) => fail(`it ended with ${cause}`));
  const timer = setTimeout(fail, 1000 * (seconds + SPARE_SECONDS), "it took too long");
  const shown = await result;
  clearTimeout(timer);
  // Asked to close, it also ends its helpers, which would otherwise go on writing into the profile.
  const commands = /** @type {import("node:stream").Writable} */ (browser.stdio[3]);
  commands.on("error", () => {}).write('{"id": 1, "method": "Browser.close"}\0');
  const killing = setTimeout(() => browser.kill("SIGKILL"), 10_000);
  await ended;
  clearTimeout(killing);
  server.closeAllConnections();
  server.close();
  await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  return shown;
}
