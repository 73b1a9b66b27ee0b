// The table of results.

/**
 * @typedef {object} Row
 * @property {string} work
 * @property {string} ours
 * @property {string} beside The peer's figure, or what else ours is held against.
 * @property {number} ratio
 * @property {number} [atLeast]
 * @property {number} [atMost]
 */

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @type {(number: number, unit: string) => string} */
export const figure = (number, unit) => `${THREE_DIGITS.format(number)} ${unit}`;

export const HEADING = "| Work | sameluck | Beside | Ratio | Target |\n|---|---|---|---|---|";

/** @param {Row} row */
export const isMet = ({ ratio, atLeast = 0, atMost = Infinity }) =>
  ratio >= atLeast && ratio <= atMost;

/** A line of a Markdown table. @param {Row} row */
export function lineOf(row) {
  const { work, ours, beside, ratio, atLeast, atMost } = row;
  const target = atLeast ? `≥ ${atLeast}` : atMost ? `≤ ${atMost}` : "";
  const verdict = isMet(row) ? target : `${target}, **missed**`;
  return `| ${[work, ours, beside, THREE_DIGITS.format(ratio), verdict].join(" | ")} |`;
}
