// Starts the binary for a benchmark: SAMELUCK_BINARY, or else the release build.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const BINARY = process.env.SAMELUCK_BINARY ?? join(ROOT, "target/release/sameluck");

/** @type {(() => void)[]} */
export const cleanUps = [];
process.on("exit", () => {
  for (const cleanUp of cleanUps.reverse()) cleanUp();
});
process.on("SIGINT", () => process.exit(2));

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "sameluck-bench-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** @param {string} db */
export async function serve(db) {
  const flags = [
    "--listen",
    "127.0.0.1:0",
    "--db",
    db,
    "--rate-limit",
    "0",
    "--log-level",
    "error",
  ];
  const server = spawn(BINARY, ["serve", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  cleanUps.push(() => server.kill("SIGKILL"));
  const [url] = await once(createInterface(server.stdout), "line");
  return { url: String(url), pid: server.pid };
}
