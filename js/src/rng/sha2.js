// SHA-512 and SHA-256, with which Python and chacha20 seed from text. They are here, and not a
// package's, so that rules can use them in the sandbox and a page needs no import map. They only hash
// seeds, so they are short, not fast.

import { wellFormed } from "../game/json.js";

const MASK = 0xffffffffffffffffn;

/**
 * The first 64 bits of the fraction of a prime's square or cube root, by Newton's method.
 * @param {number} prime
 * @param {2 | 3} degree
 */
function rootBits(prime, degree) {
  const scaled = BigInt(prime) << BigInt(64 * degree);
  for (let root = 8n << 64n; ; ) {
    const nearer =
      degree === 2 ? (root + scaled / root) / 2n : (2n * root + scaled / (root * root)) / 3n;
    if (nearer >= root) return root & MASK;
    root = nearer;
  }
}

/** @type {{start: bigint[], rounds: bigint[]} | undefined} */
let constants;

function findConstants() {
  /** @type {number[]} */
  const primes = [];
  for (let n = 2; primes.length < 80; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  return {
    start: primes.slice(0, 8).map((prime) => rootBits(prime, 2)),
    rounds: primes.map((prime) => rootBits(prime, 3)),
  };
}

/**
 * The result has stray bits above the 64th, which the mask after each sum removes.
 * @type {(x: bigint, by: bigint) => bigint}
 */
const rotated64 = (x, by) => (x >> by) | (x << (64n - by));

/**
 * @param {string} hex The message, two digits a byte.
 * @returns {string} Its digest, in the same form.
 */
export function sha512(hex) {
  constants ??= findConstants();
  const size = (4 * hex.length).toString(16).padStart(32, "0");
  const padded = `${hex}80`.padEnd(Math.ceil((hex.length + 34) / 256) * 256 - 32, "0") + size;
  let hash = constants.start;
  for (let block = 0; block < padded.length; block += 256) {
    /** @type {bigint[]} */
    const words = [];
    let [a, b, c, d, e, f, g, h] = hash;
    for (let i = 0; i < 80; i++) {
      if (i < 16) words[i] = BigInt(`0x${padded.slice(block + 16 * i, block + 16 * i + 16)}`);
      else {
        const far = words[i - 15];
        const near = words[i - 2];
        const stirredFar = rotated64(far, 1n) ^ rotated64(far, 8n) ^ (far >> 7n);
        const stirredNear = rotated64(near, 19n) ^ rotated64(near, 61n) ^ (near >> 6n);
        words[i] = (words[i - 16] + stirredFar + words[i - 7] + stirredNear) & MASK;
      }
      const stirredE = rotated64(e, 14n) ^ rotated64(e, 18n) ^ rotated64(e, 41n);
      const stirredA = rotated64(a, 28n) ^ rotated64(a, 34n) ^ rotated64(a, 39n);
      const sum = h + stirredE + (g ^ (e & (f ^ g))) + constants.rounds[i] + words[i];
      const top = sum + stirredA + ((a & b) | (c & (a | b)));
      [a, b, c, d, e, f, g, h] = [top & MASK, a, b, c, (d + sum) & MASK, e, f, g];
    }
    const before = hash;
    hash = [a, b, c, d, e, f, g, h].map((word, i) => (word + before[i]) & MASK);
  }
  return hash.map((word) => word.toString(16).padStart(16, "0")).join("");
}

/**
 * A text's UTF-8, as two hexadecimal digits a byte. Plain rules have no TextEncoder.
 * @param {string} text
 */
export const hexOf = (text) =>
  encodeURIComponent(wellFormed(text)).replace(
    /%(..)|./g,
    (plain, escaped) => escaped ?? plain.charCodeAt(0).toString(16),
  );

/** @type {(x: number, by: number) => number} */
const rotated32 = (x, by) => (x >>> by) | (x << (32 - by));

/** SHA-256's constants are the upper halves of SHA-512's. @type {number[][] | undefined} */
let halves;

/**
 * @param {string} hex The message, two digits a byte.
 * @returns {number[]} Its digest, as eight big-endian words.
 */
export function sha256(hex) {
  halves ??= Object.values(findConstants()).map((all) => all.map((word) => Number(word >> 32n)));
  const size = (4 * hex.length).toString(16).padStart(16, "0");
  const padded = `${hex}80`.padEnd(Math.ceil((hex.length + 18) / 128) * 128 - 16, "0") + size;
  let hash = halves[0];
  const rounds = halves[1];
  for (let block = 0; block < padded.length; block += 128) {
    const words = new Int32Array(64);
    let [a, b, c, d, e, f, g, h] = hash;
    for (let i = 0; i < 64; i++) {
      if (i < 16) words[i] = Number(`0x${padded.slice(block + 8 * i, block + 8 * i + 8)}`);
      else {
        const far = words[i - 15];
        const near = words[i - 2];
        const stirredFar = rotated32(far, 7) ^ rotated32(far, 18) ^ (far >>> 3);
        const stirredNear = rotated32(near, 17) ^ rotated32(near, 19) ^ (near >>> 10);
        words[i] = words[i - 16] + stirredFar + words[i - 7] + stirredNear;
      }
      const stirredE = rotated32(e, 6) ^ rotated32(e, 11) ^ rotated32(e, 25);
      const stirredA = rotated32(a, 2) ^ rotated32(a, 13) ^ rotated32(a, 22);
      const sum = h + stirredE + (g ^ (e & (f ^ g))) + rounds[i] + words[i];
      const top = sum + stirredA + ((a & b) | (c & (a | b)));
      [a, b, c, d, e, f, g, h] = [top | 0, a, b, c, (d + sum) | 0, e, f, g];
    }
    const before = hash;
    hash = [a, b, c, d, e, f, g, h].map((word, i) => (word + before[i]) | 0);
  }
  return hash;
}
