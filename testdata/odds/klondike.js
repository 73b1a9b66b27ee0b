// Draw-one Klondike, three passes. The score is the cards on the foundations; 52 wins.
const rank = (c) => c >> 2,
  suit = (c) => c & 3,
  red = (c) => c & 1;
export default {
  id: "klondike",
  version: 1,
  hidden: true,
  setup(luck) {
    const stock = luck.shuffle(Array.from({ length: 52 }, (_, i) => i));
    return {
      piles: [0, 1, 2, 3, 4, 5, 6].map((i) => ({
        down: stock.splice(0, i),
        up: stock.splice(0, 1),
      })),
      stock,
      waste: [],
      home: [0, 0, 0, 0],
      passes: 1,
      resigned: false,
    };
  },
  actions(s) {
    const list = [];
    const add = (from, at, card, alone) => {
      if (alone && s.home[suit(card)] === rank(card)) list.push({ from, at, to: 7 });
      s.piles.forEach(({ up }, to) => {
        if (
          to !== from &&
          (up.length
            ? rank(up.at(-1)) === rank(card) + 1 && red(up.at(-1)) !== red(card)
            : rank(card) === 12)
        )
          list.push({ from, at, to });
      });
    };
    for (const [from, { up }] of s.piles.entries()) {
      for (const [at, c] of up.entries()) add(from, at, c, at === up.length - 1);
    }
    if (s.waste.length) add(7, s.waste.length - 1, s.waste.at(-1), true);
    if (s.stock.length || (s.waste.length && s.passes < 3)) list.push("draw");
    return [...list, "resign"];
  },
  step(s, a) {
    if (a === "resign") {
      s.resigned = true;
      return;
    }
    if (a === "draw") {
      if (!s.stock.length) {
        s.stock = s.waste.reverse();
        s.waste = [];
        s.passes++;
      }
      s.waste.push(s.stock.pop());
      return;
    }
    const pile = s.piles[a.from],
      cards = (pile ? pile.up : s.waste).splice(a.at);
    if (a.to === 7) s.home[suit(cards[0])]++;
    else s.piles[a.to].up.push(...cards);
    if (pile && !pile.up.length && pile.down.length) pile.up.push(pile.down.pop());
  },
  view: (s) => ({
    piles: s.piles.map((p) => ({ down: p.down.length, up: p.up })),
    stock: s.stock.length,
    waste: s.waste,
    home: s.home,
  }),
  redeal(s, _seat, luck) {
    const heaps = [...s.piles.map((p) => p.down), ...(s.passes === 1 ? [s.stock] : [])],
      pool = luck.shuffle(heaps.flat());
    for (const h of heaps) for (let i = 0; i < h.length; i++) h[i] = pool.pop();
  },
  scores(s) {
    const n = s.home.reduce((a, b) => a + b);
    return s.resigned || n === 52 ? [n] : null;
  },
  bots: {
    greedy: (v, actions) =>
      actions.find((a) => a.from < 7 && a.at === 0 && v.piles[a.from].down > 0) ??
      actions.find((a) => a.to === 7) ??
      actions.find((a) => a.from === 7) ??
      actions.find((a) => a.from < 7 && a.at === 0 && rank(v.piles[a.from].up[0]) < 12) ??
      (actions.includes("draw") ? "draw" : "resign"),
  },
};
