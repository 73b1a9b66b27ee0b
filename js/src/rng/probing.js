import { refuse } from "./refuse.js";

/**
 * Deals a memory board as a well-known Arduboy game does: each card goes to the first free cell
 * from a random one on. The deal is biased, so use it only to match that game.
 * @param {{below: (n: number) => number}} generator
 * @param {number} pairs
 * @returns {number[]} Each cell's pair, from 0.
 */
export function probingDeal(generator, pairs) {
  if (!(Number.isInteger(pairs) && pairs >= 0 && pairs <= 255)) {
    refuse("probingDeal needs 0 to 255 pairs", pairs);
  }
  const board = new Array(2 * pairs).fill(-1);
  for (let card = 0; card < board.length; card++) {
    let cell = generator.below(board.length);
    while (board[cell] >= 0) cell = (cell + 1) % board.length;
    board[cell] = card >> 1;
  }
  return board;
}
