// Stands in for the packages that `sameluck/chacha20` imports, which may not be installed.

const crypto = () => process.getBuiltinModule("node:crypto");

/** @type {(key: Uint8Array, nonce: Uint8Array, data: Uint8Array, output: Uint8Array, block: number) => void} */
export function chacha20(key, nonce, data, output, block) {
  const start = Buffer.concat([Buffer.alloc(4), nonce]);
  start.writeUInt32LE(block);
  output.set(crypto().createCipheriv("chacha20", key, start).update(data));
}

/** @param {Uint8Array} bytes */
export const sha256 = (bytes) => crypto().createHash("sha256").update(bytes).digest();

/** @param {string} text */
export const utf8ToBytes = (text) => Buffer.from(text);
