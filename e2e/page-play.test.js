// A page game in a real browser: the element, the frame's limits, every kind of input, and the tools.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { sfc32 } from "sameluck";
import { BINARY, eventually, sameluck, serve, temporaryFolder } from "./support/binary.js";
import { openPage } from "./support/browser.js";
import { engineGame, openGame, pageGame, png, pointOf, rulesOf, shownBy } from "./support/pages.js";

/** A game that shows what it has noted, and whose score is a hash of that. */
const noting = (html) => `<!doctype html><body style="margin: 0"><script>
  var log = [];
  function note(it) { log.push(it); document.body.dataset.log = JSON.stringify(log); }
  function end() { sameluck.finish([...JSON.stringify(log)].reduce((hash, it) => (hash * 31 + it.charCodeAt(0)) % 1e9, 0)); }
  addEventListener("keyup", (event) => event.key === "End" && end());
  addEventListener("load", () => { document.body.dataset.ready = ""; });
</script>${html}`;

const FORMS = noting(`
  <form onsubmit="note('sent ' + word.value); out.innerHTML = word.value; word.value = ''; return false"><input id="word"></form>
  <select id="list" onchange="note(this.value)"><option>a<option>b</select>
  <label><input type="checkbox" onchange="note(this.checked)">tick</label>
  <button disabled onclick="note('disabled')">off</button>
  <p draggable="true" ondragstart="event.dataTransfer.setData('text', 'ace')">card</p>
  <p ondragover="return false" ondrop="note(event.dataTransfer.getData('text'))">pile</p>
  <p id="out"></p>
  <script>
    onwheel = (event) => note("wheel " + event.deltaY);
    for (const reach of [() => top.localStorage, () => top.document]) try { reach(); note("reached"); } catch {}
    note(localStorage.length);
  </script>`);

const LOCKING = noting(`<canvas id="view" width="400" height="300"></canvas><script>
  view.onclick = () => view.requestPointerLock();
  document.onpointerlockchange = () => note("lock " + Boolean(document.pointerLockElement));
  document.onfullscreenchange = () => note("full " + Boolean(document.fullscreenElement) + " " + innerWidth);
  onkeydown = (event) => { if (event.key === "f") view.requestFullscreen(); else if (!event.repeat) note("down " + event.code); };
  onkeyup = (event) => event.code === "KeyA" && note("up KeyA");
  addEventListener("gamepadconnected", ({ gamepad }) => note(gamepad.axes[0] + " " + gamepad.buttons[1].pressed));
</script>`);

const MEASURING = `<!doctype html><canvas id="view"></canvas><script src="game.js"></script>`;
const measuring = (call) => ({
  "index.html": MEASURING,
  "game.js": `const pen = view.getContext("2d");\npen.font = "italic 37px serif";\nsetTimeout(() => sameluck.finish(${call}), 500);`,
});

const home = temporaryFolder();
const games = [
  pageGame("forms", { "index.html": FORMS }),
  pageGame("locking", { "index.html": LOCKING }),
  pageGame("newer", {
    "index.html": "<script>sameluck.finish(new Set([1]).union(new Set([2])).size)</script>",
  }),
  engineGame("canvas"),
  engineGame("react"),
].flatMap((rules) => ["--game", rules]);
const other = await serve(home, ["--db", "sqlite:other.db", "--static", temporaryFolder()]);
const { url } = await serve(home, [...games, "--cors-origin", other.url, "--rate-limit", "0"]);

const logOf = async (page) => JSON.parse(await shownBy(page, "log"));
const noted = (page, entry) => eventually(async () => (await logOf(page)).includes(entry));

async function assertRanked(verdict) {
  const { status, error } = await verdict();
  assert.equal(status, "ranked", error?.message);
}

test("fields, lists, dragging and the wheel reach the game alike on both sides, and typed markup does not run", async (t) => {
  const page = await openPage(t);
  const { frame, verdict } = await openGame(page, `${url}/?game=forms`);
  await shownBy(page, "ready");
  // Playwright's own clicks do not know that the frame is scaled.
  const middleOf = async (selector) => {
    const box = await frame.locator(selector).evaluate((element) => {
      const range = document.createRange();
      range.selectNode(element);
      return range.getBoundingClientRect().toJSON();
    });
    return pointOf(page, (box.x + box.width / 2) / 400, (box.y + box.height / 2) / 300);
  };
  const attack = `<img src=x onerror="note('ran')">`;
  await page.mouse.click(...(await middleOf("#word")));
  await page.keyboard.type("hi\n", { delay: 20 });
  await noted(page, "sent hi");
  await page.keyboard.type(`${attack}\n`);
  await noted(page, `sent ${attack}`);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await noted(page, "b");
  await page.mouse.click(...(await middleOf("label")));
  await page.mouse.click(...(await middleOf("button")));
  await page.mouse.move(...(await middleOf("[draggable]")));
  await page.mouse.down();
  await page.mouse.move(...(await middleOf("[ondrop]")), { steps: 3 });
  await page.mouse.up();
  await page.mouse.wheel(0, 40);
  await noted(page, "wheel 40");
  await page.keyboard.press("End");
  await assertRanked(verdict);
  assert.deepEqual(await logOf(page), [
    0,
    "sent hi",
    `sent ${attack}`,
    "b",
    true,
    "ace",
    "wheel 40",
  ]);
});

test("pointer lock, full screen and a gamepad work, and no key stays down when the focus leaves", async (t) => {
  const page = await openPage(t);
  await page.addInitScript(() => {
    const buttons = [{ pressed: false }, { pressed: true }];
    const pads = [null];
    const dispatch = dispatchEvent.bind(window);
    const connecting = new Event("gamepadconnected");
    Navigator.prototype.getGamepads = () => pads;
    // As in a browser, the pad appears only after the game has started.
    addEventListener("pointerdown", () => {
      pads[0] = { buttons, axes: [-0.5, 0, 0, 0] };
      dispatch(connecting);
    });
  });
  const { verdict } = await openGame(page, `${url}/?game=locking`);
  await shownBy(page, "ready");
  await page.mouse.click(...(await pointOf(page, 0.5, 0.5)));
  await noted(page, "lock true");
  await noted(page, "-0.5 true");
  await page.keyboard.press("f");
  await noted(page, "full true 400");
  await page.waitForFunction(() => document.fullscreenElement);
  await page.evaluate(() => document.exitFullscreen());
  await noted(page, "full false 400");
  await page.keyboard.down("a");
  await noted(page, "down KeyA");
  await page.evaluate(() => document.body.appendChild(document.createElement("input")).focus());
  await noted(page, "up KeyA");
  await page.locator("sameluck-play iframe").focus();
  await page.keyboard.press("End");
  await assertRanked(verdict);
});

test("on another origin a run is resumed after a reload, and the element offers another", async (t) => {
  const page = await openPage(t);
  const body = `<script type="module" src="${url}/sameluck/elements/play.min.js"></script><sameluck-play game="locking" style="width: 333px"></sameluck-play>`;
  await page.route(`${other.url}/`, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.context().grantPermissions(["local-network-access"]);
  const { verdict } = await openGame(page, other.url);
  await shownBy(page, "ready");
  await page.keyboard.down("a");
  await noted(page, "down KeyA");
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("KeyA"));
  await page.reload();
  await noted(page, "up KeyA");
  assert.deepEqual(await logOf(page), ["down KeyA", "up KeyA"]);
  await page.keyboard.press("End");
  await assertRanked(verdict);

  await page.getByRole("button", { name: "Play again" }).click();
  await page
    .frameLocator("iframe")
    .locator("body[data-ready]:not([data-log])")
    .waitFor({ state: "attached" });
});

test("a browser that lacks a newer method of the language is given it", async (t) => {
  const page = await openPage(t);
  await page.addInitScript(() => delete Set.prototype.union);
  const { verdict } = await openGame(page, `${url}/?game=newer`);
  assert.equal((await verdict()).result?.score, 2);
});

// `RUNS=200` gives the full trial, and `SEED` another one.
test("runs of a bot in varied windows, with stalls and slow loads, are all ranked", async (t) => {
  const luck = sfc32(process.env.SEED ?? "browsers");
  async function playOne(t, run) {
    const touches = run % 4 === 3;
    const viewport = { width: luck.int(320, 1600), height: luck.int(400, 1000) };
    const page = await openPage(t, {
      viewport,
      deviceScaleFactor: luck.pick([1, 1.25, 2, 3]),
      hasTouch: touches,
      isMobile: touches,
    });
    await page.route("**/page/*", (route) => setTimeout(() => route.continue(), luck.int(0, 150)));
    await page.addInitScript(
      (rate) => {
        window.requestAnimationFrame = (
          (later, now) => (frame) =>
            later(() => frame(now()), 1000 / rate)
        )(setTimeout, performance.now.bind(performance));
      },
      luck.pick([30, 60, 75, 144]),
    );
    const { verdict } = await openGame(
      page,
      `${url}/?game=${run % 2 ? "canvas" : "react"}`,
      `Bot ${run}`,
    );
    await shownBy(page, "ready");
    for (let deed = 0; deed < 12; deed++) {
      const point = await pointOf(page, luck.next(), 0.9 * luck.next());
      const key = luck.pick(["ArrowLeft", "ArrowRight", "a", "Shift"]);
      await luck.pick([
        () => (touches ? page.touchscreen.tap(...point) : page.mouse.click(...point)),
        () => page.mouse.move(...point, { steps: 3 }),
        () => page.keyboard.down(key),
        () => page.keyboard.up(key),
        () => page.setViewportSize({ ...viewport, width: luck.int(320, 1600) }),
        () => page.frames()[1].evaluate("for (let i = 0; i < 5e7; i++);"),
      ])();
    }
    await page.keyboard.press("Enter");
    await assertRanked(verdict);
  }
  for (let run = 0; run < Number(process.env.RUNS ?? 4); run++)
    await t.test(`run ${run}`, (t) => playOne(t, run));
});

test("a built game leaves private files out, and an earlier version's run can still be watched", async (t) => {
  const files = {
    "index.html": noting('<img src="a.png" onload="note(this.width)">'),
    "a.png": png(7),
    "copy.json": "SQLite format 3\0",
    ".env": "KEY=1",
    "rules.js": rulesOf("kept", 'boards: { daily: { period: "day", replays: "public" } }'),
  };
  const folder = temporaryFolder();
  const built = join(folder, "built.js");
  assert.equal(
    sameluck(["build", pageGame("kept", files), "--out", built], { stdio: "pipe" }),
    "a.png\nindex.html\n",
  );
  const first = await serve(folder, ["--game", built]);
  const page = await openPage(t);
  const { verdict } = await openGame(page, first.url);
  await shownBy(page, "ready");
  await page.keyboard.press("End");
  const { replay } = await verdict();
  assert.equal((await fetch(`${first.url}/games/kept/1/page/copy.json`)).status, 404);
  await first.stop();

  const patched = {
    ...files,
    "a.png": png(9),
    "rules.js": files["rules.js"].replace("version: 1", "version: 2"),
  };
  const second = await serve(folder, ["--game", pageGame("kept", patched)]);
  const part = await fetch(`${second.url}/games/kept/1/page/a.png`, {
    headers: { range: "bytes=1-3" },
  });
  assert.deepEqual([part.status, await part.text()], [206, "PNG"]);
  await page.goto(`${second.url}/healthz`);
  await page.evaluate(async (replay) => {
    await import("/sameluck/elements/replay.js");
    document.body.append(Object.assign(document.createElement("sameluck-replay"), { replay }));
  }, replay);
  await page.getByRole("slider").press("End");
  await page
    .frameLocator('iframe[title="kept"]')
    .locator('body[data-log="[7]"]')
    .waitFor({ state: "attached" });
});

const check = (rules, ...flags) =>
  spawnSync(BINARY, ["check", rules, "--games", "1", "--max-steps", "60", ...flags], {
    cwd: dirname(rules),
    encoding: "utf8",
  });

test("check names the line on which a score depends, and passes a game that only draws with it", () => {
  const unsound = check(pageGame("width", measuring('Math.round(pen.measureText("Wii").width)')));
  assert.equal(unsound.status, 1, unsound.stderr);
  assert.match(unsound.stdout, /depends on the size of a text \(game\.js:3\)/);
  assert.match(unsound.stdout, /Chromium and the server's side differ after 32 ticks/);

  const rules = pageGame(
    "drawn",
    measuring('(pen.fillText("Wii", pen.measureText("Wii").width, 0), 1)'),
  );
  const sound = check(rules, "--record-golden");
  assert.equal(sound.status, 0, sound.stdout + sound.stderr);
  assert.match(sound.stdout, /ticks in Chromium and on the server's side/);
  assert.ok(existsSync(join(dirname(rules), "golden")));

  const game = join(dirname(rules), "game.js");
  writeFileSync(game, readFileSync(game, "utf8").replace(", 1)", ", pen.drawFancy())"));
  const missing = check(rules, "--one-platform");
  assert.match(missing.stdout, /drawFancy is not a function \(game\.js:3\)/);
  assert.match(missing.stdout, /^golden: /m);
  assert.equal(missing.stderr.match(/^Uncaught .*drawFancy/gm).length, 1);
});

test("a development server says at which tick a run parted, and what was read", async (t) => {
  const rules = pageGame("width", measuring('Math.round(pen.measureText("Wii").width)'));
  const server = await serve(dirname(rules), ["--dev", "--game", rules]);
  const { verdict } = await openGame(await openPage(t), server.url);
  assert.equal((await verdict()).status, "rejected");
  assert.match(
    server.log(),
    /after 32 steps; it still matched after 31; it had read the size of a text in tick 32 \(game\.js:3\)/,
  );
});
