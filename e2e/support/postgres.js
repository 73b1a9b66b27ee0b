// A PostgreSQL of a test's own, which it may stop and start.

import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { eventually, ROOT, temporaryFolder } from "./binary.js";
import { freePort } from "./network.js";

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
  const url = await run("start");
  const psql = join(await run("find"), "psql");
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

// Debian puts it where only root's PATH looks.
const PGBOUNCER = ["pgbouncer", "/usr/sbin/pgbouncer"].find(
  (program) => spawnSync(program, ["--version"]).status === 0,
);

export const withoutPooler =
  withoutPostgres ||
  (!process.env.CI && !PGBOUNCER && "PGBOUNCER IS MISSING: scripts/test installs it");

/**
 * Starts PgBouncer in transaction mode in front of the database at `url`, and gives its own URL.
 * All its clients take turns on one connection, which it resets after each transaction if it `resets`.
 */
export async function startPooler(test, url, resets) {
  const target = new URL(url);
  const port = await freePort();
  const folder = temporaryFolder();
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, "users"), `"${target.username}" "${target.password}"\n`);
  const settings = [
    "[databases]",
    `* = host=${target.hostname} port=${target.port}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = plain",
    "auth_file = users",
    "pool_mode = transaction",
    "default_pool_size = 1",
    `server_reset_query_always = ${Number(resets)}`,
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), settings.join("\n"));
  // It refuses to run as root.
  const user = process.getuid() === 0 ? ["--user", "nobody"] : [];
  const pooler = spawn(PGBOUNCER, [...user, "pgbouncer.ini"], { cwd: folder });
  test.after(() => pooler.kill("SIGKILL"));
  let log = "";
  pooler.stderr.on("data", (text) => {
    log += text;
  });
  await eventually(() => log.includes("process up"));
  return Object.assign(target, { port }).href;
}

/** Stands between a server and the database at `url`, and can make a connection fall silent. */
export async function startRelay(test, url) {
  const target = new URL(url);
  const traps = [];
  const sockets = new Set();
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
