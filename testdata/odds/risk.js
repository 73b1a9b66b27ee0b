// Ten armies attack ten, and win with a probability of 0.567593. The last dice stay in the state, to be shown.
const roll = (n, luck) => Array.from({ length: n }, () => luck.int(1, 6)).sort((a, b) => b - a);
export default {
  id: "risk",
  version: 1,
  options: { a: { default: 10, min: 1, max: 200 }, d: { default: 10, min: 1, max: 200 } },
  setup: (_l, { a, d }) => ({ a, d, red: [], white: [] }),
  actions: () => ["attack"],
  step(s, _a, luck) {
    s.red = roll(Math.min(3, s.a), luck);
    s.white = roll(Math.min(2, s.d), luck);
    for (let i = 0; i < Math.min(s.red.length, s.white.length); i++)
      s.red[i] > s.white[i] ? s.d-- : s.a--;
  },
  scores: (s) => (s.d === 0 ? [1] : s.a === 0 ? [0] : null),
};
