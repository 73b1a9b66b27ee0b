// Exact odds: tic-tac-toe beside OpenSpiel, and the bundled games against their allowed times.

import assert from "node:assert/strict";
import { ask, OPEN_SPIEL, onCores, race, WORKLOADS } from "../support/programs.js";
import { figure } from "../support/rows.js";

/** Each has its options, its allowed seconds, and its known house edge. */
/** @type {[string, string[], number, number | null][]} */
const GAMES = [
  ["craps", [], 1, 7 / 495],
  ["roulette", ['wheel="american"', 'bet="split"'], 1, 1 / 19],
  ["slots", [], 1, 233 / 4000],
  ["crazy-eights", [], 1, null],
  ["blackjack", ["hands=2"], 10, 0.00570388],
  ["blackjack", ["hands=4"], 300, 0.00511734],
];

export default function* () {
  const [ours, spiel] = race(
    5,
    () => ask(onCores(1, WORKLOADS, "tic-tac-toe")),
    () => ask(onCores(1, ...OPEN_SPIEL, "tic-tac-toe")),
  );
  assert.equal(ours.fraction, "187/630");
  assert.ok(Math.abs(ours.mean - spiel.mean) < 1e-12, `OpenSpiel's mean is ${spiel.mean}`);
  yield {
    work: "Exact mean of random tic-tac-toe",
    ours: figure(1000 * ours.seconds, "ms"),
    beside: `${figure(1000 * spiel.seconds, "ms")}, OpenSpiel in floats`,
    ratio: spiel.seconds / ours.seconds,
    atLeast: 10,
  };

  for (const [game, options, allowed, known] of GAMES) {
    const { seconds, edge, mebibytes } = ask(onCores(1, WORKLOADS, "odds", game, ...options));
    assert.equal(edge?.toFixed(8), known?.toFixed(8), `the house edge of ${game}`);
    yield {
      work: `${known ? "Exact odds of" : "Refusing"} ${[game, ...options].join(", ")}`,
      ours: `${figure(1000 * seconds, "ms")}, ${figure(mebibytes, "MiB")}`,
      beside: figure(allowed, "s allowed"),
      ratio: seconds / allowed,
      atMost: 1,
    };
  }
}
