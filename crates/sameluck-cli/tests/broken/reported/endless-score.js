// Moving a card up pays 10, and moving it back costs nothing, so the score has no bound.
export default {
  id: "farm",
  version: 1,
  setup: (luck) => ({ up: false, points: 0, stock: luck.int(3, 5) }),
  actions: (s) => [s.up ? "down" : "up", "deal"],
  step(s, a) {
    if (a === "deal") s.stock--;
    else {
      s.up = a === "up";
      if (s.up) s.points += 10;
    }
  },
  scores: (s) => (s.stock === 0 ? [s.points] : null),
};
