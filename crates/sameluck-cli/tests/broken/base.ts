// The games in this folder are functions: each gives a game with one mistake, or its repaired twin.

/** The parts of a game that have nothing to do with its mistake. */
export const base = {
  id: "fixture",
  version: 1,
  setup: () => ({ steps: 0 }),
  actions: () => [0, 1, 2],
  step(state) {
    state.steps++;
  },
  scores: (state) => (state.steps >= 8 ? [0] : null),
};

/** A game whose third step does `change`. */
export const inThirdStep = (change) => ({
  ...base,
  step(state, _, luck) {
    if (++state.steps === 3) change(state, luck);
  },
});
