// One spin in 10 awards 3 more; each spin pays 2 with probability 3/10. RTP = 0.6 / (1 - 0.3) = 6/7.
export default {
  id: "retrigger",
  version: 1,
  stake: () => 1,
  setup: () => ({ spins: 1, won: 0 }),
  actions: () => ["spin"],
  step(s, _a, luck) {
    s.spins--;
    const result = luck.weighted([6, 3, 1]);
    if (result === 1) s.won += 2;
    if (result === 2) s.spins += 3;
  },
  points: (s) => [s.won - 1],
  mergeKey: (s) => s.spins,
  scores: (s) => (s.spins === 0 ? [s.won - 1] : null),
};
