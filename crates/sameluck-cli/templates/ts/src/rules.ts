// Pig for one player. The page and the server run one file, built from this and all that it imports.

import { sealGame } from "sameluck/sealed";

const ACTIONS = ["roll", "hold"] as const;

export default sealGame({
  id: "my-game",
  // Raise this whenever a replay could end differently.
  version: 1,
  options: { turns: { default: 5, min: 1, max: 20 } },

  setup: (_luck, { turns }) => ({ banked: 0, atRisk: 0, turnsLeft: turns }),

  actions: () => ACTIONS,

  step(state, action, luck, emit) {
    if (action === "roll") {
      const pips = luck.int(1, 6);
      emit({ pips });
      if (pips > 1) {
        state.atRisk += pips;
        return;
      }
    } else {
      state.banked += state.atRisk;
    }
    state.atRisk = 0;
    state.turnsLeft--;
  },

  scores: (state) => (state.turnsLeft === 0 ? [state.banked] : null),

  bots: {
    careful: (view) => (view.atRisk < 20 ? "roll" : "hold"),
  },
});
