import { fnv1a } from "./hash.js";
import { refuse } from "./refuse.js";

/**
 * A seed is text. A whole number stands for its digits.
 * @param {unknown} seed
 */
export const seedText = (seed) =>
  typeof seed === "string" || Number.isSafeInteger(seed)
    ? `${seed}`
    : refuse("a seed needs text or a whole number", seed);

let hasWarned = false;

/**
 * The word that seeds mulberry32 or arduino. Text that is a plain decimal number from 0 to
 * 4294967295 is that number, and other text is its FNV-1a. A number `n` is `n >>> 0`, so -5 is
 * not the text "-5", which is what a session makes of it.
 * @param {string | number} seed
 */
export function seedWord(seed) {
  const isNumber = Number.isFinite(seed);
  if (isNumber && +seed % 1 && !hasWarned) {
    hasWarned = true;
    globalThis.console?.warn(
      `sameluck: the seed ${seed} loses its fraction and is ${+seed >>> 0}; pass text or a whole number`,
    );
  }
  return isNumber || `${+seed >>> 0}` === seedText(seed) ? +seed >>> 0 : fnv1a(`${seed}`);
}

/**
 * The number that a seed of digits stands for in Python and Java.
 * @param {string} text
 */
export const seedInteger = (text) => (/^-?\d+$/.test(text) ? BigInt(text) : undefined);

/**
 * The word of games that seed with `n >>> 0` or `n | 0`.
 * @param {number} n
 */
export const wrappedSeed = (n) => n >>> 0;

/**
 * The word of games that seed with `Math.floor(Math.abs(n))`.
 * @param {number} n
 */
export const absoluteSeed = (n) => Math.abs(n) >>> 0;

/**
 * The stream `name` of `seed`, such as `stream(sfc32, "2026-10-23", "loot")`. It depends on the
 * seed's text and the name alone.
 * @template {{fork: () => unknown}} G
 * @param {((seed: string) => G) & {stream?: (seed: string | number, name: string) => G}} generator
 * @param {string | number} seed
 * @param {string} name
 * @returns {G}
 */
export function stream(generator, seed, name) {
  if (typeof name !== "string") refuse("a stream's name must be text", name);
  // A generator whose seeding gives many texts the same state has its own way to make streams.
  if (generator.stream) return generator.stream(seed, name);
  return /** @type {G} */ (generator(`${seedText(seed)}\0${name}`).fork());
}

/**
 * The seed of game `n`, from 0, in the series that starts at `seed`: `|seed + n| mod 2³²` for a
 * whole number, and otherwise `seed`, `seed/1`, `seed/2` and so on.
 * @param {string | number} seed
 * @param {number} n
 * @returns {string}
 */
export function seriesSeed(seed, n) {
  const text = seedText(seed);
  if (!Number.isSafeInteger(n) || n < 0) refuse("a series counts its games from 0", n);
  if (!/^(0|-?[1-9]\d*)$/.test(text)) return n === 0 ? text : `${text}/${n}`;
  const sum = BigInt(text) + BigInt(n);
  return `${BigInt.asUintN(32, sum < 0n ? -sum : sum)}`;
}

/**
 * A seed that nobody can guess: 16 bytes from `crypto.getRandomValues`, as 32 hex digits.
 * @returns {string}
 */
export function freshSeed() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A day's seed: its date, such as `2026-10-23`.
 * @param {string} timeZone An IANA name, such as `Europe/Berlin`.
 * @param {Date | number} at The moment, as a date or in milliseconds since 1970.
 * @returns {string}
 */
export function daySeed(timeZone = "UTC", at = Date.now()) {
  if (typeof timeZone !== "string") refuse("daySeed needs a time zone's name first", timeZone);
  const moment = new Date(typeof at === "number" || at instanceof Date ? at : Number.NaN);
  const year = moment.getUTCFullYear();
  if (!(year > 1 && year < 9999)) refuse("daySeed needs a moment in the years 2 to 9998", at);
  // UTC needs no `Intl`, which small engines lack.
  if (timeZone === "UTC") return moment.toISOString().slice(0, 10);
  const parts = new Intl.DateTimeFormat("en-US", {
    timeZone,
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
  }).formatToParts(moment);
  const date = Object.fromEntries(parts.map((part) => [part.type, part.value]));
  return `${date.year.padStart(4, "0")}-${date.month}-${date.day}`;
}
