// A Rust game on macroquad, built for the web, as a page game.

import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT, serve, temporaryFolder } from "../support/binary.js";
import { openPage } from "../support/browser.js";
import { run } from "../support/packages.js";
import { pageGame, playSmallGame, png } from "../support/pages.js";

test("a game on macroquad is ranked with the score that it showed", async (t) => {
  const project = temporaryFolder();
  const target = join(ROOT, "target/macroquad");
  cpSync(join(ROOT, "testdata/pages/macroquad"), project, { recursive: true });
  // macroquad leaves the functions of its page for the browser to give.
  const env = { CARGO_TARGET_DIR: target, RUSTFLAGS: "-C link-arg=--allow-undefined" };
  run("cargo build --release --example game --target wasm32-unknown-unknown", project, env);
  const { packages } = JSON.parse(run("cargo metadata --format-version 1", project));
  const engine = dirname(packages.find(({ name }) => name === "macroquad").manifest_path);

  const rules = pageGame("macroquad", {
    "index.html": readFileSync(join(project, "index.html")),
    "engine.js": readFileSync(join(engine, "js/mq_js_bundle.js")),
    "tally.js": readFileSync(join(ROOT, "testdata/pages/tally.js")),
    "game.wasm": readFileSync(join(target, "wasm32-unknown-unknown/release/examples/game.wasm")),
    "target.png": png(16),
  });
  const { url } = await serve(temporaryFolder(), ["--game", rules]);
  await playSmallGame(await openPage(t), url);
});
