// One deck, dealer peeks and stands on soft 17, 3:2, double any two cards, NO splits. Stake 2.
const value = (c) => Math.min(10, (c % 13) + 1);
function count(h) {
  const t = h.reduce((a, c) => a + value(c), 0),
    soft = t <= 11 && h.some((c) => value(c) === 1);
  return { total: soft ? t + 10 : t, soft };
}
const total = (h) => count(h).total;
/** How many cards there are of each value, as the digits of one number. */
const DIGITS = Array.from({ length: 11 }, (_, v) => 17 ** v);
const bag = (h) => h.reduce((sum, c) => sum + DIGITS[value(c)], 0);
export default {
  id: "blackjack-one-deck",
  version: 1,
  hidden: true,
  stake: () => 2,
  setup(luck) {
    const deck = Array.from({ length: 52 }, (_, i) => i);
    const two = () => [luck.take(deck, value), luck.take(deck, value)];
    const s = { player: two(), dealer: two(), deck, bet: null, net: null };
    if (total(s.player) === 21) s.net = total(s.dealer) === 21 ? 0 : 3;
    else if (total(s.dealer) === 21) s.net = -2;
    return s;
  },
  actions: (s) =>
    s.bet ? ["wait"] : s.player.length === 2 ? ["stand", "hit", "double"] : ["stand", "hit"],
  step(s, a, luck) {
    if (a === "wait") s.dealer.push(luck.take(s.deck, value));
    else {
      if (a !== "stand") s.player.push(luck.take(s.deck, value));
      if (a === "hit" && total(s.player) < 21) return;
      s.bet = a === "double" ? 4 : 2;
    }
    const p = total(s.player),
      d = total(s.dealer);
    if (p > 21) s.net = -s.bet;
    else if (d >= 17) s.net = d > 21 || p > d ? s.bet : p === d ? 0 : -s.bet;
  },
  // Once the bet is settled, only the totals and the cards that are gone count.
  mergeKey: (s) =>
    s.bet
      ? [
          s.bet,
          Math.max(16, total(s.player)),
          total(s.dealer),
          count(s.dealer).soft,
          bag(s.player) + bag(s.dealer),
        ]
      : [bag(s.player), s.dealer.map(value)],
  view: (s) => ({
    player: s.player,
    dealer: s.net === null ? [s.dealer[0]] : s.dealer,
    net: s.net,
  }),
  scores: (s) => (s.net === null ? null : [s.net]),
  bots: {
    basic(v, actions) {
      if (actions.length === 1) return actions[0];
      const { total: t, soft } = count(v.player),
        up = value(v.dealer[0]),
        within = (a, b) => up >= a && up <= b;
      if (
        actions.includes("double") &&
        (soft
          ? (t <= 16 && within(4, 6)) ||
            (t === 17 && within(2, 6)) ||
            (t === 18 && within(3, 6)) ||
            (t === 19 && up === 6)
          : t === 11 ||
            (t === 10 && within(2, 9)) ||
            (t === 9 && within(2, 6)) ||
            (t === 8 && within(5, 6)))
      )
        return "double";
      return (
        soft
          ? t >= 19 || (t === 18 && up <= 8)
          : t >= 17 || (t >= 13 && within(2, 6)) || (t === 12 && within(4, 6))
      )
        ? "stand"
        : "hit";
    },
  },
};
