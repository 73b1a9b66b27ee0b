// Starts and times the programs of a benchmark.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @typedef {string[]} Command A program and its arguments. */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const SAMELUCK = join(TARGET, "release/sameluck");
export const WORKLOADS = join(TARGET, "release/examples/workloads");
export const OPEN_SPIEL = [join(TARGET, "bench-python/bin/python"), "bench/peers/spiel.py"];

/** @type {(() => void)[]} */
export const cleanUps = [];
export function cleanUp() {
  for (const step of cleanUps.splice(0).reverse()) step();
}
process.on("exit", cleanUp);
process.on("SIGINT", () => process.exit(2));

/** In the build folder, since /tmp may be held in memory, where no write waits for a disk. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(TARGET, "bench-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const CORES = readFileSync("/proc/self/status", "utf8")
  .split(/Cpus_allowed_list:\s*(\S+)/)[1]
  .split(",")
  .flatMap((range) => {
    const [first, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });

/** @type {(cores: number, ...command: Command) => Command} */
export const onCores = (cores, ...command) => [
  "taskset",
  "--cpu-list",
  CORES.slice(0, cores).join(),
  ...command,
];

/**
 * Runs a program to its end.
 * @param {Command} command
 * @param {{into?: string, status?: number}} [settings] The file for its output, and how it must exit.
 */
export function run([program, ...args], { into, status = 0 } = {}) {
  const output = into ? openSync(into, "w") : "pipe";
  const start = performance.now();
  const ended = spawnSync(program, args, {
    cwd: ROOT,
    stdio: ["ignore", output, "pipe"],
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (output !== "pipe") closeSync(output);
  if (ended.status !== status) {
    const cause = ended.error ?? ended.stderr;
    throw new Error(`${program} ${args.join(" ")} gave ${ended.status}, not ${status}: ${cause}`);
  }
  return { seconds, output: ended.stdout };
}

/** The JSON that a program prints. @type {(command: Command) => any} */
export const ask = (command) => JSON.parse(run(command).output);

/**
 * Each contender's quickest round. They take turns, so that a busy spell slows them all alike.
 * @template {{seconds: number}} Round
 * @param {number} rounds
 * @param {(() => Round)[]} contenders
 */
export function race(rounds, ...contenders) {
  const all = Array.from({ length: rounds }, () => contenders.map((contender) => contender()));
  return all.reduce((best, next) =>
    best.map((b, i) => (next[i].seconds < b.seconds ? next[i] : b)),
  );
}

/** Starts a server that prints its address. @param {Command} command */
export async function listen([program, ...args]) {
  const server = spawn(program, args, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
  const stop = () => server.kill("SIGKILL");
  cleanUps.push(stop);
  const lines = createInterface(server.stdout);
  const [url] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  if (!url) throw new Error(`${program} ${args.join(" ")} did not start`);
  return { url: String(url), pid: server.pid, stop };
}

export function startPostgres() {
  // Under root it runs as another user, who may not reach the checkout.
  const folder = mkdtempSync(join(tmpdir(), "sameluck-bench-"));
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }));
  /** @param {string} task */
  const script = (task) => run([join(ROOT, "scripts/postgres"), task, folder]).output.trim();
  const url = script("start");
  cleanUps.push(() => script("stop"));
  return { url, psql: join(script("find"), "psql") };
}

/** @param {string} db @param {string[]} more Flags. */
export function serve(db, ...more) {
  const flags = "--listen 127.0.0.1:0 --rate-limit 0 --log-level error".split(" ");
  return listen(onCores(2, SAMELUCK, "serve", "--db", db, ...flags, ...more));
}

/** The most memory that a running process has held. @param {number | undefined} pid */
export const peakMebibytes = (pid) =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
