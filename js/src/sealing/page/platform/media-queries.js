// Media queries, answered for the window and the device that the game is told it has.

/** @import { Page } from "../types.js" */

/** @type {Record<string, (a: number, b: number) => boolean>} */
const COMPARISONS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => a === b,
};

/** @type {Record<string, number>} */
const UNITS = { em: 16, rem: 16, dpi: 1 / 96 };

/** @param {Page} page @returns {Record<string, string | number>} */
function featuresOf({ game, device }) {
  const [width, height] = game.size;
  const pixelRatio = game.pixelRatio ?? 1;
  return {
    width,
    height,
    "aspect-ratio": width / height,
    orientation: width > height ? "landscape" : "portrait",
    resolution: pixelRatio,
    "pixel-ratio": pixelRatio,
    pointer: device === "touch" ? "coarse" : "fine",
    hover: device === "touch" ? "none" : "hover",
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "display-mode": "browser",
  };
}

/**
 * @param {string} condition What stands in one pair of brackets, such as `min-width: 600px` or `width >= 40em`.
 * @param {Record<string, string | number>} features
 */
function holds(condition, features) {
  const text = condition.replace(/\s|-webkit-|device-|any-/g, "");
  /** @param {string} term */
  const numberOf = (term) => {
    if (Object.hasOwn(features, term)) return Number(features[term]);
    const [dividend, divisor = "1"] = term.split("/");
    return (
      (Number.parseFloat(dividend) * (UNITS[dividend.replace(/[\d.]/g, "")] ?? 1)) / Number(divisor)
    );
  };
  const terms = text
    .replace(/^min-(.*):/, "$1>=")
    .replace(/^max-(.*):/, "$1<=")
    .split(/([<>]=?|=)/);
  if (terms.length > 1) {
    return terms.every(
      (term, at) =>
        at % 2 === 0 || COMPARISONS[term](numberOf(terms[at - 1]), numberOf(terms[at + 1])),
    );
  }
  const [name, wanted] = text.split(":");
  if (wanted === undefined) return !/^(none|no-preference|undefined)$/.test(`${features[name]}`);
  return features[name] === wanted || features[name] === numberOf(wanted);
}

/**
 * @param {string} list Queries with commas between them.
 * @param {Page} page
 */
export function matchesMedia(list, page) {
  const features = featuresOf(page);
  return `${list}`
    .toLowerCase()
    .split(",")
    .some((query) => {
      const conditions = [...query.matchAll(/\(([^()]*)\)/g)].map(([, text]) =>
        holds(text, features),
      );
      const fits = /\bor\b/.test(query) ? conditions.includes(true) : !conditions.includes(false);
      return (fits && !/\b(print|speech)\b/.test(query)) !== /^\s*not\b/.test(query);
    });
}
