// A drawn card is hidden in the view, but its event goes to all seats (emit's seat was forgotten).
export default {
  id: "drawn",
  version: 1,
  seats: 2,
  hidden: true,
  setup: (luck) => ({ deck: luck.shuffle([1, 2, 3, 4, 5, 6, 7, 8]), hands: [[], []], turn: 0 }),
  turn: (s) => s.turn,
  actions: () => ["draw"],
  step(s, _a, _luck, emit) {
    const card = s.deck.pop();
    s.hands[s.turn].push(card);
    emit({ type: "drew", card });
    s.turn = 1 - s.turn;
  },
  view: (s, seat) => ({ hand: s.hands[seat], theirs: s.hands[1 - seat].length }),
  redeal(s, seat, luck) {
    const unseen = luck.shuffle([...s.hands[1 - seat], ...s.deck]);
    s.hands[1 - seat] = unseen.splice(0, s.hands[1 - seat].length);
    s.deck = unseen;
  },
  scores: (s) => (s.hands[1].length === 3 ? s.hands.map((h) => h.reduce((a, b) => a + b)) : null),
};
