// What each bet returns for a credit, in the long run. The elements have no server to ask, so these
// are copies of what `sameluck odds` computes, and a test holds the two together.

export const CRAPS_RETURNS = { pass: "488/495", "dont-pass": "217/220" };

export const SLOTS_RETURN = "3767/4000";

/**
 * By the option `hands`, under best play. They are rounded: the fractions have dozens of digits.
 * @type {Record<string, number>}
 */
export const BLACKJACK_RETURNS = { 2: 0.99429612, 3: 0.99479234, 4: 0.99488266 };

/** @type {Record<string, number>} */
const ROULETTE_PAYS = {
  straight: 35,
  split: 17,
  street: 11,
  corner: 8,
  "top-line": 8,
  "six-line": 5,
  dozen: 2,
  column: 2,
};

/** @type {(wheel: string, bet: string) => {pays: number, returns: string}} */
export function rouletteOdds(wheel, bet) {
  if (wheel === "american" && bet === "top-line") return { pays: 6, returns: "35/38" };
  return { pays: ROULETTE_PAYS[bet] ?? 1, returns: wheel === "american" ? "18/19" : "36/37" };
}

/**
 * A return as people read it, such as `36/37 ≈ 97.297%`.
 * @type {(value: string | number, language: string) => string}
 */
export function formatReturn(value, language) {
  /** @type {(share: number, maximumFractionDigits: number) => string} */
  const percent = (share, maximumFractionDigits) =>
    share.toLocaleString(language, { style: "percent", maximumFractionDigits });
  if (typeof value === "number") return `≈\u00a0${percent(value, 6)}`;
  const [paid, staked] = value.split("/").map(Number);
  const sign = (paid * 100_000) % staked ? "≈" : "=";
  return `${value}\u00a0${sign}\u00a0${percent(paid / staked, 3)}`;
}
