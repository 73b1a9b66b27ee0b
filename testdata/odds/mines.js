// Five by five, with three mines and a return of 99%. Which cells are open does not matter, only how many.
function pay(k, m) {
  let x = 99;
  for (let i = 0; i < k; i++) x = (x * (25 - i)) / (25 - m - i);
  return Math.floor(x + 1e-9);
}
export default {
  id: "mines",
  version: 1,
  hidden: true,
  stake: () => 100,
  options: { mines: { default: 3, min: 1, max: 24 } },
  setup: (_luck, { mines }) => ({ m: mines, open: [], net: null }),
  actions: (s) => [
    ...[...Array(25).keys()].filter((c) => !s.open.includes(c)),
    ...(s.open.length ? ["cash"] : []),
  ],
  step(s, a, luck) {
    const m = s.m;
    if (a === "cash") s.net = pay(s.open.length, m) - 100;
    else if (luck.ratio(m, 25 - s.open.length)) s.net = -100;
    else {
      s.open.push(a);
      if (s.open.length === 25 - m) s.net = pay(25 - m, m) - 100;
    }
  },
  mergeKey: (s) => [s.open.length, s.net],
  view: (s) => ({ open: s.open }),
  scores: (s) => (s.net === null ? null : [s.net]),
};
