// From the packed packages, outside the checkout: `new`, the project's own tests, a score on the board.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { loadWasmGame, Session, verify } from "sameluck";
import { BINARY, eventually, ROOT, serve, serveAgain } from "./support/binary.js";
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
    await eventually(() => pattern.test(output)).catch(() => {
      assert.fail(`${pattern} is not in:\n${output}`);
    });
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
  const url = await dev.printed(/http:\/\/localhost:\d+/);
  const page = await openPage(t);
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

const TARGET = join(ROOT, "target/new-project");
/** Projects share a target folder, whose builds are kept from one run of the tests to the next. */
const CARGO = {
  CARGO_TARGET_DIR: TARGET,
  CARGO_PROFILE_DEV_DEBUG: "false",
  PATH: [process.env.WASM_TOOLCHAIN, process.env.PATH].filter(Boolean).join(delimiter),
};
const BUILD_MODULE = "cargo build --release --target wasm32-unknown-unknown";
const moduleNamed = (name) => join(TARGET, `wasm32-unknown-unknown/release/${name}.wasm`);

/** Replaces each text in a file by its partner. */
function change(file, ...pairs) {
  let text = readFileSync(file, "utf8");
  for (const [before, after] of pairs) {
    assert.ok(text.includes(before), `${file} lacks ${before}`);
    text = text.replace(before, after);
  }
  writeFileSync(file, text);
}

test("a Rust project", async (t) => {
  run(`npx sameluck new rust-dice --lang rust --from "${dist}"`, home);
  const project = join(home, "rust-dice");
  const tested = run("cargo test -- --nocapture", project, CARGO);
  assert.match(tested, /500 games played natively, and verified by .*rules\.wasm.*2 passed/s);
  const flags = ["--game", moduleNamed("rules"), "--static", "public"];
  await playToTheBoard(t, await serve(project, flags));
  testHook(project, "src/lib.rs", "pub fn now() { std::time::Instant::now(); }", CARGO);

  const byWidth = "self.at_risk += pips * i64::from(usize::BITS) / 64;";
  change(join(project, "src/lib.rs"), ["self.at_risk += pips;", byWidth]);
  assert.throws(
    () => run("cargo test", project, CARGO),
    /platform: the WebAssembly module differs in \d+ of 500 native games.*`libm`/s,
  );
});

test("a module has the features under test, goes back whole, and is never another project's", async () => {
  const [one, two] = ["throwing", "other"].map((name) => {
    run(`npx sameluck new ${name} --lang rust --from "${dist}"`, home);
    return join(home, name);
  });
  cpSync(join(ROOT, "e2e/new-project/throwing.rs"), join(one, "src/lib.rs"));
  rmSync(join(one, "golden"), { recursive: true });
  change(join(one, "Cargo.toml"), ["[dependencies]", "[features]\nhard = []\n\n[dependencies]"]);
  run("cargo test --lib --features hard", one, CARGO);
  for (const project of [one, two, one]) run(BUILD_MODULE, project, CARGO);

  const game = await loadWasmGame(readFileSync(moduleNamed("rules")));
  assert.equal(game.id, "throwing");
  const session = new Session(game, { seed: "1" });
  session.act({ Throw: { angle: Math.fround(Math.atan2(1, 2)) } });
  assert.throws(() => session.act({ Throw: { angle: Math.atan2(1, 2) } }), /Math\.fround/);
  const snapshot = session.snapshot();
  const save = session.save();
  const finish = (playing) => {
    while (!playing.scores()) playing.act({ Throw: { angle: 1 } });
    return playing.replay();
  };
  const straight = finish(session);
  // After the end, after the memory has grown, and after a panic.
  for (const detour of [
    () => {},
    () => session.act("Hoard"),
    () => assert.throws(() => session.act("Break")),
  ]) {
    session.rewind(snapshot);
    detour();
    session.rewind(snapshot);
    assert.deepEqual(finish(session), straight);
  }
  assert.deepEqual(finish(Session.restore(game, save)), straight);
  assert.equal(verify(game, straight).valid, true);
});

test("a native project, from `new` to a run on the board", async () => {
  run(`npx sameluck new native-dice --lang rust --native --from "${dist}"`, home);
  const project = join(home, "native-dice");
  assert.match(run("cargo test -- --nocapture", project, CARGO), /also as built into native-dice/);
  run(`${BUILD_MODULE} --package native-dice-rules && cargo build`, project, CARGO);

  const flags = ["--game", moduleNamed("native_dice_rules")];
  const server = await serve(project, flags);
  const play = (...lines) =>
    execFileSync(join(TARGET, "debug/native-dice"), [server.url], {
      cwd: project,
      input: lines.map((line) => `${line}\n`).join(""),
      encoding: "utf8",
    });
  assert.match(play("Zoë", "h", "h", "q"), /Your run is saved/);
  assert.equal(await server.stop(), 0);
  const offline = play("r", "h", "h", "h");
  assert.match(offline, /^Turns left: 3\..*no verdict yet/s);
  const [, banked] = offline.match(/You banked (\d+)/);
  const restarted = await serveAgain(server, project, flags);
  assert.match(
    play("h", "h", "h", "h", "h"),
    new RegExp(`earlier run is on the board.*1\\. Zoë ${banked}\\n`, "s"),
  );
  assert.equal(await restarted.stop(), 0);

  // The game asks a dependency of the rules for a feature, which changes what that computes.
  const maths = join(project, "maths");
  mkdirSync(join(maths, "src"), { recursive: true });
  writeFileSync(
    join(maths, "Cargo.toml"),
    '[package]\nname = "maths"\nedition = "2024"\n[features]\nstd = []\n',
  );
  writeFileSync(join(maths, "src/lib.rs"), 'pub const ERROR: i64 = cfg!(feature = "std") as i64;');
  const uses = (features) => [
    "[dependencies]",
    `[dependencies]\nmaths = { path = "../maths", features = [${features}] }`,
  ];
  change(join(project, "rules/Cargo.toml"), uses(""));
  change(join(project, "game/Cargo.toml"), uses('"std"'));
  change(
    join(project, "rules/src/lib.rs"),
    ["+= pips;", "+= pips + maths::ERROR;"],
    [".own_module()", ".games(20).own_module()"],
  );
  assert.throws(
    () => run("cargo test", join(project, "rules"), CARGO),
    /with the rules built into native-dice, the WebAssembly module differs in \d+ of 20/,
  );
});

test("the crates resolve from a git URL, and from the packed folder in any project", () => {
  run(`npx sameluck new from-git --lang rust --native --from "${pathToFileURL(ROOT)}"`, home);
  const fromGit = run("cargo tree --prefix none", join(home, "from-git"));
  assert.match(fromGit, /^sameluck-wire \S+ \(file:/m);

  run("cargo new --quiet existing", home);
  const existing = join(home, "existing");
  cpSync(join(dist, "crates"), join(existing, "vendor"), { recursive: true });
  const lines = readdirSync(join(dist, "crates")).map(
    (name) => `${name}.path = "vendor/${name}"\n`,
  );
  writeFileSync(join(existing, "Cargo.toml"), `${lines.join("")}[workspace]\n`, { flag: "a" });
  assert.match(run("cargo tree --prefix none", existing), /^sameluck-rng \S+ \(.*vendor/m);
});
