// The static binary in a file system that holds nothing else, and npm's choice of a binary.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { launch, ROOT, sameluck, temporaryFolder } from "../support/binary.js";
import { run } from "../support/packages.js";

const STATIC = join(ROOT, "binaries/linux-x64/sameluck");

test("with no C library and no time zones, it verifies, checks and serves Berlin's day", async () => {
  const root = temporaryFolder();
  cpSync(STATIC, join(root, "sameluck"));
  cpSync(join(ROOT, "testdata/odds/monty.js"), join(root, "monty.js"));
  mkdirSync(join(root, "tmp"));
  const inside = ["--map-root-user", `--root=${root}`, "/sameluck"];
  const command = (args, input) =>
    execFileSync("unshare", [...inside, ...args], { encoding: "utf8", input });
  const replay = sameluck(["run", "snake", "--seed", "1", "--bot", "greedy"]);
  assert.equal(command(["verify", "-"], replay), sameluck(["verify", "-"], { input: replay }));
  assert.match(command(["check", "monty.js", "--games", "5"]), /no finding/i);

  const flags = ["--listen", "127.0.0.1:0", "--time-zone", "Europe/Berlin"];
  const server = await launch("unshare", [...inside, "serve", ...flags]);
  const { closes_at } = await (await fetch(`${server.url}/api/games/snake/daily`)).json();
  assert.equal(
    new Date(closes_at).toLocaleTimeString("de", { timeZone: "Europe/Berlin" }),
    "00:00:00",
  );
  assert.equal(await server.stop("SIGINT"), 0);
});

test("npm installs the command of its platform alone, and a new project passes its tests", async (t) => {
  const dist = temporaryFolder();
  run(`scripts/pack "${dist}"`, ROOT, { SAMELUCK_BINARIES: "binaries" });
  const files = readdirSync(dist).filter((name) => name.endsWith(".tgz"));
  const registry = createServer(({ url, headers }, reply) => {
    if (files.includes(url.slice(1))) return reply.end(readFileSync(join(dist, url)));
    const file = files.find((name) => name.replace(/-[\d.]+tgz$/, "") === url.slice(1));
    if (!file) return reply.writeHead(404).end();
    const manifest = JSON.parse(run(`tar -xzOf ${file} package/package.json`, dist));
    const { name, version } = manifest;
    const versions = {
      [version]: { ...manifest, dist: { tarball: `http://${headers.host}/${file}` } },
    };
    reply.end(JSON.stringify({ name, versions, "dist-tags": { latest: version } }));
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  t.after(() => registry.close().closeAllConnections());

  let cwd;
  for (const system of ["win32", "linux"]) {
    cwd = temporaryFolder();
    writeFileSync(join(cwd, "package.json"), "{}");
    const flags = [
      `--registry=http://127.0.0.1:${registry.address().port}`,
      `--cache=${cwd}/cache`,
    ];
    await promisify(execFile)(
      "npm",
      ["install", "sameluck", "--no-audit", `--os=${system}`, ...flags],
      { cwd },
    );
    const installed = readdirSync(join(cwd, "node_modules")).filter((name) => name[0] !== ".");
    assert.deepEqual(installed, ["sameluck", `sameluck-${system}-x64`]);
  }
  run("npx sameluck new dice --lang ts", cwd);
  assert.match(run("npm install && npm test", join(cwd, "dice")), /no finding/i);
});
