// The rules of bench/peers/snake.cjs as a game: the same ring of cells and the same search for a
// free one, in a state that is JSON.

import { defineGame } from "sameluck";

/** @typedef {"up" | "right" | "down" | "left" | "none"} Button */

/** @type {Button[]} */
const BUTTONS = ["up", "right", "down", "left", "none"];
const DX = [0, 1, 0, -1];
const DY = [-1, 0, 1, 0];

/** @type {(taken: number[], index: number) => number} */
function freeCell(taken, index) {
  let cell = 0;
  for (let left = index; taken[cell] || left-- > 0; ) cell++;
  return cell;
}

export default defineGame({
  id: "snake",
  version: 1,
  generator: { name: "mulberry32", salt: 0x1234abcd },

  setup(luck) {
    const taken = Array(400).fill(0);
    const body = Array(512).fill(0);
    for (let i = 0; i < 3; i++) {
      body[i] = 208 + i;
      taken[208 + i] = 1;
    }
    const fruit = freeCell(taken, luck.below(397));
    return { taken, body, head: 2, tail: 0, x: 10, y: 10, way: 1, eaten: 0, fruit, crashed: false };
  },

  actions: () => BUTTONS,

  step(snake, button, luck) {
    if (button !== "none") {
      const way = button === "up" ? 0 : button === "right" ? 1 : button === "down" ? 2 : 3;
      if (way !== (snake.way ^ 2)) snake.way = way;
    }
    const { taken, body } = snake;
    const x = snake.x + DX[snake.way];
    const y = snake.y + DY[snake.way];
    const cell = y * 20 + x;
    snake.crashed = x < 0 || y < 0 || x > 19 || y > 19;
    if (snake.crashed) return;
    if (cell !== snake.fruit) taken[body[snake.tail++ & 511]] = 0;
    snake.crashed = taken[cell] === 1;
    if (snake.crashed) return;
    snake.x = x;
    snake.y = y;
    body[++snake.head & 511] = cell;
    taken[cell] = 1;
    if (cell === snake.fruit) snake.fruit = freeCell(taken, luck.below(397 - ++snake.eaten));
  },

  scores: (snake) => (snake.crashed ? [snake.eaten] : null),
});
