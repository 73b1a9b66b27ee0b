// The ante's edge is 686689/20358520, which is published as 3.37%.
const DECK = Array.from({ length: 52 }, (_, i) => i);
const rank = (c) => 2 + (c >> 2),
  suit = (c) => c & 3;
function value(h) {
  let r = h.map(rank).sort((a, b) => b - a);
  if (r[0] === 14 && r[1] === 3 && r[2] === 2) r = [3, 2, 1];
  const fl = suit(h[0]) === suit(h[1]) && suit(h[1]) === suit(h[2]),
    st = r[0] - r[1] === 1 && r[1] - r[2] === 1;
  const k =
    st && fl ? 5 : r[0] === r[2] ? 4 : st ? 3 : fl ? 2 : r[0] === r[1] || r[1] === r[2] ? 1 : 0;
  if (k === 1 && r[1] === r[2]) r = [r[1], r[2], r[0]];
  return k * 4096 + r[0] * 256 + r[1] * 16 + r[2];
}
function settle(p, d) {
  const bonus = [0, 0, 0, 1, 4, 5][p >> 12];
  return bonus + (d < 12 * 256 ? 1 : p > d ? 2 : p < d ? -2 : 0);
}
export default {
  id: "tcp",
  version: 1,
  stake: () => 1,
  options: { bet: { default: "ante", choices: ["ante", "pairplus"] } },
  setup(luck, { bet }) {
    const deck = [...DECK],
      hand = luck.deal(deck, 3);
    return {
      deck,
      hand,
      dealer: null,
      net: bet === "pairplus" ? [-1, 1, 4, 6, 30, 40][value(hand) >> 12] : null,
    };
  },
  actions: () => ["fold", "play"],
  step(s, a, luck) {
    if (a === "fold") {
      s.net = -1;
      return;
    }
    s.dealer = luck.deal(s.deck, 3);
    s.net = settle(value(s.hand), value(s.dealer));
  },
  // No suit is worth more than another, so only the ranks within each count.
  mergeKey: (s) =>
    [0, 1, 2, 3]
      .map((own) =>
        s.hand
          .filter((c) => suit(c) === own)
          .map(rank)
          .join(),
      )
      .sort(),
  view: (s) => ({ hand: s.hand, dealer: s.dealer }),
  scores: (s) => (s.net === null ? null : [s.net]),
};
