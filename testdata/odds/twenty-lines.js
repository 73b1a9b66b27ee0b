// Five strips of 32 stops, and 20 lines, with a return of 18007705/16777216.
// Symbols: 0 is wild, 1 scatter, and 2 to 9 go from high to low.
const STRIPS = [
  "92847365918273049586978569748697",
  "83957460928173958647906857986979",
  "74968350912837946859760589679889",
  "65897430918273958467908569789679",
  "98674530928173694857968579869789",
].map((s) => [...s].map(Number));
const LINES = [
  "11111",
  "00000",
  "22222",
  "01210",
  "21012",
  "00122",
  "22100",
  "12221",
  "10001",
  "01110",
  "21112",
  "10121",
  "12101",
  "01010",
  "21212",
  "11011",
  "11211",
  "02020",
  "20202",
  "02220",
].map((s) => [...s].map(Number));
const PAY = [
    [100, 500, 5000],
    [0, 0, 0],
    [100, 400, 2000],
    [60, 250, 1000],
    [40, 150, 500],
    [25, 80, 300],
    [15, 50, 150],
    [10, 30, 100],
    [8, 20, 75],
    [5, 15, 50],
  ],
  SCATTER = [0, 0, 0, 100, 400, 2000];
function linePay(c) {
  let w = 0;
  while (w < 5 && c[w] === 0) w++;
  const wild = w >= 3 ? PAY[0][w - 3] : 0;
  if (w === 5 || c[w] === 1) return wild;
  let n = w;
  while (n < 5 && (c[n] === c[w] || c[n] === 0)) n++;
  return Math.max(wild, n >= 3 ? PAY[c[w]][n - 3] : 0);
}
const win3 = (r, stop) => [0, 1, 2].map((i) => STRIPS[r][(stop + i) % 32]);
function spinPay(stops) {
  const g = stops.map((s, r) => win3(r, s));
  let w = SCATTER[g.flat().filter((x) => x === 1).length];
  for (const l of LINES) w += linePay(l.map((row, r) => g[r][row]));
  return w;
}
export default {
  id: "slot",
  version: 1,
  stake: () => 20,
  setup: () => ({ stops: null, win: 0 }),
  actions: () => ["spin"],
  step(s, _a, luck) {
    s.stops = STRIPS.map((x) => luck.below(x.length));
    s.win = spinPay(s.stops);
  },
  scores: (s) => (s.stops ? [s.win - 20] : null),
};
