// Holds the rules to their budget of memory between calls. Within one, the watchdog does, more loosely.

const v8 = process.getBuiltinModule("node:v8");

/** @type {{memoryBytes: number, restingBytes: number}} */
export const { memoryBytes, restingBytes } =
  process.getBuiltinModule("node:worker_threads").workerData;

/** @type {(() => void) | undefined} */
let collect;

function collectGarbage() {
  if (!collect) {
    // For this one context, so that no game finds it among its globals.
    v8.setFlagsFromString("--expose-gc");
    collect = process.getBuiltinModule("node:vm").runInNewContext("gc");
    v8.setFlagsFromString("--no-expose-gc");
  }
  // Buffers are counted as free only after the next collection has begun.
  collect?.();
  collect?.();
}

function usedBytes() {
  const { used_heap_size: heap, external_memory: buffers } = v8.getHeapStatistics();
  return heap + buffers;
}

let usedBefore = 0;

export function startCounting() {
  usedBefore = usedBytes();
}

export function isOverBudget() {
  if (usedBytes() - usedBefore <= memoryBytes) return false;
  collectGarbage();
  return usedBytes() - usedBefore > memoryBytes;
}

/** Whether earlier games have left so much behind that the next could be blamed for it. */
export const isBloated = () => process.memoryUsage.rss() > restingBytes;
