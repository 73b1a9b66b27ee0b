// With six boxes this is the upper section and its bonus, with a mean of 71.951530. All 13 are out of reach.
const sum = (d) => d.reduce((a, b) => a + b, 0);
function score(box, d, joker) {
  const n = [0, 0, 0, 0, 0, 0, 0];
  for (const x of d) n[x]++;
  const m = Math.max(...n),
    run = n
      .slice(1)
      .map((x) => (x ? 1 : 0))
      .join("");
  if (box < 6) return n[box + 1] * (box + 1);
  return [
    m >= 3 ? sum(d) : 0,
    m >= 4 ? sum(d) : 0,
    joker || (m === 3 && n.includes(2)) ? 25 : 0,
    joker || run.includes("1111") ? 30 : 0,
    joker || run.includes("11111") ? 40 : 0,
    m === 5 ? 50 : 0,
    sum(d),
  ][box - 6];
}
const ROLLS = [{ d: [[]], w: [1] }];
for (let k = 1; k <= 5; k++) {
  const m = new Map();
  ROLLS[k - 1].d.forEach((d, i) => {
    for (let f = 1; f <= 6; f++) {
      const key = [...d, f].sort((a, b) => a - b).join("");
      m.set(key, (m.get(key) ?? 0) + ROLLS[k - 1].w[i]);
    }
  });
  ROLLS.push({ d: [...m.keys()].map((x) => [...x].map(Number)), w: [...m.values()] });
}
function keeps(d) {
  const seen = new Map();
  for (let m = 0; m < 31; m++) {
    const k = d.filter((_, i) => (m >> i) & 1);
    seen.set(k.join(""), k);
  }
  return [...seen.values()];
}
export default {
  id: "yahtzee",
  version: 1,
  options: { boxes: { default: 13, min: 1, max: 13 } },
  setup: (_luck, { boxes }) => ({
    open: [...Array(boxes).keys()],
    upper: 0,
    y50: false,
    total: 0,
    rolls: 3,
    dice: [],
  }),
  actions: (s) =>
    s.dice.length < 5
      ? ["roll"]
      : [
          ...s.open.map((box) => ({ box })),
          ...(s.rolls ? keeps(s.dice).map((keep) => ({ keep })) : []),
        ],
  step(s, a, luck) {
    if (a === "roll") {
      const r = ROLLS[5 - s.dice.length];
      s.dice = [...s.dice, ...r.d[luck.weighted(r.w)]].sort((a, b) => a - b);
      s.rolls--;
      return;
    }
    if (a.keep) {
      s.dice = [...a.keep];
      return;
    }
    const y = s.dice[0] === s.dice[4],
      p = score(a.box, s.dice, y && !s.open.includes(11) && !s.open.includes(s.dice[0] - 1));
    s.total += p + (y && s.y50 ? 100 : 0);
    if (a.box === 11 && p) s.y50 = true;
    if (a.box < 6 && s.upper < 63) {
      s.upper = Math.min(63, s.upper + p);
      if (s.upper === 63) s.total += 35;
    }
    s.open = s.open.filter((b) => b !== a.box);
    s.rolls = 3;
    s.dice = [];
  },
  points: (s) => [s.total],
  mergeKey: (s) => [
    s.open,
    s.upper >= 63 || s.upper + 5 * sum(s.open.filter((b) => b < 6).map((b) => b + 1)) < 63
      ? -1
      : s.upper,
    s.y50,
    s.rolls,
    s.dice,
  ],
  scores: (s) => (s.open.length ? null : [s.total]),
};
