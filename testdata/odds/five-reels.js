// An ordinary five-reel machine: 40 stops a reel, one line, pays from the left.
const STRIP = [..."AABBBCCCCDDDDDEEEEEEFFFFFFFFFFGGGGGGGGGG"];
const PAYS = {
  A: [200, 1000, 5000],
  B: [100, 400, 2000],
  C: [50, 200, 800],
  D: [30, 100, 400],
  E: [20, 60, 200],
  F: [8, 25, 80],
  G: [8, 25, 80],
};
export default {
  id: "five-reels",
  version: 1,
  stake: () => 1,
  setup: () => ({ net: null }),
  actions: () => ["spin"],
  step(s, _a, luck) {
    const line = [0, 1, 2, 3, 4].map(() => luck.pick(STRIP));
    let run = 1;
    while (run < 5 && line[run] === line[0]) run++;
    s.net = (run >= 3 ? PAYS[line[0]][run - 3] : 0) - 1;
  },
  scores: (s) => (s.net === null ? null : [s.net]),
};
