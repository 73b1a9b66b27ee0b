// Copies of a module's memory, for undo and rollback. Between two calls, that is all of its state.

const PAGE_BYTES = 65_536;
const HEAP_ALIGNMENT = 16;
const CHUNK_WORDS = 4096;

/**
 * The chunks begin at the word `first`. Most never change, so copies share those that they have in common.
 * @typedef {{bytes: number, first: number, chunks: Int32Array[]}} MemoryCopy
 */

/**
 * A copy that holds nothing yet, and knows how much later ones can leave out. Rust puts a stack of
 * 1 MiB before the data, and nothing lives there between calls.
 * @param {any} exports Those of an instance that has not been called.
 * @returns {MemoryCopy}
 */
export function emptyCopy({ memory, __data_end, __heap_base }) {
  // Otherwise the stack lies between these two, or the module does not say.
  const isStackFirst = __heap_base?.value - __data_end?.value < HEAP_ALIGNMENT;
  const dataStart = isStackFirst
    ? new Int32Array(memory.buffer).findIndex((word) => word !== 0)
    : 0;
  const first = Math.floor(Math.max(0, dataStart) / CHUNK_WORDS) * CHUNK_WORDS;
  return { bytes: 0, first, chunks: [] };
}

/**
 * @param {WebAssembly.Memory} memory
 * @param {MemoryCopy} earlier The copy that is likely to be most like this one.
 * @returns {MemoryCopy}
 */
export function copyMemory(memory, earlier) {
  const { first } = earlier;
  const words = new Int32Array(memory.buffer);
  /** @type {Int32Array[]} */
  const chunks = [];
  for (let start = first; start < words.length; start += CHUNK_WORDS) {
    const known = earlier.chunks[chunks.length];
    const isUnchanged = known && holdsAt(words, start, known);
    chunks.push(isUnchanged ? known : words.slice(start, start + CHUNK_WORDS));
  }
  return { bytes: words.byteLength, first, chunks };
}

/**
 * @param {WebAssembly.Memory} memory It must be no larger than the copy.
 * @param {MemoryCopy} copy
 */
export function pasteMemory(memory, { bytes, first, chunks }) {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(missing / PAGE_BYTES);
  const words = new Int32Array(memory.buffer);
  for (const [index, chunk] of chunks.entries()) words.set(chunk, first + index * CHUNK_WORDS);
}

/** @type {(words: Int32Array, start: number, chunk: Int32Array) => boolean} */
function holdsAt(words, start, chunk) {
  for (let index = 0; index < CHUNK_WORDS; index++) {
    if (words[start + index] !== chunk[index]) return false;
  }
  return true;
}
