// Thirty moves of chess.js against a greedy opponent, whose ties lodash and a careless sort decide.
import { Chess } from "chess.js";
import _ from "lodash";
import { sealGame } from "sameluck/sealed";

const WORTH = { p: 1, n: 3, b: 3, r: 5, q: 9 };
const gainOf = (move) => WORTH[move.captured] ?? 0;

export default sealGame({
  id: "greedy-chess",
  version: 1,
  setup: () => ({ board: new Chess(), points: 0, name: _.uniqueId("game") }),
  actions: ({ board }) => board.moves(),
  step(state, move) {
    state.points += gainOf(state.board.move(move));
    const answers = _.shuffle(state.board.moves({ verbose: true }));
    const [best] = answers.sort((a, b) => gainOf(a) < gainOf(b));
    if (best) state.points -= gainOf(state.board.move(best));
  },
  scores: ({ board, points }) => (board.isGameOver() || board.moveNumber() > 30 ? [points] : null),
  fingerprint: ({ board, points, name }) => ({ position: board.fen(), points, name }),
});
