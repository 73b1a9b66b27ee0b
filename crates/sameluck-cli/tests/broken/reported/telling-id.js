// Each card's id is given before the shuffle, so the id of a face-down card names it.
const RANKS = [1, 2, 3, 4, 5, 6, 7, 8];
export default {
  id: "backs",
  version: 1,
  seats: 2,
  hidden: true,
  setup(luck) {
    const deck = luck.shuffle(RANKS.map((rank, id) => ({ id, rank })));
    return {
      hands: [deck.slice(0, 3), deck.slice(3, 6)],
      rest: deck.slice(6),
      turn: 0,
      points: [0, 0],
    };
  },
  turn: (s) => s.turn,
  actions: (s) => s.hands[s.turn].map((_, i) => i),
  step(s, i) {
    s.points[s.turn] += s.hands[s.turn].splice(i, 1)[0].rank * (s.hands[s.turn].length + 1);
    s.turn = 1 - s.turn;
  },
  view: (s, seat) => ({
    hand: s.hands[seat],
    backs: s.hands[1 - seat].map((c) => c.id),
    points: s.points,
  }),
  redeal(s, seat, luck) {
    const unseen = [...s.hands[1 - seat], ...s.rest];
    const ranks = luck.shuffle(unseen.map((c) => c.rank));
    unseen.forEach((c, i) => {
      c.rank = ranks[i];
    });
  },
  scores: (s) => (s.hands[1].length === 0 ? s.points : null),
};
