// A plain game with a real game's amount of work: 300 balls that push each other and follow the mouse.

import { defineGame } from "sameluck";
import { cos, sin } from "sameluck/math";

export default defineGame({
  id: "swarm",
  version: 1,
  options: { ticks: { default: 10_800, min: 1, max: 36_000 } },
  setup: (luck, { ticks }) => ({
    balls: Array.from({ length: 300 }, () => ({
      x: luck.float(0, 800),
      y: luck.float(0, 600),
      vx: 0,
      vy: 0,
    })),
    ticks,
  }),
  actions: () => [
    [50, 570],
    [750, 570],
  ],
  allows: (_state, [x, y]) => x >= 0 && x <= 800 && y >= 0 && y <= 600,
  step(state, [x, y]) {
    for (const ball of state.balls) {
      for (const other of state.balls) {
        const dx = ball.x - other.x;
        const dy = ball.y - other.y;
        const squared = dx * dx + dy * dy;
        if (squared === 0 || squared > 576) continue;
        const push = 0.2 / Math.sqrt(squared);
        ball.vx += dx * push;
        ball.vy += dy * push;
      }
      ball.vx = 0.98 * ball.vx + (x - ball.x) / 4000 + sin(ball.y / 50) / 20;
      ball.vy = 0.98 * ball.vy + (y - ball.y) / 4000 + cos(ball.x / 50) / 20;
      ball.x += ball.vx;
      ball.y += ball.vy;
    }
    state.ticks--;
  },
  scores: ({ ticks, balls }) => (ticks > 0 ? null : [balls.filter(({ x }) => x > 400).length]),
});
