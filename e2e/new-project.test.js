// From the packed packages, outside the checkout: `new`, the project's own tests, a score on the board.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY, eventually, ROOT, serve } from "./support/binary.js";
import { openPage } from "./support/browser.js";
import { freePort, underPrefix } from "./support/network.js";
import { installPackages, run } from "./support/packages.js";
import { playTemplate } from "./support/template.js";

const { home, dist } = installPackages();

async function playToTheBoard(t, server, turns = 5) {
  const page = await openPage(t);
  await page.goto(await underPrefix(t, server));
  await playTemplate(page, turns);
  assert.equal(await server.stop(), 0);
}

/** `npm run dev`, with a function that waits for a line of its output. */
async function develop(project) {
  const api = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, SAMELUCK_LISTEN: api, NO_COLOR: "1" };
  const child = spawn("npm", ["run", "dev"], { cwd: project, env, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  async function printed(pattern) {
    for (let tries = 0; !pattern.test(output); tries++) {
      assert.ok(tries < 1200, `${pattern} is not in:\n${output}`);
      await sleep(100);
    }
    return output.match(pattern)[0];
  }
  const closed = once(child, "close");
  const stop = () =>
    (child.exitCode ?? child.signalCode ?? process.kill(-child.pid, "SIGINT")) && closed;
  return { api: `http://${api}`, printed, stop };
}

/** The hook lets the project's own rules through, and stops rules with `fault` added. */
function testHook(project, file, fault, env) {
  const commit =
    "git add -A && git -c user.name=test -c user.email=test@example.invalid commit -m rules";
  run(commit, project, env);
  writeFileSync(join(project, file), `${fault}\n`, { flag: "a" });
  assert.throws(() => run(commit, project, env), /1 finding/);
}

test("a TypeScript project, from its first edit to a production build", async (t) => {
  run(`npx sameluck new "Dice Game" --lang ts --from "${dist}"`, home);
  const project = join(home, "Dice Game");
  const read = (path) => readFileSync(join(project, path), "utf8");
  const edit = (text) => writeFileSync(join(project, "src/rules.ts"), text);
  const rules = read("src/rules.ts");
  run("npm install && npm test", project);

  const dev = await develop(project);
  t.after(dev.stop);
  await dev.printed(new RegExp(`^${dev.api}$`, "m"));
  const [url, page] = [await dev.printed(/http:\/\/localhost:\d+/), await openPage(t)];
  await page.goto(url);
  await playTemplate(page, 5);
  // Under one version, and with a run on the board that the new rules would reject.
  edit(rules.replace("default: 5", "default: 2").replace("int(1, 6)", "int(1, 20)"));
  // Vite may reload the page before the server has the new rules.
  const today = async () => (await fetch(`${dev.api}/api/games/dice-game/daily`)).json();
  await eventually(async () => Object.values((await today()).options ?? {}).includes(2));
  await page.reload();
  await playTemplate(page, 2, true);
  assert.equal(await page.evaluate(() => "__SAMELUCK_WATCH_STATE__" in globalThis), true);

  const claim = { sameluck: 1, game: "dice-game", version: 1, seed: "1", actions: ["jump"] };
  const asked = { method: "POST", body: JSON.stringify(claim), headers: { origin: url } };
  const answer = await fetch(`${dev.api}/api/verify`, asked);
  assert.equal(answer.headers.get("access-control-allow-origin"), url);
  await dev.printed(/rejected \(illegal-action\): step 0: "jump"/);
  await page.close();
  edit(rules.replace("version: 1,", "version: 1"));
  await dev.printed(/src\/rules.ts:\d+:\d+: syntax error.*the rules stay as they were/);
  assert.equal((await fetch(`${dev.api}/api/games/dice-game/daily`)).status, 200);
  await dev.stop();
  assert.ok(!readdirSync(project).some((name) => name.includes(".db")));

  edit(rules.replace("default: 5", "default: 3"));
  run("npm run build", project);
  const flags = ["--game", "src/rules.ts", "--static", "dist"];
  const server = await serve(project, flags, join(project, "node_modules/.bin/sameluck"));
  const asset = readdirSync(join(project, "dist/assets")).find((name) => name.startsWith("rules"));
  const stored = await (await fetch(`${server.url}/games/dice-game/1/rules.js`)).text();
  assert.ok(stored === read(`dist/assets/${asset}`) && stored === read("build/rules.js"));
  await playToTheBoard(t, server, 3);

  edit(rules.replace('? "roll"', '? "rol"').replace("state.banked +=", "state.bank +="));
  assert.throws(() => run("npx tsc", project), /'bank' does not exist[\s\S]*"rol"/);
  edit(rules.replace("int(1, 6)", "int(1, 8)"));
  assert.throws(() => run("npm run check -- --games 5", project), /golden/);
  testHook(project, "src/rules.ts", "export const now = () => localStorage.best;");
});

test("a TypeScript project finds sameluck by itself, installed or in the checkout", () => {
  for (const [name, command] of [
    ["installed", "npx sameluck"],
    ["checkout", `"${BINARY}"`],
  ]) {
    run(`${command} new ${name} --lang ts`, home);
    const steps = "npx tsc && npm run build && node --test src/rules.test.js && npm run lint";
    run(`npm install && ${steps}`, join(home, name));
  }
  assert.throws(() => run("npx sameluck new installed --lang ts", home), /is not an empty folder/);
  assert.throws(() => run("npx sameluck new other --lang rust --from .", home), /pass --from/);
});

test("a Rust project", async (t) => {
  run(`npx sameluck new rust-dice --lang rust --from "${dist}"`, home);
  const project = join(home, "rust-dice");
  const target = join(ROOT, "target/new-project");
  const env = { CARGO_TARGET_DIR: target, CARGO_PROFILE_DEV_DEBUG: "false" };
  const PATH = [process.env.WASM_TOOLCHAIN, process.env.PATH].filter(Boolean).join(delimiter);
  const tested = run("cargo test -- --nocapture", project, { ...env, PATH });
  assert.match(tested, /500 games played natively, and verified by .*rules\.wasm.*2 passed/s);
  run("cargo build --release --target wasm32-unknown-unknown", project, { ...env, PATH });
  const module = join(target, "wasm32-unknown-unknown/release/rules.wasm");
  await playToTheBoard(t, await serve(project, ["--game", module, "--static", "public"]));
  testHook(project, "src/lib.rs", "pub fn now() { std::time::Instant::now(); }", env);

  const rules = join(project, "src/lib.rs");
  const byWidth = "self.at_risk += pips * i64::from(usize::BITS) / 64;";
  writeFileSync(rules, readFileSync(rules, "utf8").replace("self.at_risk += pips;", byWidth));
  assert.throws(
    () => run("cargo test", project, { ...env, PATH }),
    /platform: the WebAssembly module differs in \d+ of 500 native games.*`libm`/s,
  );
});
