// Orbit: pull a comet with the mouse, and hit as many stars as you can in a minute.
//
// Its trigonometry comes from sameluck/math, so a run ends the same in every engine.

import { defineGame, type Luck } from "sameluck";
import { atan2, cos, exp, hypot, log, pow, sin } from "sameluck/math";

const SIZE = 600;
const TICKS = 60 * 60;
const REACH = 30;
const DRAG = exp(-0.01);

const newStar = (luck: Luck) => ({ x: luck.float(50, SIZE - 50), y: luck.float(50, SIZE - 50) });
const isOnField = (position: number) => position >= 0 && position <= SIZE;

export default defineGame({
  id: "orbit",
  version: 1,

  setup: (luck) => ({
    comet: { x: SIZE / 2, y: SIZE / 2, dx: 0, dy: 0 },
    star: newStar(luck),
    hits: 0,
    ticksLeft: TICKS,
  }),

  // An action is where the mouse is. There are too many to list, so these are a sample for bots.
  actions: ({ star }) => [{ ...star }, { x: 0, y: 0 }],
  allows: (_state, { x, y }) => isOnField(x) && isOnField(y),

  step(state, mouse, luck) {
    const { comet, star } = state;
    const angle = atan2(mouse.y - comet.y, mouse.x - comet.x);
    const pull = 0.02 * pow(log(1 + hypot(mouse.x - comet.x, mouse.y - comet.y)), 1.5);
    comet.dx = (comet.dx + pull * cos(angle)) * DRAG;
    comet.dy = (comet.dy + pull * sin(angle)) * DRAG;
    comet.x += comet.dx;
    comet.y += comet.dy;
    if (hypot(star.x - comet.x, star.y - comet.y) < REACH) {
      state.hits++;
      state.star = newStar(luck);
    }
    state.ticksLeft--;
  },

  scores: ({ ticksLeft, hits }) => (ticksLeft === 0 ? [hits] : null),
});
