// The same game as bench/workloads/pig.rs, so each seed gives the same moves in both.

import { defineGame } from "sameluck";

const GOAL = 100;

export default defineGame({
  id: "pig",
  version: 1,
  seats: 2,
  setup: () => ({ banked: [0, 0], atRisk: 0, seat: 0 }),
  turn: (pig) => pig.seat,
  actions: (pig) => (pig.banked[pig.seat] + pig.atRisk < GOAL ? ["Roll", "Hold"] : ["Hold"]),
  step(pig, move, luck) {
    if (move === "Roll") {
      const pips = luck.int(1, 6);
      if (pips > 1) {
        pig.atRisk += pips;
        return;
      }
    } else {
      pig.banked[pig.seat] += pig.atRisk;
    }
    pig.atRisk = 0;
    pig.seat = 1 - pig.seat;
  },
  scores: ({ banked }) => (banked[0] >= GOAL || banked[1] >= GOAL ? banked : null),
});
