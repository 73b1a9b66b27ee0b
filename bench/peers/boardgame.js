// Random playouts of Pig through boardgame.io's reducer. Prints JSON, and times only the games.

import { createRequire } from "node:module";

// Its development checks and its undo stack are off, as for someone who wants speed.
process.env.NODE_ENV = "production";
const { CreateGameReducer, InitializeGame, ProcessGameConfig } = createRequire(import.meta.url)(
  "boardgame.io/internal",
);

const GOAL = 100;

const game = ProcessGameConfig({
  disableUndo: true,
  setup: () => ({ banked: [0, 0], atRisk: 0 }),
  moves: {
    roll({ G, random, events }) {
      const pips = random.D6();
      G.atRisk = pips === 1 ? 0 : G.atRisk + pips;
      if (pips === 1) events.endTurn();
    },
    hold({ G, playerID, events }) {
      G.banked[playerID] += G.atRisk;
      G.atRisk = 0;
      events.endTurn();
    },
  },
  endIf: ({ G }) => G.banked[0] >= GOAL || G.banked[1] >= GOAL,
});
const reducer = CreateGameReducer({ game });

const games = Number(process.argv[2]);
let moves = 0;
let sum = 0;
let squares = 0;
const start = performance.now();
for (let played = 0; played < games; played++) {
  let state = InitializeGame({ game, numPlayers: 2 });
  for (; !state.ctx.gameover; moves++) {
    const playerID = state.ctx.currentPlayer;
    const mayRoll = state.G.banked[playerID] + state.G.atRisk < GOAL;
    const type = mayRoll && Math.random() < 0.5 ? "roll" : "hold";
    state = reducer(state, { type: "MAKE_MOVE", payload: { type, args: [], playerID } });
  }
  sum += state.G.banked[0];
  squares += state.G.banked[0] ** 2;
}
const seconds = (performance.now() - start) / 1000;
const mean = sum / games;
console.log(JSON.stringify({ seconds, games, moves, mean, variance: squares / games - mean ** 2 }));
