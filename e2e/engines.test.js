// Games on real packages: recorded in Chromium, played again in Firefox and jsc, ranked by the server.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { Client, Session } from "sameluck";
import { inFirefox } from "../scripts/cross/browsers.js";
import { ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";
import { openPage } from "./support/browser.js";

const GAMES = {
  "stir-matter": "matter.js",
  "stir-planck": "planck.js",
  "stir-rapier": "rapier.js",
  rogue: "rogue/src/rules.ts",
  "alley-cannon": "cannon.js",
  "greedy-chess": "chess.js",
};
const sourceOf = (id) => join(ROOT, "testdata/games", GAMES[id]);
const folder = temporaryFolder();
const runs = {};

/** Runs in the page: the mouse wanders, and other games take what the bot gives. */
async function record({ id, daily }) {
  const { Session } = await import("/sameluck/index.js");
  const load = (await import(`/games/${id}/${daily.version}/rules.js`)).default;
  const session = new Session(await load(), daily);
  for (let tick = 0; !session.scores(); tick++) {
    const mouse = [400 + 380 * Math.sin(tick / 47), 450 + 140 * Math.cos(tick / 29)];
    session.act(id.startsWith("stir") ? mouse.map(Math.round) : session.botAction());
  }
  return JSON.stringify(session.replay());
}

test("each is recorded in Chromium, and ranked with default flags", async (t) => {
  const ids = Object.keys(GAMES);
  const { url } = await serve(
    folder,
    ids.flatMap((id) => ["--game", sourceOf(id)]),
  );
  const client = new Client(url);
  const page = await openPage(t);
  const token = await client.createPlayer("tester");
  await page.goto(`${url}/healthz`);
  const submissions = [];
  for (const id of ids) {
    const daily = await client.daily(id);
    await submissions.at(-1);
    runs[id] = JSON.parse(await page.evaluate(record, { id, daily }));
    submissions.push(client.submit(token, daily.date, runs[id]));
  }
  assert.deepEqual(
    (await Promise.all(submissions)).map(({ score, rank }) => [score, rank]),
    ids.map((id) => [runs[id].result.scores[0], 1]),
  );
});

test("each gets the same scores and checkpoints in Firefox and jsc", async () => {
  for (const id of Object.keys(GAMES)) {
    sameluck(["build", sourceOf(id), "--out", join(folder, `${id}.js`)]);
  }
  const loaders = Object.keys(GAMES).map((id) => `"${id}": () => import("./${id}.js")`);
  const contents = `import { Session } from "./js/src/index.js";
    const loaders = {${loaders}};
    const endings = {};
    for (const [id, run] of Object.entries(${JSON.stringify(runs)})) {
      const session = await Session.fromReplay((await loaders[id]()).default, run);
      endings[id] = [session.scores(), session.replay().checkpoints];
    }
    export default JSON.stringify(endings);`;
  const stdin = { contents, resolveDir: ROOT };
  const outfile = join(folder, "endings.js");
  const external = Object.keys(GAMES).map((id) => `./${id}.js`);
  buildSync({ stdin, outfile, external, bundle: true, format: "esm" });
  const expected = Object.fromEntries(
    Object.entries(runs).map(([id, run]) => [id, [run.result.scores, run.checkpoints]]),
  );

  const page = `<script type="module">
    const body = await import("/endings.js").then((it) => it.default, (error) => JSON.stringify(String(error)));
    fetch("/", { method: "POST", body });
  </script>`;
  assert.deepEqual(await inFirefox(page, folder), expected);
  writeFileSync(join(folder, "jsc.js"), 'import endings from "./endings.js"; print(endings);');
  const printed = execFileSync("jsc", ["-m", "jsc.js"], { cwd: folder, timeout: 600_000 });
  assert.deepEqual(JSON.parse(printed), expected);
});

test("the roguelike keeps the dungeons that it had before it was sealed", async () => {
  const [before, after] = ["before.mjs", "after.mjs"].map((name) => join(folder, name));
  const entryPoints = [join(ROOT, "testdata/games/rogue/src/game/dungeon.ts")];
  buildSync({ entryPoints, outfile: before, bundle: true, format: "esm" });
  sameluck(["build", sourceOf("rogue"), "--out", after]);
  const { Dungeon } = await import(pathToFileURL(before));
  const { default: load } = await import(pathToFileURL(after));
  for (const seed of ["1", "4711", "2026-10-23"]) {
    const old = new Dungeon(+seed.replaceAll("-", ""));
    const session = new Session(await load(), { seed });
    while (!session.scores()) {
      old.move(session.botAction());
      session.act(session.botAction());
    }
    assert.deepEqual([...session.state().game.floor], [...old.floor]);
    assert.deepEqual(session.scores(), [old.kills * 100 + old.seen.size]);
  }
});
