// A PostgreSQL of a test's own, which it may stop and start.

import { execFile, execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./binary.js";

const SCRIPT = join(ROOT, "scripts/postgres");

/** A test's `skip` option. In CI nothing is skipped. */
export const withoutPostgres =
  !process.env.CI &&
  spawnSync(SCRIPT, ["find"]).status !== 0 &&
  "POSTGRESQL IS MISSING: scripts/test installs it";

export async function startPostgres(test) {
  const folder = mkdtempSync(join(tmpdir(), "sameluck-postgres-"));
  const run = async (task) => (await promisify(execFile)(SCRIPT, [task, folder])).stdout.trim();
  test.after(async () => {
    await run("stop").catch(() => {});
    rmSync(folder, { recursive: true, force: true });
  });
  const [url, psql] = [await run("start"), join(await run("find"), "psql")];
  return {
    url,
    data: join(folder, "data"),
    start: () => run("start"),
    crash: () => run("stop"),
    psql,
    sql: (input, to = url) =>
      execFileSync(psql, ["-qtA", "-v", "ON_ERROR_STOP=1", to], { input, encoding: "utf8" }).trim(),
  };
}

/** Stands between a server and the database at `url`, and can make a connection fall silent. */
export async function startRelay(test, url) {
  const [target, traps, sockets] = [new URL(url), [], new Set()];
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: target.port, host: target.hostname, noDelay: true });
    let isSilent = false;
    near.on("data", (bytes) => {
      if (isSilent) return;
      const index = traps.findIndex(({ text }) => bytes.includes(text));
      const [trap] = index < 0 ? [] : traps.splice(index, 1);
      if (!trap || trap.delivers) far.write(bytes);
      isSilent = Boolean(trap);
      trap?.sprung();
    });
    far.on("data", (bytes) => isSilent || near.write(bytes));
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one);
      one.on("error", () => {});
      one.on("close", () => {
        sockets.delete(one);
        if (!isSilent) other.destroy();
      });
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    url: Object.assign(new URL(url), { port: relay.address().port }).href,
    /** The next connection to send `text` passes nothing more either way, after that if it `delivers`. */
    silenceAt: (text, delivers = false) =>
      new Promise((sprung) => traps.push({ text, delivers, sprung })),
    disarm: () => traps.splice(0),
  };
}
