// A sealed game with a board of each kind, so that a release's databases hold all that a server stores.

import { sealGame } from "sameluck/sealed";

class Ladder {
  rungs = new Set();
  height = 0;
  ticks = 0;
}

export default sealGame({
  id: "ladder",
  version: 1,
  setup: () => new Ladder(),
  actions: () => ["climb", "rest"],
  step(ladder, action) {
    ladder.ticks++;
    if (action === "rest") return;
    ladder.height += 1 + 100 * Math.sin(Math.random()) ** 2;
    ladder.rungs.add(ladder.height);
  },
  scores: ({ rungs, height }) => (rungs.size === 20 ? [Math.floor(height)] : null),
  tiebreak: ({ ticks }) => ticks,
  boards: {
    local: { period: "day", local: true },
    weekly: { period: "week" },
    monthly: { period: "month" },
    level: { period: "forever", seed: "level", replays: "public" },
    issued: { period: "forever", issued: true },
  },
});
