// The betting layout. `u` runs along it and `v` across, both in cells: the zeros lie at u 0 to 1,
// and 3, 6, 9 … at v 0 to 1.

import { svg } from "../../../elements/dom.js";

/**
 * A place for the chip. `bet` and `name` are the rules' option and action.
 * @typedef {object} Spot
 * @property {string} bet
 * @property {string} name
 * @property {number} u
 * @property {number} v
 * @property {number[]} [box] The length and width of its field. A spot on a line has none.
 * @property {string[]} pockets
 */

const RED = [1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36];
const NUMBERS = Array.from({ length: 36 }, (_, index) => index + 1);
const LENGTH = 14;
const WIDTH = 4.6;

export const PAINT = { red: "#c4212f", black: "#171b22", green: "#0d8049" };

/** @param {string} pocket */
export const colorOf = (pocket) => (+pocket ? (RED.includes(+pocket) ? "red" : "black") : "green");

/** @type {Record<string, [bet: string, name: string, u: number, v: number, box?: number[]][]>} */
const ZERO_SPOTS = {
  european: [
    ["straight", "0", 0.5, 1.5, [1, 3]],
    ["split", "0-1", 1, 2.5],
    ["split", "0-2", 1, 1.5],
    ["split", "0-3", 1, 0.5],
    ["street", "0-1-2", 1, 2],
    ["street", "0-2-3", 1, 1],
    ["top-line", "0-1-2-3", 1, 3],
  ],
  american: [
    ["straight", "0", 0.5, 2.25, [1, 1.5]],
    ["straight", "00", 0.5, 0.75, [1, 1.5]],
    ["split", "0-00", 0.5, 1.5],
    ["split", "0-1", 1, 2.5],
    ["split", "0-2", 1, 1.75],
    ["split", "00-2", 1, 1.25],
    ["split", "00-3", 1, 0.5],
    ["street", "0-1-2", 1, 2],
    ["street", "0-00-2", 1, 1.5],
    ["street", "00-2-3", 1, 1],
    ["top-line", "0-00-1-2-3", 1, 3],
  ],
};

/** Bets on a block of so many rows and columns. @type {[string, number, number][]} */
const BLOCKS = [
  ["straight", 1, 1],
  ["split", 1, 2],
  ["split", 2, 1],
  ["street", 1, 3],
  ["corner", 2, 2],
  ["six-line", 2, 3],
];

/** @type {Record<string, (number: number) => boolean>} */
const HALVES = {
  low: (number) => number <= 18,
  even: (number) => number % 2 === 0,
  red: (number) => RED.includes(number),
  black: (number) => !RED.includes(number),
  odd: (number) => number % 2 === 1,
  high: (number) => number > 18,
};

/** @type {(wheel: string) => Spot[]} */
export function spotsOf(wheel) {
  /** @type {Spot[]} */
  const spots = [];
  /** @type {(bet: string, name: string, u: number, v: number, box?: number[], covers?: (number: number) => boolean) => void} */
  const add = (bet, name, u, v, box, covers) => {
    const pockets = covers ? NUMBERS.filter(covers).map(String) : name.split("-");
    spots.push({ bet, name, u, v, box, pockets });
  };
  for (const [index, [bet, covers]] of Object.entries(HALVES).entries()) {
    add(bet, bet, 2 + 2 * index, 4.2, [2, 0.8], covers);
  }
  for (const [third, name] of ["first", "second", "third"].entries()) {
    add("dozen", name, 3 + 4 * third, 3.4, [4, 0.8], (n) => Math.floor((n - 1) / 12) === third);
    add("column", name, 13.5, 2.5 - third, [1, 1], (n) => (n - 1) % 3 === third);
  }
  for (const spot of ZERO_SPOTS[wheel]) add(...spot);
  for (const first of NUMBERS) {
    const row = Math.floor((first - 1) / 3);
    const column = (first - 1) % 3;
    for (const [bet, rows, columns] of BLOCKS) {
      if (row + rows > 12 || column + columns > 3) continue;
      const block = Array.from(
        { length: rows * columns },
        (_, cell) => first + Math.floor(cell / columns) * 3 + (cell % columns),
      );
      const v = columns === 3 ? 3 : 3 - column - columns / 2;
      add(bet, block.join("-"), 1 + row + rows / 2, v, block.length > 1 ? undefined : [1, 1]);
    }
  }
  return spots;
}

/** @type {(spots: Spot[], cost: (spot: Spot) => number) => Spot | undefined} */
const cheapest = (spots, cost) =>
  spots.filter((spot) => cost(spot) < Infinity).sort((a, b) => cost(a) - cost(b))[0];

/** The layout in pixels, lying or turned upright. */
export class Layout {
  #upright;
  #cell;

  /** @type {Spot[]} */
  spots;

  /**
   * @param {string} wheel
   * @param {boolean} upright
   */
  constructor(wheel, upright) {
    this.spots = spotsOf(wheel);
    this.#upright = upright;
    this.#cell = upright ? [56, 64] : [62, 52];
    this.size = this.#pixels(LENGTH, WIDTH);
  }

  /** @param {Spot} spot */
  centre({ u, v }) {
    return this.#pixels(u, this.#upright ? WIDTH - v : v);
  }

  /**
   * The spot that a click at this point means.
   * @type {(x: number, y: number) => Spot | undefined}
   */
  at(x, y) {
    return cheapest(this.spots, (spot) => {
      const [centreX, centreY] = this.centre(spot);
      // A field reaches to near its edge, and leaves the rest to the spots on its lines.
      const [width, height] = spot.box
        ? this.#pixels(spot.box[0] - 0.8, spot.box[1] - 0.8)
        : [0, 0];
      const distance = Math.max(
        Math.abs(x - centreX) - width / 2,
        Math.abs(y - centreY) - height / 2,
      );
      return distance < 30 ? distance : Infinity;
    });
  }

  /** The next spot in a direction. @type {(from: Spot, direction: number[]) => Spot | undefined} */
  beside(from, [right, down]) {
    const [fromX, fromY] = this.centre(from);
    return cheapest(this.spots, (spot) => {
      const [x, y] = this.centre(spot);
      const ahead = (x - fromX) * right + (y - fromY) * down;
      const aside = Math.abs((x - fromX) * down + (y - fromY) * right);
      return ahead > 1 && aside < 3 * ahead ? ahead + 2 * aside : Infinity;
    });
  }

  /** @type {(label: (spot: Spot) => string) => SVGSVGElement} */
  picture(label) {
    const fields = this.spots.map((spot) => {
      if (!spot.box) return "";
      const [x, y] = this.centre(spot);
      const [width, height] = this.#pixels(spot.box[0], spot.box[1]);
      const isNumber = spot.bet === "straight";
      const paint = isNumber ? PAINT[colorOf(spot.name)] : "#0002";
      const turn = this.#upright && spot.v > 3 ? 90 : 0;
      const content =
        spot.bet === "red" || spot.bet === "black"
          ? `<path d="M-38 0 0-15 38 0 0 15z" fill="${PAINT[spot.bet]}" stroke="#f3e6c0"/>`
          : `<text fill="#fff" font-size="${isNumber ? 24 : 18}">${label(spot)}</text>`;
      return `<g transform="translate(${x} ${y})" ${isNumber ? `data-pocket="${spot.name}"` : ""}>
        <rect x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}" fill="${paint}" stroke="#f3e6c0" stroke-width="1.5"/>
        <rect class="mark" x="${3 - width / 2}" y="${3 - height / 2}" width="${width - 6}" height="${height - 6}"/>
        <g transform="rotate(${turn})">${content}</g></g>`;
    });
    return svg(`0 0 ${this.size.join(" ")}`, fields.join(""));
  }

  /** @type {(along: number, across: number) => number[]} */
  #pixels(along, across) {
    const pixels = [along * this.#cell[0], across * this.#cell[1]];
    return this.#upright ? pixels.reverse() : pixels;
  }
}
