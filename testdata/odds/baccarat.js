// Punto banco, first coup of a fresh shoe. Stake 20, so that 19:20 is whole.
const value = (c) => {
  const r = (c % 13) + 1;
  return r > 9 ? 0 : r;
};
const total = (h) => h.reduce((t, c) => t + value(c), 0) % 10;
const bankerDraws = (b, t) =>
  t === null
    ? b <= 5
    : b <= 2 ||
      (b === 3 && t !== 8) ||
      (b === 4 && t >= 2 && t <= 7) ||
      (b === 5 && t >= 4 && t <= 7) ||
      (b === 6 && (t === 6 || t === 7));
export default {
  id: "baccarat",
  version: 1,
  hidden: true,
  options: { bet: { default: "banker", choices: ["banker", "player", "tie"] } },
  stake: () => 20,
  setup(_luck, { bet }) {
    const shoe = Array.from({ length: 416 }, (_, i) => i % 52);
    return { bet, shoe, player: [], banker: [], net: null };
  },
  actions: () => ["deal"],
  step(s, _action, luck) {
    for (let i = 0; i < 2; i++) {
      s.player.push(luck.take(s.shoe, value));
      s.banker.push(luck.take(s.shoe, value));
    }
    if (total(s.player) < 8 && total(s.banker) < 8) {
      let third = null;
      if (total(s.player) <= 5) {
        s.player.push(luck.take(s.shoe, value));
        third = value(s.player[2]);
      }
      if (bankerDraws(total(s.banker), third)) s.banker.push(luck.take(s.shoe, value));
    }
    const d = total(s.banker) - total(s.player);
    s.net =
      s.bet === "tie"
        ? d === 0
          ? 160
          : -20
        : d === 0
          ? 0
          : s.bet === "banker"
            ? d > 0
              ? 19
              : -20
            : d < 0
              ? 20
              : -20;
  },
  view: ({ bet, player, banker, net }) => ({ bet, player, banker, net }),
  redeal() {},
  scores: (s) => (s.net === null ? null : [s.net]),
};
