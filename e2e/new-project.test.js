// From the packed packages, outside the checkout: `new`, the project's own tests, a score on the board.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { BINARY, ROOT, serve } from "./support/binary.js";
import { openPage } from "./support/browser.js";
import { installPackages, run } from "./support/packages.js";

const { home, dist } = installPackages();

async function playToTheBoard(t, server) {
  const page = await openPage(t);
  await page.goto(server.url);
  await page.getByText("Turns left: 5").waitFor();
  let expected = 0;
  for (let turn = 0; turn < 5; turn++) {
    await page.getByRole("button", { name: "Roll" }).click();
    const pips = Number(await page.locator("#die").textContent());
    if (pips === 1) continue;
    expected += pips;
    await page.getByRole("button", { name: "Hold" }).click();
  }
  await page.getByLabel("Your name").fill("<i>tester</i>");
  await page.keyboard.press("Enter");
  await page.getByText(`<i>tester</i>: ${expected}`).waitFor();
  assert.equal(await server.stop(), 0);
}

/** The hook lets the project's own rules through, and stops rules with `fault` added. */
function testHook(project, file, fault, env) {
  const commit =
    "git add -A && git -c user.name=test -c user.email=test@example.invalid commit -m rules";
  run(commit, project, env);
  writeFileSync(join(project, file), `${fault}\n`, { flag: "a" });
  assert.throws(() => run(commit, project, env), /1 finding/);
}

test("a TypeScript project", async (t) => {
  run(`npx sameluck new "Dice Game" --lang ts --from "${dist}"`, home);
  const project = join(home, "Dice Game");
  run("npm install && npm test", project);
  await playToTheBoard(
    t,
    await serve(
      project,
      ["--game", "src/rules.ts", "--static", "public"],
      join(project, "node_modules/.bin/sameluck"),
    ),
  );

  const rules = readFileSync(join(project, "src/rules.ts"), "utf8");
  writeFileSync(
    join(project, "src/rules.ts"),
    rules.replace('? "roll"', '? "rol"').replace("state.banked +=", "state.bank +="),
  );
  assert.throws(() => run("npx tsc", project), /'bank' does not exist[\s\S]*"rol"/);
  writeFileSync(join(project, "src/rules.ts"), rules.replace("int(1, 6)", "int(1, 8)"));
  assert.throws(() => run("npm run check -- --games 5", project), /golden/);
  testHook(project, "src/rules.ts", "export const now = () => Date.now();");
});

test("a TypeScript project finds sameluck by itself, installed or in the checkout", () => {
  for (const [name, command] of [
    ["installed", "npx sameluck"],
    ["checkout", `"${BINARY}"`],
  ]) {
    run(`${command} new ${name} --lang ts`, home);
    run(
      "npm install && npx tsc && node --test build/rules.test.js && npm run lint",
      join(home, name),
    );
  }
  assert.throws(() => run("npx sameluck new installed --lang ts", home), /is not an empty folder/);
  assert.throws(() => run("npx sameluck new other --lang rust --from .", home), /pass --from/);
});

test("a Rust project", async (t) => {
  run(`npx sameluck new rust-dice --lang rust --from "${dist}"`, home);
  const project = join(home, "rust-dice");
  const target = join(ROOT, "target/new-project");
  const env = { CARGO_TARGET_DIR: target, CARGO_PROFILE_DEV_DEBUG: "false" };
  assert.match(run("cargo test", project, env), /2 passed/);
  const PATH = [process.env.WASM_TOOLCHAIN, process.env.PATH].filter(Boolean).join(delimiter);
  run("cargo build --release --target wasm32-unknown-unknown", project, { ...env, PATH });
  const module = join(target, "wasm32-unknown-unknown/release/rules.wasm");
  await playToTheBoard(t, await serve(project, ["--game", module, "--static", "public"]));
  testHook(project, "src/lib.rs", "pub fn now() { std::time::Instant::now(); }", env);
});
