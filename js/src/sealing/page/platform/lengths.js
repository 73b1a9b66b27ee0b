// CSS lengths, with `calc`, `min`, `max` and `clamp`.

/** @type {Record<string, (...values: number[]) => number>} */
const FUNCTIONS = {
  "(": (value) => value,
  "calc(": (value) => value,
  "min(": Math.min,
  "max(": Math.max,
  "clamp(": (low, value, high) => Math.max(low, Math.min(value, high)),
};

/**
 * @param {string} text
 * @param {number} whole What a percentage is of. NaN if that is not known.
 * @param {readonly number[]} size The window's.
 * @returns {number} Pixels, or NaN for `auto` and whatever else is no length.
 */
export function pixelsOf(text, whole, [width, height]) {
  /** @type {Record<string, number>} */
  const units = {
    "": 1,
    px: 1,
    em: 16,
    rem: 16,
    pt: 4 / 3,
    "%": whole / 100,
    vw: width / 100,
    vh: height / 100,
    vmin: Math.min(width, height) / 100,
    vmax: Math.max(width, height) / 100,
  };
  const tokens = [...(text.match(/[a-z]*\(|[+-]?[\d.]+[a-z%]*|[a-z-]+|\S/g) ?? [])];

  /** @returns {number} */
  function factor() {
    const token = tokens.shift() ?? "";
    if (!Object.hasOwn(FUNCTIONS, token)) {
      return Number.parseFloat(token) * units[token.replace(/^[+-]?[\d.]+([dsl](?=v))?/, "")];
    }
    const values = [sum()];
    while (tokens.shift() === ",") values.push(sum());
    return FUNCTIONS[token](...values);
  }
  function product() {
    let value = factor();
    while (tokens[0] === "*" || tokens[0] === "/") {
      value = tokens.shift() === "*" ? value * factor() : value / factor();
    }
    return value;
  }
  function sum() {
    let value = product();
    while (tokens[0] === "+" || tokens[0] === "-") {
      value = tokens.shift() === "+" ? value + product() : value - product();
    }
    return value;
  }
  return sum();
}
