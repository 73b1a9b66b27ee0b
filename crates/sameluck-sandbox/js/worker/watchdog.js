// A worker's main thread. The rules run on another thread, so this one can always report their
// progress, stop them at the limit of memory, and end the process when its parent has gone.

import { readFileSync, readSync, writeSync } from "node:fs";
import v8 from "node:v8";
import vm from "node:vm";
import { Worker } from "node:worker_threads";

/** The CPU time between two looks at the rules. */
const WATCH_MILLISECONDS = 50;
const LONGEST_PAUSE_MILLISECONDS = 1000;
const MEBIBYTE = 2 ** 20;
/** The index of each value in the array that the two threads share. */
const PLACES = { writer: 0, steps: 1, overflowed: 2, inRequest: 3 };

if (!vm.constants?.DONT_CONTEXTIFY) {
  writeSync(2, `it is ${process.version}, and must be 20.19 or later`);
  process.exit(1);
}

// V8 gives up early when collecting takes most of the time, which depends on the machine's load.
v8.setFlagsFromString("--no-detect-ineffective-gcs-near-heap-limit");
// Browsers and QuickJS have these, and Node 20 keeps them behind flags.
if (!("rawJSON" in JSON)) v8.setFlagsFromString("--harmony-json-parse-with-source");
if (!("transfer" in ArrayBuffer.prototype)) v8.setFlagsFromString("--harmony-rab-gsab-transfer");

/** @type {Buffer[]} */
const chunks = [];
while (chunks.at(-1)?.at(-1) !== 10) {
  const chunk = Buffer.allocUnsafe(1 << 16);
  const length = readSync(0, chunk);
  if (length === 0) process.exit(0);
  chunks.push(chunk.subarray(0, length));
}
const { scripts, linker, size, parent } = JSON.parse(Buffer.concat(chunks).toString());
const { memoryBytes, codeBytes } = size;

const shared = new Int32Array(new SharedArrayBuffer(16));
/** The CPU time that the process had used when the request came, in microseconds. */
const cpuBefore = new Float64Array(new SharedArrayBuffer(8));
/** Beside the rules' own memory, the heap holds Node's, and the code as text and compiled. */
const heapBytes = memoryBytes + 8 * codeBytes + 16 * MEBIBYTE;
const restingBytes = process.memoryUsage.rss() + 8 * codeBytes + 128 * MEBIBYTE;
/** Buffers and WebAssembly lie outside the heap, and garbage takes room too. */
const mostBytes = restingBytes + 2 * memoryBytes + 96 * MEBIBYTE;

const rules = new Worker(
  `${linker}
  const { scripts } = require("node:worker_threads").workerData;
  const run = (filename) => require("node:vm").runInThisContext(scripts[filename], { filename });
  importModule("/sandbox/worker/main.js", new Map(), run);`,
  {
    eval: true,
    execArgv: [],
    env: {},
    // Otherwise Node would open the pipes as streams, after which writing to them may not wait.
    stdout: true,
    stderr: true,
    workerData: { scripts, shared, cpuBefore, PLACES, memoryBytes, restingBytes },
    resourceLimits: { maxOldGenerationSizeMb: Math.ceil(heapBytes / MEBIBYTE), stackSizeMb: 2 },
  },
);

/** `exit` would wait for a thread that is reading. */
const die = () => process.kill(process.pid, "SIGKILL");

/** Writes within a request. False if the other thread is writing. @param {object} line */
function report(line) {
  if (Atomics.compareExchange(shared, PLACES.writer, 0, 1) !== 0) return false;
  try {
    if (Atomics.load(shared, PLACES.inRequest)) writeSync(1, `${JSON.stringify(line)}\n`);
  } catch {
    die();
  }
  Atomics.store(shared, PLACES.writer, 0);
  return true;
}

/** @param {"stack" | "memory"} cause */
const reportFatal = (cause) => report({ fatal: { cause, steps: shared[PLACES.steps] } });

/** What the process has asked for, touched or not. Only Linux tells, and only through /proc. */
function claimedBytes() {
  try {
    return Number(/VmData:\s*(\d+)/.exec(readFileSync("/proc/self/status", "latin1"))?.[1]) * 1024;
  } catch {
    return 0;
  }
}

let claimedAtRest = Infinity;
rules.on("online", () => {
  claimedAtRest = claimedBytes();
});
const isFarOverBudget = () =>
  process.memoryUsage.rss() > mostBytes || claimedBytes() - claimedAtRest > 2 * mostBytes;

const firstParent = process.ppid;
function hasParent() {
  try {
    return process.ppid === firstParent && process.kill(parent, 0);
  } catch {
    return false;
  }
}

let pause = WATCH_MILLISECONDS;
let lastCpu = 0;
function watch() {
  if (!hasParent()) die();
  const { user, system } = process.cpuUsage();
  const cpu = user + system;
  if (Atomics.load(shared, PLACES.inRequest)) {
    if (isFarOverBudget() && reportFatal("memory")) die();
    const progress = { steps: shared[PLACES.steps], cpu: Math.max(cpu - cpuBefore[0], 0) };
    if (shared[PLACES.overflowed]) reportFatal("stack");
    else report({ progress });
    // Watching counts as the rules' time, so on a busy machine it slows down as much as they do.
    const usedMilliseconds = (cpu - lastCpu) / 1000;
    pause *= Math.min(WATCH_MILLISECONDS / usedMilliseconds, 2);
    pause = Math.min(Math.max(pause, WATCH_MILLISECONDS), LONGEST_PAUSE_MILLISECONDS);
  } else pause = WATCH_MILLISECONDS;
  lastCpu = cpu;
  setTimeout(watch, pause);
}
setTimeout(watch, pause);

rules.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error?.code === "ERR_WORKER_OUT_OF_MEMORY") reportFatal("memory");
  else if (/^Maximum call stack/.test(error?.message)) reportFatal("stack");
  else writeSync(2, `${error}\n`);
});
rules.on("exit", die);
