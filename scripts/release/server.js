// The command of this checkout, and its server.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "sameluck";

export const BINARY = join(process.env.CARGO_TARGET_DIR ?? "target", "debug/sameluck");

/** @type {(program: string, ...args: string[]) => string} */
export const run = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 }).trim();

/**
 * Runs `work` while a server with these flags is up.
 * @template T
 * @param {string[]} flags
 * @param {(client: Client) => Promise<T>} work
 */
export async function withServer(flags, work) {
  const args = ["serve", "--listen", "127.0.0.1:0", ...flags];
  const server = spawn(BINARY, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [url] = await once(createInterface(server.stdout), "line");
  try {
    return await work(new Client(url));
  } finally {
    server.kill();
    await once(server, "exit");
  }
}
