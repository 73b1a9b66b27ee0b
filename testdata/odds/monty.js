export default {
  id: "monty",
  version: 1,
  hidden: true,
  setup: (luck) => ({
    doors: luck.shuffle(["car", "goat", "goat"]),
    picked: null,
    opened: null,
    won: null,
  }),
  actions: (s) => (s.picked === null ? [0, 1, 2] : [0, 1, 2].filter((d) => d !== s.opened)),
  step(s, door, luck) {
    if (s.picked !== null) {
      s.won = s.doors[door] === "car";
      return;
    }
    s.picked = door;
    s.opened = luck.pick([0, 1, 2].filter((d) => d !== door && s.doors[d] === "goat"));
  },
  view: ({ picked, opened, won }) => ({ picked, opened, won }),
  redeal(s, _seat, luck) {
    const car = luck.pick([0, 1, 2].filter((d) => d !== s.opened));
    s.doors = s.doors.map((_, d) => (d === car ? "car" : "goat"));
  },
  scores: (s) => (s.won === null ? null : [s.won ? 1 : 0]),
  bots: { switcher: (v, actions) => actions.find((d) => d !== v.picked) },
};
