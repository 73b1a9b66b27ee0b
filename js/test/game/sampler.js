// A game that uses every kind of draw. `crates/sameluck/tests/core/session.rs` has its twin.

export default {
  id: "sampler",
  version: 1,
  options: {
    rounds: { default: 20, min: 1, max: 100 },
    deck: { default: "small", choices: ["small", "large"] },
  },
  setup(luck, options, emit) {
    const deck = Array.from({ length: options.deck === "large" ? 52 : 6 }, (_, card) => card);
    emit("dealt");
    return { left: options.rounds, deck: luck.shuffle(deck), drawn: [] };
  },
  actions: () => [
    { do: "draw", scale: 1 },
    { do: "draw", scale: 1e-7 },
    { do: "stream", name: "é🎲" },
    { do: "stream", name: "__proto__" },
    { do: "fail", how: "never" },
  ],
  allows: (_, action) => !(action.scale < 0),
  step(state, action, luck, emit) {
    emit(--state.left, 0);
    if (action.do === "stream") state.drawn = [luck.stream(action.name).next()];
    if (action.do !== "draw") return;
    state.drawn = [
      luck() * action.scale,
      luck.float(-1, 1e21),
      luck.below(2e9),
      luck.belowUnbiased(2e9),
      luck.int(-3, 3),
      Number(luck.chance(0.3)),
      Number(luck.ratio(1, 3)),
      luck.pick(state.deck),
      luck.weighted([1, 0, 5]),
      luck.sample(state.deck, 3)[2],
    ];
  },
  scores: (state) => (state.left === 0 ? [state.deck[0]] : null),
};
