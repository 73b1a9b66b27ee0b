// Both seats choose in secret, but the first choice is announced before the second is made.
export default {
  id: "signs",
  version: 1,
  seats: 2,
  setup: () => ({ first: null, rounds: 0, wins: 0 }),
  turn: (s) => (s.first === null ? 0 : 1),
  actions: () => [0, 1, 2],
  step(s, sign, _luck, emit) {
    if (s.first === null) {
      s.first = sign;
      emit({ type: "chose", sign });
      return;
    }
    emit({ type: "shown", signs: [s.first, sign] });
    s.wins += Number(s.first === (sign + 1) % 3);
    s.first = null;
    s.rounds++;
  },
  view: (s, seat) => ({ mine: seat === 0 ? s.first : null, wins: s.wins }),
  redeal(s, seat, luck) {
    if (seat === 1 && s.first !== null) s.first = luck.below(3);
  },
  scores: (s) => (s.rounds === 3 ? [s.wins, 0] : null),
};
