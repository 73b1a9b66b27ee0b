// Runs the blocks of every page of the manual, from the packed packages and outside the checkout.
//
// A `console` block must print what it shows. In a `js` block, `x; // 37` is an assertion, and
// comments at its end are what it prints. A `rust` block must stand in a file that `cargo test` runs.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { NOT_RUN, SETTINGS } from "./docs/settings.js";
import { BINARY, ROOT, serve } from "./support/binary.js";
import { openPage } from "./support/browser.js";
import { installPackages } from "./support/packages.js";

const { home, dist } = installPackages();
const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const squeezed = (text) => text.replace(/\s+/g, " ").trim();
const PAGES = ["README.md", "ARCHITECTURE.md", "CHANGELOG.md", "js/README.md"].concat(
  fs
    .readdirSync(join(ROOT, "docs"), { recursive: true })
    .flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
);

async function runServer(command, options) {
  const child = spawn("bash", ["-c", command], { ...options, detached: true });
  const ended = once(child, "close");
  let url;
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  for await (const line of createInterface(child.stdout)) {
    if (!line.startsWith("http://")) continue;
    url = line;
    break;
  }
  assert.ok(url, `${command}: ${log}`);
  const { status } = await fetch(`${url}/healthz`);
  process.kill(-child.pid);
  child.stdout.resume();
  await ended;
  assert.equal(status, 200);
}

/** Runs a command as a reader would type it, with something real for each placeholder. */
function runCommand(typed, { folder, standIns = {}, path }) {
  const all = { "cargo run --": BINARY, "/path/to/dist": `"${dist}"`, ...standIns };
  const command = Object.entries(all).reduce((text, pair) => text.replaceAll(...pair), typed);
  const PATH = [path, join(home, "node_modules/.bin"), process.env.PATH].filter(Boolean).join(":");
  const own = {
    PATH,
    SAMELUCK_LISTEN: "127.0.0.1:0",
    CARGO_TARGET_DIR: undefined,
    // A project's results lie where its page says, and its dependencies are built once for all tests.
    CARGO_BUILD_BUILD_DIR: join(ROOT, "target/new-project"),
    CARGO_PROFILE_DEV_DEBUG: "false",
  };
  const options = { cwd: folder, env: { ...process.env, ...own }, encoding: "utf8" };
  if (/ serve\b|npm start/.test(command)) return runServer(command, options);
  return spawnSync("bash", ["-o", "pipefail", "-c", command], options);
}

/** A command prints these lines only when it takes long, which depends on the machine. */
const PROGRESS = /^([a-z]+ing: [\d,]+ (of|games)|playing:) .*\n/gm;

const RUNNERS = {
  async sh(code, sitting) {
    for (const command of code.trim().split(/(?<!\\)\n/)) {
      if (NOT_RUN.some((start) => command.startsWith(start))) continue;
      const ended = await runCommand(command, sitting);
      if (ended) assert.equal(ended.status, 0, `${command}: ${ended.stdout}${ended.stderr}`);
    }
  },

  console(code, sitting) {
    for (const [, command, shown] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const { stdout, stderr } = runCommand(command, sitting);
      assert.equal(stdout + stderr.replace(PROGRESS, ""), shown);
    }
  },

  js(code, { folder, before = "", after = "" }) {
    const name = code.match(/^\/\/ (\S+\.js)\n/)?.[1] ?? "block.js";
    const asserting = code.replace(/^(.+); \/\/ (\d+)\b.*/gm, "assert.equal($1, $2);");
    const own = name === "block.js" ? `import assert from "node:assert/strict";\n${before}\n` : "";
    fs.writeFileSync(join(folder, name), own + asserting + after);
    // Sealed rules run only once they are built.
    if (/\bseal(Game|Page)\b/.test(code)) return;
    const { status, stdout, stderr } = spawnSync("node", [name], { cwd: folder, encoding: "utf8" });
    assert.equal(status, 0, stderr);
    assert.equal(stdout, code.match(/(?<=\n)(\/\/ .*\n)+$/)?.[0].replace(/^\/\/ /gm, "") ?? "");
  },

  rust(code) {
    const tested = squeezed(read("crates/sameluck-cli/tests/docs.rs"));
    assert.ok(tested.includes(squeezed(code)), `not in tests/docs.rs:\n${code}`);
  },

  async html(code, { folder, t }) {
    fs.writeFileSync(join(folder, "index.html"), `<!doctype html>${code}`);
    const installed = "node_modules/sameluck";
    fs.cpSync(join(home, installed), join(folder, installed), { recursive: true });
    const page = await openPage(t);
    const { url } = await serve(folder, ["--static", "."]);
    const rules = page.waitForResponse(/\.wasm$/);
    await page.goto(url);
    assert.equal((await rules).status(), 200);
    await page
      .locator(code.match(/<(sameluck-[a-z-]+)/)[1])
      .getByRole("button")
      .first()
      .waitFor();
  },

  text() {},
};

for (const page of PAGES) {
  test(`the blocks of ${page} run`, async (t) => {
    const folder = join(home, page.replace(/\W/g, "-"));
    fs.mkdirSync(folder);
    fs.writeFileSync(join(folder, "package.json"), '{"type": "module"}');
    const settings = (await SETTINGS[page]?.({ t, folder, home })) ?? {};
    const sitting = { t, folder, ...settings };
    for (const [, language, code] of read(page).matchAll(/^```(\w*)\n(.*?)^```/gms)) {
      const runner = settings.runners?.[language] ?? RUNNERS[language];
      assert.ok(runner, `nothing runs this ${language} block:\n${code}`);
      await runner(code, { ...sitting, run: (command) => runCommand(command, sitting) });
    }
    await settings.finish?.();
  });
}

test("every link leads to a file, and to a heading of it", () => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, id]) => {
      const path = file ? join(dirname(page), file) : page;
      const exists = fs.existsSync(join(ROOT, path));
      const headings =
        exists && id
          ? read(path)
              .match(/(?<=^#+ ).*/gm)
              .map(anchor)
          : [""];
      return exists && headings.includes(id) ? [] : `${page}: ${link}`;
    }),
  );
  assert.deepEqual(broken, []);
  const listed = `${read("docs/README.md").replaceAll("](", "](docs/")}(docs/README.md)`;
  assert.deepEqual(
    PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(`(${page})`)),
    [],
  );
});
