// Two-player Pig. The winner scores 1, so the mean is the chance to win.
export default {
  id: "pig",
  version: 1,
  seats: 2,
  options: { goal: { default: 100, min: 2, max: 100 } },
  setup: (_luck, { goal }) => ({ goal, banked: [0, 0], pot: 0, turn: 0 }),
  turn: (s) => s.turn,
  actions: () => ["roll", "hold"],
  step(s, action, luck) {
    if (action === "roll") {
      const die = luck.int(1, 6);
      if (die > 1) {
        s.pot += die;
        return;
      }
    } else s.banked[s.turn] += s.pot;
    s.pot = 0;
    s.turn = 1 - s.turn;
  },
  scores: (s) => (s.banked[s.turn] + s.pot >= s.goal ? (s.turn === 0 ? [1, 0] : [0, 1]) : null),
  bots: {
    hold20: (v) => (v.pot >= 20 ? "hold" : "roll"),
    hold25: (v) => (v.pot >= 25 ? "hold" : "roll"),
  },
};
