// The reels and pays are Michael Shackleford's teaching example "Atkins Diet". Each of its 20 lines
// returns the same, so this plays one, and stops a reel a step.
const REELS = [
  "Scale Mayonnaise Ham Sausage Bacon Eggs Cheese Mayonnaise Sausage Butter Wings Bacon Eggs Mayonnaise Steak Wings Butter Cheese Eggs Atkins Bacon Mayonnaise Ham Cheese Eggs Scale Butter Bacon Sausage Wings Steak Butter",
  "Mayonnaise Wings Steak Sausage Cheese Mayonnaise Ham Butter Bacon Steak Sausage Mayonnaise Ham Atkins Butter Eggs Cheese Bacon Sausage Wings Scale Mayonnaise Butter Cheese Bacon Eggs Wings Mayonnaise Steak Ham Cheese Bacon",
  "Ham Butter Eggs Scale Cheese Mayonnaise Butter Ham Sausage Bacon Steak Wings Butter Mayonnaise Cheese Sausage Eggs Bacon Mayonnaise Wings Ham Sausage Bacon Cheese Eggs Atkins Wings Bacon Butter Cheese Mayonnaise Steak",
  "Ham Cheese Atkins Scale Butter Bacon Cheese Sausage Steak Eggs Bacon Mayonnaise Sausage Cheese Butter Ham Mayonnaise Bacon Wings Sausage Cheese Eggs Butter Wings Bacon Mayonnaise Eggs Ham Sausage Steak Mayonnaise Bacon",
  "Bacon Scale Steak Ham Cheese Sausage Butter Bacon Wings Cheese Sausage Ham Butter Steak Mayonnaise Eggs Sausage Ham Atkins Butter Wings Mayonnaise Eggs Ham Bacon Butter Steak Mayonnaise Sausage Eggs Cheese Wings",
].map((r) => r.split(" "));
const PAYS = {
  Atkins: [5, 50, 500, 5000],
  Steak: [3, 40, 200, 1000],
  Ham: [2, 30, 150, 500],
  Wings: [2, 25, 100, 300],
  Sausage: [0, 20, 75, 200],
  Eggs: [0, 20, 75, 200],
  Butter: [0, 15, 50, 100],
  Cheese: [0, 15, 50, 100],
  Bacon: [0, 10, 25, 50],
  Mayonnaise: [0, 10, 25, 50],
};
const SCATTER = [0, 0, 0, 5, 25, 100];
const pays = (symbol, n) => (n < 2 || !PAYS[symbol] ? 0 : PAYS[symbol][n - 2]);
function linePay(line) {
  let wilds = 0;
  while (line[wilds] === "Atkins") wilds++;
  let n = wilds;
  while (n < 5 && (line[n] === line[wilds] || line[n] === "Atkins")) n++;
  return Math.max(pays("Atkins", wilds), pays(line[wilds], n));
}
/** The line so far, without what follows the end of its run. */
function run(line) {
  const first = line.find((x) => x !== "Atkins");
  const end = line.findIndex((x) => x !== first && x !== "Atkins");
  return end < 0 ? line : line.slice(0, end);
}
export default {
  id: "slot",
  version: 1,
  stake: () => 1,
  setup: () => ({ line: [], scales: 0, spins: 0, free: 0, won: 0 }),
  actions: () => ["spin"],
  step(s, _a, luck) {
    const reel = REELS[s.line.length],
      stop = luck.below(reel.length);
    const column = [0, 1, 2].map((row) => reel[(stop + row) % reel.length]);
    s.line.push(column[1]);
    s.scales += column.filter((x) => x === "Scale").length;
    if (s.line.length < REELS.length) return;
    const bonus = s.free > 0,
      win = SCATTER[s.scales] + linePay(s.line);
    if (bonus) s.free--;
    s.won += bonus ? 3 * win : win;
    if (s.scales >= 3) s.free += 10;
    Object.assign(s, { line: [], scales: 0, spins: s.spins + 1 });
  },
  points: (s) => [s.won - 1],
  mergeKey: (s) => [s.free, s.scales, s.line.length, run(s.line)],
  scores: (s) => (s.spins > 0 && s.free === 0 ? [s.won - 1] : null),
};
