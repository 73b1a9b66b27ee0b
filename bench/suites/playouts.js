// Random playouts of Pig to 100, beside OpenSpiel and boardgame.io.

import assert from "node:assert/strict";
import { ask, OPEN_SPIEL, onCores, race, run, SAMELUCK, WORKLOADS } from "../support/programs.js";
import { figure } from "../support/rows.js";

/** @typedef {{games: number, mean: number, variance: number}} Points Those of the first seat. */

const SCRIPTED_GAMES = "20000";

/**
 * Each side has its own dice, so they can agree only within four standard errors.
 * @type {(ours: Points, theirs: Points) => void}
 */
function requireSameMean(ours, theirs) {
  const error = Math.sqrt(ours.variance / ours.games + theirs.variance / theirs.games);
  const gap = Math.abs(ours.mean - theirs.mean);
  assert.ok(gap < 4 * error, `the mean points differ: ${ours.mean} and ${theirs.mean}`);
}

export default function* () {
  const [native, spiel] = race(
    5,
    () => ask(onCores(1, WORKLOADS, "pig", "200000")),
    () => ask(onCores(1, ...OPEN_SPIEL, "pig", "20000")),
  );
  requireSameMean(native, spiel);
  const [ourGames, theirGames] = [native, spiel].map(({ games, seconds }) => games / seconds);
  yield {
    work: "Random Pig, native",
    ours: figure(ourGames, "games/s"),
    beside: `${figure(theirGames, "games/s")}, OpenSpiel`,
    ratio: ourGames / theirGames,
    atLeast: 10,
  };

  const simulate = ["--simulate", SCRIPTED_GAMES, "--seed", "bench", "--json"];
  const [scripted, reducer] = race(
    3,
    () => run(onCores(1, SAMELUCK, "odds", "bench/ours/pig.ts", "--policy", "random", ...simulate)),
    () => ask(onCores(1, "node", "bench/peers/boardgame.js", "500")),
  );
  const { moves, mean } = ask([WORKLOADS, "pig-moves", SCRIPTED_GAMES]);
  assert.equal(JSON.parse(scripted.output).mean[0], mean);
  requireSameMean(native, reducer);
  const ourMoves = moves / scripted.seconds;
  const theirMoves = reducer.moves / reducer.seconds;
  yield {
    work: "Random Pig, TypeScript in the binary",
    ours: figure(ourMoves, "moves/s"),
    beside: `${figure(theirMoves, "moves/s")}, boardgame.io`,
    ratio: ourMoves / theirMoves,
    atLeast: 40,
  };
}
