// Holds the rules to their budget of memory. Only what they can still reach counts, and it is
// counted at points that the run alone decides, so the same run gets the same answer.

const v8 = process.getBuiltinModule("node:v8");

/** @type {{memoryBytes: number}} */
export const { memoryBytes } = process.getBuiltinModule("node:worker_threads").workerData;

/** V8 frees buffers, old contexts and the classes of old games only after further collections. */
const MOST_COLLECTIONS = 4;

/** What is kept only to save time, by game. It is given up before a count. @type {Map<unknown, any>} */
export const spares = new Map();

// The flag is set for this one context, so that no game finds `gc` among its globals.
v8.setFlagsFromString("--expose-gc");
const collectGarbage = process.getBuiltinModule("node:vm").runInNewContext("gc");
v8.setFlagsFromString("--no-expose-gc");

function usedBytes() {
  const { used_heap_size: heap, external_memory: buffers } = v8.getHeapStatistics();
  return heap + buffers;
}

/** What the worker and the games' code take, with no game loaded and no garbage. */
let emptyBytes = 0;

export function noteEmptyHeap() {
  const collections = emptyBytes === 0 ? 1 : MOST_COLLECTIONS;
  spares.clear();
  for (let done = 0; done < collections; done++) collectGarbage();
  emptyBytes = usedBytes();
}

const seemsOverBudget = () => usedBytes() - emptyBytes > memoryBytes;

export function collectIfOverBudget() {
  for (let done = 0; done < MOST_COLLECTIONS && seemsOverBudget(); done++) {
    spares.clear();
    collectGarbage();
  }
}

export function isOverBudget() {
  if (!seemsOverBudget()) return false;
  collectIfOverBudget();
  return seemsOverBudget();
}
