import { sealGame } from "sameluck/sealed";

function think(pile) {
  const until = performance.now() + 5;
  let best = 1;
  while (performance.now() < until) {
    const take = 1 + Math.floor(Math.random() * 3);
    if ((pile - take) % 4 === 0) best = take;
  }
  return best;
}
export default sealGame({
  id: "sticks",
  version: 1,
  setup: () => ({ pile: 21, turns: 0 }),
  actions: () => [1, 2, 3],
  step(s, n) {
    s.pile -= n;
    s.pile -= think(s.pile);
    s.turns++;
  },
  scores: (s) => (s.pile <= 0 ? [s.turns] : null),
});
