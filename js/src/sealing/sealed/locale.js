// The methods that depend on the player's language. Here they give American English on every machine.

/** @import { StandIn } from "./built-ins.js" */

/**
 * Answers a call whose language or options have no portable form here.
 * @typedef {(method: string, askEngine: () => any) => any} Unportable
 */

/** Spaces and signs, in the order that Unicode's default collation gives them. Digits and letters follow. */
const SIGNS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
/** Combining accents, in that order too. */
const ACCENTS =
  "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304";
/**
 * Letters that collate as others with an accent, although Unicode does not decompose them. As an object's
 * keys, a minifier would make them names, which are syntax errors in a page that does not declare UTF-8.
 */
const SPELLINGS = new Map([
  ["ß", "s\u036fs"],
  ["æ", "a\u036fe"],
  ["œ", "o\u036fe"],
  ["ø", "o\u0338"],
  ["ł", "l\u0335"],
  ["đ", "d\u0335"],
]);

/** @param {unknown} locale */
export const isEnglish = (locale) => locale === undefined || /^(en(-US)?)?$/i.test(`${locale}`);

/** @type {(options: object | undefined, known: string[]) => boolean} */
const hasOnly = (options, known) => Object.keys(options ?? {}).every((key) => known.includes(key));

/**
 * The weights by which a text is ordered: first its letters, then their accents, then their case.
 * @param {string} text
 * @param {boolean} numeric Whether digits in a row count as one number.
 */
function weightsOf(text, numeric) {
  /** @type {number[]} */
  const letters = [];
  /** @type {number[]} */
  const accents = [];
  /** @type {number[]} */
  const cases = [];
  for (const [piece] of text.normalize("NFD").matchAll(numeric ? /\d+|./gsu : /./gsu)) {
    if (numeric && /\d/.test(piece)) {
      letters.push(SIGNS.length, Number(piece));
      continue;
    }
    const lower = piece.toLowerCase();
    for (const character of SPELLINGS.get(lower) ?? lower) {
      const code = Number(character.codePointAt(0));
      if (code >= 0x300 && code <= 0x36f) {
        accents.push(ACCENTS.indexOf(character) + 1 || code);
        continue;
      }
      letters.push(SIGNS.includes(character) ? SIGNS.indexOf(character) : code);
      accents.push(0);
      cases.push(lower === piece ? 0 : 1);
    }
  }
  return { letters, accents, cases };
}

/** @type {(ours: number[], theirs: number[]) => number} */
function compareWeights(ours, theirs) {
  const at = ours.findIndex((weight, index) => weight !== theirs[index]);
  if (at < 0 || at >= theirs.length) return Math.sign(ours.length - theirs.length);
  return Math.sign(ours[at] - theirs[at]);
}

/** @type {(first: string, second: string, options?: Intl.CollatorOptions) => number} */
function collate(first, second, { numeric = false, sensitivity = "variant" } = {}) {
  const ours = weightsOf(first, numeric);
  const theirs = weightsOf(second, numeric);
  const heedsAccents = sensitivity === "accent" || sensitivity === "variant";
  const heedsCase = sensitivity === "case" || sensitivity === "variant";
  return (
    compareWeights(ours.letters, theirs.letters) ||
    (heedsAccents ? compareWeights(ours.accents, theirs.accents) : 0) ||
    (heedsCase ? compareWeights(ours.cases, theirs.cases) : 0)
  );
}

const NUMBER_OPTIONS = [
  "minimumFractionDigits",
  "maximumFractionDigits",
  "minimumIntegerDigits",
  "useGrouping",
];

/** @type {(value: number | bigint, options?: Intl.NumberFormatOptions) => string} */
function formatNumber(value, options = {}) {
  const { minimumFractionDigits: fewest = 0, minimumIntegerDigits = 1, useGrouping } = options;
  const most = options.maximumFractionDigits ?? Math.max(fewest, 3);
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  if (typeof value === "number" && !Number.isFinite(value)) {
    return Number.isNaN(value) ? "NaN" : `${sign}∞`;
  }
  // Rounding goes by the shortest decimal digits of the number, so 1.005 rounds up.
  const [mantissa, exponent = "0"] = `${value}`.replace("-", "").split("e");
  const [whole, decimals = ""] = mantissa.split(".");
  const shift = Number(exponent) - decimals.length + most;
  const scaled = BigInt(whole + decimals + "0".repeat(Math.max(0, shift)));
  const unit = BigInt(`1${"0".repeat(Math.max(0, -shift))}`);
  const digits = `${(scaled + unit / 2n) / unit}`.padStart(most + minimumIntegerDigits, "0");
  const integer = digits.slice(0, digits.length - most);
  const fraction = digits.slice(integer.length).replace(/0+$/, "").padEnd(fewest, "0");
  const grouped = useGrouping === false ? integer : integer.replace(/\B(?=(\d{3})+$)/g, ",");
  return `${sign}${grouped}${fraction && `.${fraction}`}`;
}

/**
 * @param {Unportable} unportable
 * @returns {StandIn[]}
 */
export function localeStandIns(unportable) {
  /**
   * @param {any} owner
   * @param {string} name
   * @param {number} localeAt The place of the locale among the arguments. The options follow it.
   * @param {string[]} knownOptions
   * @param {(self: any, values: any[]) => unknown} portable
   */
  function standIn(owner, name, localeAt, knownOptions, portable) {
    const engineMethod = owner[name];
    /** @this {any} @param {any[]} values */
    function method(...values) {
      const locale = values[localeAt];
      if (isEnglish(locale) && hasOnly(values[localeAt + 1], knownOptions)) {
        return portable(this.valueOf(), values);
      }
      values[localeAt] = locale ?? "en-US";
      return unportable(name, () => engineMethod.apply(this, values));
    }
    return { owner, methods: { [name]: method } };
  }
  return [
    standIn(String.prototype, "localeCompare", 1, ["numeric", "sensitivity"], (text, values) =>
      collate(`${text}`, `${values[0]}`, values[2]),
    ),
    standIn(String.prototype, "toLocaleLowerCase", 0, [], (text) => `${text}`.toLowerCase()),
    standIn(String.prototype, "toLocaleUpperCase", 0, [], (text) => `${text}`.toUpperCase()),
    ...[Number, BigInt].map(({ prototype }) =>
      standIn(prototype, "toLocaleString", 0, NUMBER_OPTIONS, (number, values) =>
        formatNumber(number, values[1]),
      ),
    ),
  ];
}
