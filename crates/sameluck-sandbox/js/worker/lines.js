// The lines that the rules' thread reads and writes. It waits for each, since it has nothing else to do.

const { readSync, writeSync } = process.getBuiltinModule("node:fs");

/** @type {{shared: Int32Array}} */
export const { shared } = process.getBuiltinModule("node:worker_threads").workerData;
// Its places, as in `watchdog.js`.
const WRITER = 0;
export const [STEPS, OVERFLOWED] = [1, 2];
const IN_CALL = 3;

const chunk = Buffer.allocUnsafeSlow(1 << 16);

/** The next request, or undefined at the end. One comes only after the last was answered. */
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
    shared[STEPS] = shared[OVERFLOWED] = 0;
    Atomics.store(shared, IN_CALL, 1);
    return JSON.parse(text);
  }
  return undefined;
}

/** @param {object} line */
export function write(line) {
  const bytes = Buffer.from(`${JSON.stringify(line)}\n`);
  while (Atomics.compareExchange(shared, WRITER, 0, 1) !== 0) Atomics.wait(shared, WRITER, 1, 1);
  try {
    if ("done" in line) Atomics.store(shared, IN_CALL, 0);
    for (let at = 0; at < bytes.length; ) at += writeSync(1, bytes, at);
  } finally {
    shared[WRITER] = 0;
  }
}
