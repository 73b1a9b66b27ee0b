// Pulls until a prize, whose chance rises from the 74th try on. One copy takes 93.445998 pulls on average.
export default {
  id: "gacha",
  version: 1,
  ranking: "lowest",
  options: { copies: { default: 1, min: 1, max: 7 } },
  setup: (_l, { copies }) => ({ pulls: 0, pity: 0, guaranteed: false, want: copies }),
  actions: () => ["pull"],
  step(s, _a, luck) {
    s.pulls++;
    s.pity++;
    const p = s.pity >= 90 ? 1 : 0.006 + Math.max(0, s.pity - 73) * 0.06;
    if (luck.chance(p)) {
      s.pity = 0;
      if (s.guaranteed || luck.chance(0.5)) {
        s.want--;
        s.guaranteed = false;
      } else s.guaranteed = true;
    }
  },
  scores: (s) => (s.want === 0 ? [s.pulls] : null),
};
