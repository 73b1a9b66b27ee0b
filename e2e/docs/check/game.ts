// A game with the fault that docs/reference/check.md shows: a save does not hold `rolls`.

let rolls = 0;

export default {
  id: "dice",
  version: 1,
  setup() {
    rolls = 0;
    return { points: 0, turns: 3 };
  },
  actions: () => ["roll"],
  step(state, _action, luck) {
    state.points += luck.int(1, 6) + (++rolls === 3 ? 2 : 0);
    state.turns--;
  },
  scores: (state) => (state.turns === 0 ? [state.points] : null),
};
