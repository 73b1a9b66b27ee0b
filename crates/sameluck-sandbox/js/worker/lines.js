// The lines that the rules' thread reads and writes. It blocks on each, having nothing else to do.

/** @import { Cause, Outcome, Request } from "./main.js" */

const { readSync, writeSync } = process.getBuiltinModule("node:fs");
const { performance } = process.getBuiltinModule("node:perf_hooks");
const { workerData } = process.getBuiltinModule("node:worker_threads");
const { cpuBefore, PLACES, restingBytes } = workerData;

/** What the watchdog reads while the rules run. @type {Int32Array} */
export const shared = workerData.shared;
/** @type {{steps: number, overflowed: number}} */
export const { steps: STEPS, overflowed: OVERFLOWED } = PLACES;

/** A request that takes less CPU time than this cannot have grown the process by much. */
const QUICK_MICROSECONDS = 1000;

const chunk = Buffer.allocUnsafeSlow(1 << 16);
let isFailing = false;
let answeredAt = -Infinity;
/** The CPU time of all requests so far, in microseconds. */
export let cpuInRequests = 0;

function cpuTime() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/**
 * The next request, or undefined at the end. One comes only after the last was answered.
 * @returns {Request | undefined}
 */
export function readRequest() {
  const earlier = [];
  for (let length = readSync(0, chunk); length > 0; length = readSync(0, chunk)) {
    if (chunk[length - 1] !== 10) {
      earlier.push(Buffer.from(chunk.subarray(0, length)));
      continue;
    }
    const text = earlier.length
      ? Buffer.concat([...earlier, chunk.subarray(0, length)]).toString()
      : chunk.toString("utf8", 0, length);
    isFailing = false;
    shared[STEPS] = 0;
    shared[OVERFLOWED] = 0;
    // Asking costs more than a small call, and little can have been used since a recent answer.
    if (performance.now() - answeredAt > QUICK_MICROSECONDS / 1000) cpuBefore[0] = cpuTime();
    Atomics.store(shared, PLACES.inRequest, 1);
    return JSON.parse(text);
  }
  return undefined;
}

/** @param {object} line */
export function write(line) {
  const bytes = Buffer.from(`${JSON.stringify(line)}\n`);
  while (Atomics.compareExchange(shared, PLACES.writer, 0, 1) !== 0) {
    Atomics.wait(shared, PLACES.writer, 1, 1);
  }
  try {
    if ("done" in line) Atomics.store(shared, PLACES.inRequest, 0);
    for (let at = 0; at < bytes.length; ) at += writeSync(1, bytes, at);
  } finally {
    shared[PLACES.writer] = 0;
  }
}

/** Answers the request. @param {(Outcome | null)[]} outcomes */
export function writeDone(outcomes) {
  const cpu = cpuTime() - cpuBefore[0];
  cpuInRequests += cpu;
  const isBloated = cpu > QUICK_MICROSECONDS && process.memoryUsage.rss() > restingBytes;
  write({ done: { outcomes, progress: { steps: shared[STEPS], cpu }, isBloated } });
  cpuBefore[0] += cpu;
  answeredAt = performance.now();
}

/**
 * Fails the request, whatever the rules go on to do. Only the first cause counts.
 * @type {(cause: Cause, steps?: number) => void}
 */
export function fail(cause, steps = shared[STEPS]) {
  if (!isFailing) write({ fatal: { cause: shared[OVERFLOWED] ? "stack" : cause, steps } });
  isFailing = true;
}

/** Whether the request is bound to fail. */
export const hasFailed = () => isFailing || shared[OVERFLOWED] !== 0;
