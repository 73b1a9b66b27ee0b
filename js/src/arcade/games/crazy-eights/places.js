// Where everything lies on the felt, in pixels.

const LANDSCAPE = {
  width: 912,
  stock: [386, 236],
  pile: [516, 236],
  hand: 456,
  perRow: 22,
  depth: 70,
};
const UPRIGHT = {
  width: 560,
  stock: [170, 310],
  pile: [310, 310],
  hand: 676,
  perRow: 8,
  depth: 100,
};

/** @param {boolean} upright */
export const placesOf = (upright) => (upright ? UPRIGHT : LANDSCAPE);

/**
 * The middle of a bot's cards.
 * @type {(seat: number, seats: number, upright: boolean) => number[]}
 */
export function seatPlace(seat, seats, upright) {
  const room = (placesOf(upright).width - 16) / (seats - 1);
  return [8 + (seat - 0.5) * room, upright ? 100 : 84];
}

/**
 * A card of the player's, in rows that overlap so that every corner shows.
 * @type {(index: number, count: number, upright: boolean) => {x: number, y: number}}
 */
export function handPlace(index, count, upright) {
  const { width, hand, perRow, depth } = placesOf(upright);
  const rows = Math.min(3, Math.ceil(count / perRow));
  const columns = Math.ceil(count / rows);
  const right = Math.min(84, (width - 132) / Math.max(1, columns - 1));
  const down = Math.min(84, depth / Math.max(1, rows - 1));
  return {
    x: width / 2 + ((index % columns) - (columns - 1) / 2) * right,
    y: hand + (Math.floor(index / columns) - (upright ? (rows - 1) / 2 : 0)) * down,
  };
}
