// Snake on a 20×20 board with deadly walls. An action is one tick's button.
//
// These are the bundled game's rules, with the same state, so each accepts the other's replays.

import { defineGame, type Luck } from "sameluck";

const SIDE = 20;
const OPPOSITE = { up: "down", right: "left", down: "up", left: "right" } as const;
const WAYS = ["up", "right", "down", "left"] as const;

type Way = (typeof WAYS)[number];
type Button = Way | "none";
/** `y * 20 + x`, where y grows downward. */
type Cell = number;

interface Snake {
  /** From the tail to the head. */
  body: Cell[];
  heading: Way;
  /** `null` once the board is full. */
  fruit: Cell | null;
  eaten: number;
  crashed: boolean;
}

const BUTTONS: Button[] = [...WAYS, "none"];

const column = (cell: Cell) => cell % SIDE;
const row = (cell: Cell) => Math.floor(cell / SIDE);
const distance = (a: Cell, b: Cell) => Math.abs(column(a) - column(b)) + Math.abs(row(a) - row(b));

/** Where the head gets to, or `null` if it crashes. The tail moves out of its way. */
function nextCell({ body }: Snake, way: Way): Cell | null {
  const head = body[body.length - 1];
  const x = column(head) + (way === "right" ? 1 : way === "left" ? -1 : 0);
  const y = row(head) + (way === "down" ? 1 : way === "up" ? -1 : 0);
  const cell = y * SIDE + x;
  return x < 0 || x >= SIDE || y < 0 || y >= SIDE || body.includes(cell, 1) ? null : cell;
}

/** A pick from the free cells in row-major order, without listing them. */
function placeFruit(body: Cell[], luck: Luck): Cell | null {
  if (body.length === SIDE * SIDE) return null;
  let fruit = luck.below(SIDE * SIDE - body.length);
  for (const taken of new Uint16Array(body).sort()) if (taken <= fruit) fruit++;
  return fruit;
}

export default defineGame({
  id: "snake",
  version: 1,
  boards: { weekly: { period: "week" }, "all-time": { period: "forever", replays: "public" } },
  generator: { name: "mulberry32", salt: 0x1234abcd, streams: { music: 0x9e3779b9 } },

  setup(luck): Snake {
    const body = [8, 9, 10].map((x) => 10 * SIDE + x);
    return { body, heading: "right", fruit: placeFruit(body, luck), eaten: 0, crashed: false };
  },

  actions: () => BUTTONS,

  step(snake, button, luck, emit) {
    if (button !== "none" && button !== OPPOSITE[snake.heading]) snake.heading = button;
    const cell = nextCell(snake, snake.heading);
    if (cell === null) {
      snake.crashed = true;
      emit({ type: "crashed" });
      return;
    }
    snake.body.push(cell);
    if (cell === snake.fruit) {
      snake.eaten++;
      snake.fruit = placeFruit(snake.body, luck);
      emit({ type: "ate", cell });
    } else {
      snake.body.shift();
    }
  },

  scores: (snake) => (snake.crashed || snake.fruit === null ? [snake.eaten] : null),

  bots: {
    /** Heads for the fruit by the safe cell that is nearest to it, and looks no further. */
    greedy(snake, _buttons, luck) {
      let best: Button = "none";
      let shortest = Number.POSITIVE_INFINITY;
      // A fixed order between equal ways could circle for ever.
      for (const way of luck.shuffle([...WAYS])) {
        const cell = way === OPPOSITE[snake.heading] ? null : nextCell(snake, way);
        if (cell === null || snake.fruit === null) continue;
        const length = distance(cell, snake.fruit) + (way === snake.heading ? 0 : 0.5);
        if (length < shortest) [best, shortest] = [way === snake.heading ? "none" : way, length];
      }
      return best;
    },
  },
});
