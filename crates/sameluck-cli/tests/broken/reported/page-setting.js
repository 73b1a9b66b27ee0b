export const settings = { sparks: 4 }; // the page lowers this on slow devices
export default {
  id: "sparks",
  version: 1,
  setup: () => ({ damage: 0, turns: 0 }),
  actions: () => ["hit"],
  step(s, _a, luck, emit) {
    for (let i = 0; i < settings.sparks; i++) emit({ type: "spark", angle: luck.int(0, 359) });
    s.damage += luck.int(1, 6);
    s.turns++;
  },
  scores: (s) => (s.turns === 5 ? [s.damage] : null),
};
