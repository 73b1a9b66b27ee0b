export default {
  id: "sort-bool",
  version: 1,
  setup: (luck) => ({
    units: Array.from({ length: 4 }, (_, id) => ({ id, speed: luck.int(1, 4) })),
    points: 0,
    round: 0,
  }),
  actions: () => ["march", "rest"],
  step(state, action, luck) {
    if (action === "march") luck.pick(state.units).speed = luck.int(1, 4);
    const order = [...state.units].sort((a, b) => a.speed > b.speed);
    state.points += order[0].id;
    state.round++;
  },
  scores: (state) => (state.round === 6 ? [state.points] : null),
};
