// Tilt the table until every marble has dropped through its hole. Equal scores go by time.

import Matter from "matter-js";
import { sealGame } from "sameluck/sealed";

const { Bodies, Composite, Engine } = Matter;

export const WIDTH = 600;
export const HEIGHT = 400;
export const TICKS_PER_SECOND = 60;
const MOST_TICKS = 12 * TICKS_PER_SECOND;

/** Each level's marbles, the middle of its hole, and its rows of pegs. */
const LEVELS = [
  { marbles: 3, hole: 550, pegRows: 0 },
  { marbles: 5, hole: 50, pegRows: 2 },
  { marbles: 8, hole: 300, pegRows: 3 },
];

class Table {
  engine = Engine.create();
  ticks = 0;
  sunk = 0;
  lastSunkAt = 0;

  /** @param {(typeof LEVELS)[number]} level */
  constructor({ marbles, hole, pegRows }) {
    /** @type {(x: number, y: number, width: number, height: number) => Matter.Body} */
    const wall = (x, y, width, height) => Bodies.rectangle(x, y, width, height, { isStatic: true });
    this.fixtures = [
      wall(-20, 0, 50, 3 * HEIGHT),
      wall(WIDTH + 20, 0, 50, 3 * HEIGHT),
      wall(hole - 45 - WIDTH / 2, HEIGHT, WIDTH, 40),
      wall(hole + 45 + WIDTH / 2, HEIGHT, WIDTH, 40),
      ...Array.from({ length: 6 * pegRows }, (_, peg) => {
        const row = Math.floor(peg / 6);
        return Bodies.circle(50 + 45 * (row % 2) + 90 * (peg % 6), 140 + 70 * row, 10, {
          isStatic: true,
        });
      }),
    ];
    this.marbles = Array.from({ length: marbles }, () =>
      Bodies.circle(150 + 300 * Math.random(), 20 + 60 * Math.random(), 14, { restitution: 0.5 }),
    );
    Composite.add(this.engine.world, [...this.fixtures, ...this.marbles]);
  }

  /** @param {number} tilt */
  update(tilt) {
    this.engine.gravity.x = 0.7 * tilt;
    Engine.update(this.engine, 1000 / TICKS_PER_SECOND);
    this.ticks++;
    for (const marble of this.marbles.filter(({ position }) => position.y > HEIGHT + 20)) {
      Composite.remove(this.engine.world, marble);
      this.marbles.splice(this.marbles.indexOf(marble), 1);
      this.sunk++;
      this.lastSunkAt = this.ticks;
    }
  }
}

export default sealGame({
  id: "marbles",
  version: 1,
  options: { level: { default: 1, min: 1, max: 3 } },
  setup: (_luck, { level }) => new Table(LEVELS[level - 1]),
  actions: () => [-1, 0, 1],
  step: (table, tilt) => table.update(tilt),
  scores: (table) => (table.marbles.length && table.ticks < MOST_TICKS ? null : [table.sunk]),

  tiebreak: (/** @type {Table} */ table) => table.lastSunkAt,
  ticksPerSecond: TICKS_PER_SECOND,
  boards: {
    "level-1": { period: "forever", seed: "one", options: { level: 1 }, replays: "public" },
    "level-2": { period: "forever", seed: "two", options: { level: 2 }, replays: "public" },
    "level-3": { period: "forever", seed: "three", options: { level: 3 }, replays: "public" },
    weekly: { period: "week", issued: true, options: { level: 1 } },
  },
});
