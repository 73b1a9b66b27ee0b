// The packed package's elements in other people's pages.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  frameOf,
  openArcadePage,
  openElements,
  publish,
  settled,
  useInstalled,
} from "./support/arcade.js";
import { installLibrary, run } from "./support/packages.js";

const project = installLibrary();
useInstalled(project);

const GUESS = '<sameluck-guess init-seed="4711"></sameluck-guess>';
const SCREENS = { desk: [1280, 800], phone: [390, 760], sideways: [844, 390], small: [568, 320] };

/** The markup around the element, and its CSS. None has padding, so all of the window is available. */
const LAYOUTS = {
  block: [GUESS, ""],
  "centred grid": [GUESS, "body { display: grid; place-items: center }"],
  "centred flex": [GUESS, "body { display: flex; justify-content: center }"],
  "flex column": [GUESS, "main { display: flex; flex-direction: column; align-items: center }"],
  "flex item": [GUESS, "main { display: flex }"],
  dialog: [`<dialog open>${GUESS}</dialog>`, "dialog { padding: 0; border: 0 }"],
  cell: [`<table><td>${GUESS}</table>`, "table { border-spacing: 0 } td { padding: 0 }"],
  "inline block": [`<span>${GUESS}</span>`, "span { display: inline-block }"],
  "itself an inline block": [GUESS, "sameluck-guess { display: inline-block }"],
  float: [GUESS, "main { float: left }"],
  absolute: [GUESS, "main { position: absolute }"],
};

test("an element takes the width that there is, and fits the screen", async (t) => {
  const page = await openArcadePage(t);
  for (const [layout, [markup, css]] of Object.entries(LAYOUTS)) {
    await page.goto(publish(markup, undefined, css));
    await settled(page);
    for (const [screen, [width, height]] of Object.entries(SCREENS)) {
      await page.setViewportSize({ width, height });
      await page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
      );
      const [own, stage] = await Promise.all(
        ["sameluck-guess", ".stage"].map((selector) => page.locator(selector).boundingBox()),
      );
      const wanted = {
        desk: [960, 640],
        phone: [390, 624],
        sideways: [585, 390],
        small: [480, 320],
      };
      assert.deepEqual(
        [own.width, Math.round(stage.width), Math.round(stage.height)],
        [Math.min(width, 960), ...wanted[screen]],
        `${layout} on ${screen}`,
      );
      if (process.env.SCREENSHOTS && layout === "dialog") {
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `dialog-${screen}.png`) });
      }
    }
  }
});

test("the page's text styles stay outside, and its size and colour scheme count", async (t) => {
  const page = await openArcadePage(t, { viewport: { width: 1300, height: 900 } });
  const own = "sameluck-guess { width: 1200px; color-scheme: dark }";
  const loud = `* { text-transform: uppercase; letter-spacing: 1em; word-spacing: 2em; text-indent: 3em;
    white-space: pre; text-shadow: 2px 2px red; font-style: italic; text-align: end; --tone: red }`;
  const pictures = [];
  for (const css of [own, own + loud]) {
    await page.goto(publish(GUESS, undefined, `${css} body, main { white-space: normal }`));
    await settled(page);
    pictures.push(await page.locator(".stage").screenshot());
  }
  assert.ok(pictures[0].equals(pictures[1]));
  assert.equal((await page.locator(".stage").boundingBox()).width, 1200);
  const colour = await page.locator(".stage").evaluate((node) => getComputedStyle(node).color);
  assert.equal(colour, "rgb(232, 239, 233)");
});

test("an element goes on when it is moved, mounted again, or taken to another document", async (t) => {
  const page = await openElements(t, GUESS);
  const changes = [
    (game) => document.body.append(game),
    (game) => game.remove() || document.body.append(game),
    (game) => game.replaceWith(game.cloneNode()),
  ];
  for (const [index, change] of changes.entries()) {
    await page.locator("sameluck-guess").evaluate(change);
    await settled(page);
    await page.keyboard.type(`${index + 1}\n`);
    assert.equal((await frameOf(page, "sameluck-guess")).step, index + 1);
  }
  await page.locator("sameluck-guess").evaluate((game) => {
    const frame = Object.assign(document.createElement("iframe"), { width: 900, height: 620 });
    document.body.insertBefore(frame, game).contentDocument.body.append(game);
  });
  const inside = page.frameLocator("iframe");
  await inside.locator(".title").click();
  await page.keyboard.type("37\n");
  await inside.getByText("Found in 4 guesses", { exact: true }).waitFor();
  assert.equal(await inside.locator(".stage").evaluate((node) => node.offsetWidth), 960);
});

test("a slow load says so, and a failed one does not blame the player", async (t) => {
  const page = await openArcadePage(t);
  const asked = new Promise((resolve) => page.route("**/guess.wasm", resolve, { times: 1 }));
  await page.goto(publish(GUESS));
  await page.getByText("Loading…").waitFor();
  await (await asked).fulfill({ status: 404 });
  assert.equal(await page.getByRole("alert").textContent(), "The game could not be loaded.");
  await page.getByRole("button", { name: "Try again" }).click();
  await settled(page);
  assert.equal(await page.getByText("Loading…").count(), 0);
});

test("Node imports every entry, and loads a module from a file", () => {
  const script = `
    import manifest from "sameluck/package.json" with { type: "json" };
    import { loadWasmGame } from "sameluck";
    for (const entry of Object.keys(manifest.exports)) {
      if (!entry.endsWith(".json")) await import(entry.replace(".", "sameluck"));
    }
    const url = new URL("guess.wasm", import.meta.resolve("sameluck/elements/guess"));
    console.log((await loadWasmGame(url)).id, (await loadWasmGame(url.href)).id);`;
  const printed = run('node --input-type=module -e "$SCRIPT"', project, { SCRIPT: script });
  assert.equal(printed, "guess guess\n");
});
