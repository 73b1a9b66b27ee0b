// Runs the `sameluck` binary that `cargo test` or `cargo build` has made.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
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
export async function serve(cwd, args = [], binary = BINARY, env = undefined) {
  const process = spawn(binary, ["serve", "--listen", "127.0.0.1:0", ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  servers.add(process);
  let log = "";
  process.stderr.on("data", (text) => {
    log += text;
  });
  const ended = once(process, "close");
  const failed = ended.then(([status]) =>
    Promise.reject(new Error(`serve ended with status ${status}: ${log}`)),
  );
  const [url] = await Promise.race([once(createInterface(process.stdout), "line"), failed]);
  failed.catch(() => {});
  return {
    url,
    pid: process.pid,
    log: () => log,
    async stop(signal = "SIGTERM") {
      process.kill(signal);
      return (await ended)[0];
    },
  };
}
