// A worker's main thread. The rules run on another, so this one can always report their progress,
// stop them at the limit of memory, and end with the parent.

import { readSync, writeSync } from "node:fs";
import { constants } from "node:vm";
import { Worker } from "node:worker_threads";

const WATCH_MILLISECONDS = 25;
const MEBIBYTE = 2 ** 20;
// The places in the memory that the threads share, as in `lines.js`.
const [WRITER, STEPS, OVERFLOWED, IN_CALL] = [0, 1, 2, 3];

if (!constants?.DONT_CONTEXTIFY) {
  writeSync(2, `it is ${process.version}, and must be 20.19 or later`);
  process.exit(1);
}

/** @type {Buffer[]} */
const chunks = [];
while (chunks.at(-1)?.at(-1) !== 10) {
  const chunk = Buffer.allocUnsafe(1 << 16);
  const length = readSync(0, chunk);
  if (length === 0) process.exit(0);
  chunks.push(chunk.subarray(0, length));
}
const { scripts, linker, size, parent } = JSON.parse(Buffer.concat(chunks).toString());

const shared = new Int32Array(new SharedArrayBuffer(16));
/** Beside the rules' own memory, the heap holds Node's, and the code as text and compiled. */
const heapBytes = size.memoryBytes + 8 * size.codeBytes + 16 * MEBIBYTE;
const restingBytes = process.memoryUsage.rss() + 8 * size.codeBytes + 128 * MEBIBYTE;
/** Buffers and WebAssembly lie outside the heap, and garbage takes room too. */
const mostBytes = restingBytes + 2 * size.memoryBytes + 96 * MEBIBYTE;

const rules = new Worker(
  `${linker}
  const { scripts } = require("node:worker_threads").workerData;
  const run = (filename) => require("node:vm").runInThisContext(scripts[filename], { filename });
  createLinker(run)("/node/worker.js");`,
  {
    eval: true,
    execArgv: [],
    env: {},
    // Otherwise Node would open the pipes as streams, after which writing to them may not wait.
    stdout: true,
    stderr: true,
    workerData: { scripts, shared, memoryBytes: size.memoryBytes, restingBytes },
    resourceLimits: { maxOldGenerationSizeMb: Math.ceil(heapBytes / MEBIBYTE), stackSizeMb: 2 },
  },
);

/** `exit` would wait for a thread that is reading. */
const die = () => process.kill(process.pid, "SIGKILL");

/** Writes within a call, unless the other thread is writing. @param {object} line */
function report(line) {
  if (Atomics.compareExchange(shared, WRITER, 0, 1) !== 0) return false;
  try {
    if (Atomics.load(shared, IN_CALL)) writeSync(1, `${JSON.stringify(line)}\n`);
  } catch {
    die();
  }
  Atomics.store(shared, WRITER, 0);
  return true;
}

/** @param {"stack" | "memory"} cause */
const doom = (cause) => report({ doomed: { cause, steps: shared[STEPS] } });

const firstParent = process.ppid;
function hasParent() {
  try {
    return process.ppid === firstParent && process.kill(parent, 0);
  } catch {
    return false;
  }
}

setInterval(() => {
  if (!hasParent()) die();
  if (!Atomics.load(shared, IN_CALL)) return;
  if (process.memoryUsage.rss() > mostBytes && doom("memory")) die();
  if (shared[OVERFLOWED]) doom("stack");
  else report({ steps: shared[STEPS] });
}, WATCH_MILLISECONDS);

rules.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error?.code === "ERR_WORKER_OUT_OF_MEMORY") doom("memory");
  else if (/^Maximum call stack/.test(error?.message)) doom("stack");
  else writeSync(2, `${error}\n`);
});
rules.on("exit", die);
