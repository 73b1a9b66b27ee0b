// Playing cards, named as the rules name them: "10H", "QS".

import { svg } from "../../../elements/dom.js";

/** Each fits a square from −10 to 10. @type {Record<string, string>} */
const SUIT_PATHS = {
  C: "M0-10a4.6 4.6 0 0 1 3.5 7.6A4.6 4.6 0 1 1 1 3.5Q1.3 8 4 10h-8Q-1.3 8-1 3.5A4.6 4.6 0 1 1-3.5-2.4 4.6 4.6 0 0 1 0-10z",
  D: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z",
  H: "M0 10C-3 5-9.5 1-9.5-4-9.5-10-2-11 0-5 2-11 9.5-10 9.5-4 9.5 1 3 5 0 10z",
  S: "M0-10C3-5 9-2 9 2.5 9 7 3 8 1 4Q1.3 8 4 10h-8Q-1.3 8-1 4C-3 8-9 7-9 2.5-9-2-3-5 0-10z",
};

/**
 * The heights of the pips in each outer column, and in the middle one.
 * @type {Record<string, number[][]>}
 */
const PIPS = {
  2: [[], [-36, 36]],
  3: [[], [-36, 0, 36]],
  4: [[-36, 36], []],
  5: [[-36, 36], [0]],
  6: [[-36, 0, 36], []],
  7: [[-36, 0, 36], [-18]],
  8: [
    [-36, 0, 36],
    [-18, 18],
  ],
  9: [[-36, -12, 12, 36], [0]],
  10: [
    [-36, -12, 12, 36],
    [-24, 24],
  ],
};

/**
 * What tells the court cards apart: what lies behind the face, and what lies over it.
 * @type {Record<string, string[]>}
 */
const COURT = {
  J: [
    '<path d="M-11-32h22v13h-22z" fill="#8a5a2b"/>',
    '<path d="M4-36q4-10 13-9-2 8-13 9" fill="#e9b332"/><path d="M-13-30q-1-10 13-10t13 10z"/>',
  ],
  Q: [
    '<path d="M-10-33h20q5 14 4 22h-28q-1-8 4-22" fill="#c9772b"/>',
    '<path d="m-10-31-2-9 7 3 5-7 5 7 7-3-2 9z" fill="#e9b332"/><path d="M-2.5-20h5q-2.5 3-5 0" fill="#c4212f"/>',
  ],
  K: [
    '<path d="M-11-32h22v14h-22z" fill="#9aa3ad"/>',
    '<path d="M-9-23q9 4 18 0-1 11-9 15-8-4-9-15" fill="#c5ccd3"/><path d="m-11-31-2-13 7 6 6-8 6 8 7-6-2 13z" fill="#e9b332"/>',
  ],
};

/** @type {Record<string, {names: Record<string, string>, letters: Record<string, string>}>} */
const WORDS = {
  en: {
    names: {
      A: "ace",
      J: "jack",
      Q: "queen",
      K: "king",
      C: "clubs",
      D: "diamonds",
      H: "hearts",
      S: "spades",
    },
    letters: {},
  },
  de: {
    names: {
      A: "Ass",
      J: "Bube",
      Q: "Dame",
      K: "König",
      C: "Kreuz",
      D: "Karo",
      H: "Herz",
      S: "Pik",
    },
    letters: { J: "B", Q: "D" },
  },
};

export const SUITS = Object.keys(SUIT_PATHS);

/** @param {string} suit */
const ink = (suit) => ("DH".includes(suit) ? "#c4212f" : "#1b2230");

/** @type {(suit: string, x: number, y: number, size: number) => string} */
const pip = (suit, x, y, size) =>
  `<path d="${SUIT_PATHS[suit]}" transform="translate(${x} ${y}) scale(${size} ${y > 0 ? -size : size})"/>`;

/** @param {string} markup */
const bothWays = (markup) => `${markup}<g transform="rotate(180)">${markup}</g>`;

/** @type {(rank: string, suit: string) => string} */
function middle(rank, suit) {
  if (rank === "A") return pip(suit, 0, 0, 2.4);
  if (rank in PIPS) {
    const [outer, inner] = PIPS[rank];
    const column = (/** @type {number} */ x) =>
      (x ? outer : inner).map((y) => pip(suit, x, y, 0.85));
    return [-15, 0, 15].flatMap(column).join("");
  }
  const [behind, over] = COURT[rank];
  const figure = `${behind}<path d="M-22 0q1-14 14-15h16q13 1 14 15z"/>
    <path d="m-11-14 11 13 11-13" fill="none" stroke="#e9b332" stroke-width="3"/>
    <ellipse cy="-25" rx="8.5" ry="10" fill="#f7d5b0"/>
    <path d="M-3.5-26h0m7 0h0" stroke="#1b2230" stroke-width="2.2" stroke-linecap="round"/>${over}`;
  return `<rect x="-23" y="-50" width="46" height="100" rx="4" fill="#fbf0d2" stroke="#d9b25f"/>${bothWays(figure)}`;
}

const BACK = `<rect x="-44" y="-64" width="88" height="128" rx="5" fill="#9c2233"/>
  <g fill="none" stroke="#f3d9a0"><rect x="-38" y="-58" width="76" height="116" rx="3"/>
  ${[1, 0.75, 0.5].map((size) => `<path d="M0-52 33 0 0 52-33 0z" transform="scale(${size})"/>`).join("")}</g>
  <path d="M0-13 8 0 0 13-8 0z" fill="#f3d9a0"/>`;

/**
 * A card's face, or without a card its back.
 * @type {(card: string | undefined, language: string) => SVGSVGElement}
 */
export function cardPicture(card, language) {
  if (!card) return svg("-50 -70 100 140", BACK);
  const rank = card.slice(0, -1);
  const suit = card.slice(-1);
  const narrow = rank === "10" ? 'textLength="23" lengthAdjust="spacingAndGlyphs"' : "";
  const letter = WORDS[language].letters[rank] ?? rank;
  const corner = `<text x="-36" y="-54" font-size="23" ${narrow}>${letter}</text>${pip(suit, -36, -32, 0.85)}`;
  return svg(
    "-50 -70 100 140",
    `<g fill="${ink(suit)}">${middle(rank, suit)}${bothWays(corner)}</g>`,
  );
}

/** @param {string} suit */
export const suitPicture = (suit) =>
  svg("-11 -11 22 22", `<path d="${SUIT_PATHS[suit]}" fill="${ink(suit)}"/>`);

/** @type {(suit: string, language: string) => string} */
export const suitName = (suit, language) => WORDS[language].names[suit];

/** @type {(card: string, language: string) => string} */
export function cardName(card, language) {
  const [rank, suit] = [card.slice(0, -1), card.slice(-1)].map(
    (part) => WORDS[language].names[part] ?? part,
  );
  return language === "de" ? `${suit} ${rank}` : `${rank} of ${suit}`;
}
