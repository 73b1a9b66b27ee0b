// Copies of a module's memory, for undo and rollback. Between two calls, that is all of its state.

const PAGE_BYTES = 65_536;
const CHUNK_WORDS = 4096;

/**
 * Most of a memory never changes, so copies share the chunks that they have in common.
 * @typedef {{bytes: number, chunks: Int32Array[]}} MemoryCopy
 */

/**
 * @param {WebAssembly.Memory} memory
 * @param {MemoryCopy} [earlier] The copy that is likely to be most like this one.
 * @returns {MemoryCopy}
 */
export function copyMemory(memory, earlier) {
  const words = new Int32Array(memory.buffer);
  /** @type {Int32Array[]} */
  const chunks = [];
  for (let start = 0; start < words.length; start += CHUNK_WORDS) {
    const known = earlier?.chunks[chunks.length];
    const isUnchanged = known && holdsAt(words, start, known);
    chunks.push(isUnchanged ? known : words.slice(start, start + CHUNK_WORDS));
  }
  return { bytes: words.byteLength, chunks };
}

/**
 * @param {WebAssembly.Memory} memory It must be no larger than the copy.
 * @param {MemoryCopy} copy
 */
export function pasteMemory(memory, { bytes, chunks }) {
  const missing = bytes - memory.buffer.byteLength;
  if (missing > 0) memory.grow(missing / PAGE_BYTES);
  const words = new Int32Array(memory.buffer);
  for (const [index, chunk] of chunks.entries()) words.set(chunk, index * CHUNK_WORDS);
}

/** @type {(words: Int32Array, start: number, chunk: Int32Array) => boolean} */
function holdsAt(words, start, chunk) {
  for (let index = 0; index < CHUNK_WORDS; index++) {
    if (words[start + index] !== chunk[index]) return false;
  }
  return true;
}
