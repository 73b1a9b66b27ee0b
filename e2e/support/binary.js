// Runs the `sameluck` binary that `cargo test` or `cargo build` has made.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY =
  process.env.SAMELUCK_BINARY ??
  join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/sameluck");

if (!existsSync(BINARY)) throw new Error(`${BINARY} is missing: run \`cargo build\` first`);

const folders = [];
const servers = new Set();
after(() => {
  for (const server of servers) server.kill("SIGKILL");
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A folder outside the checkout, removed when the test file ends. */
export function temporaryFolder() {
  folders.push(mkdtempSync(join(tmpdir(), "sameluck-")));
  return folders.at(-1);
}

/** The command's standard output. It throws unless the exit status is 0. */
export const sameluck = (args, options) =>
  execFileSync(BINARY, args, { encoding: "utf8", ...options });

/** Starts `sameluck serve` on a free port, with its database in `cwd`. */
export const serve = (cwd, args = [], binary = BINARY, env = undefined) =>
  launch(binary, ["serve", "--listen", "127.0.0.1:0", ...args], { cwd, env });

/** Starts it at the address of an `earlier` one. */
export const serveAgain = (earlier, cwd, args) =>
  launch(BINARY, ["serve", "--listen", new URL(earlier.url).host, ...args], { cwd });

/** Starts `sameluck worker`, with its metrics on a free port. */
export const worker = (db, args = []) =>
  launch(BINARY, ["worker", "--db", db, "--metrics-listen", "127.0.0.1:0", ...args]);

/** Starts a program whose first line of output is its address. */
export async function launch(program, args, options = {}) {
  const process = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  servers.add(process);
  let log = "";
  process.stderr.on("data", (text) => {
    log += text;
  });
  const ended = once(process, "close").finally(() => servers.delete(process));
  const failed = ended.then(([status]) =>
    Promise.reject(new Error(`serve ended with status ${status}: ${log}`)),
  );
  const [url] = await Promise.race([once(createInterface(process.stdout), "line"), failed]);
  failed.catch(() => {});
  return {
    url,
    pid: process.pid,
    log: () => log,
    ended,
    async stop(signal = "SIGTERM") {
      process.kill(signal);
      return (await ended)[0];
    },
  };
}

/** Asks again until `look` gives something, for at most a minute. */
export async function eventually(look) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`it did not happen within a minute: ${look}`);
}

/** A board's rows with the keys that they had in 0.1.0. */
export const asOfFirstRelease = (rows) =>
  rows.map(({ rank, name, score, run }) => ({ rank, name, score, run }));
