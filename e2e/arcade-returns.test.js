// The tables' copies of the odds and of the roulette layout, against the engine and the rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  BLACKJACK_RETURNS,
  CRAPS_RETURNS,
  rouletteOdds,
  SLOTS_RETURN,
} from "../js/src/arcade/games/casino/returns.js";
import { Layout } from "../js/src/arcade/games/roulette/layout.js";
import { LocalTable } from "../js/src/arcade/shell/table.js";
import { loadWasmGame } from "../js/src/game/wasm-host.js";
import { ROOT, sameluck } from "./support/binary.js";
import { blackjackReturn } from "./support/blackjack-return.js";

const roulette = await loadWasmGame(
  readFileSync(join(ROOT, "crates/sameluck-games/modules/roulette.wasm")),
);
const { wheel: wheels, bet: bets } = roulette.openHost().info.options;

function exactReturn(game, options = {}) {
  const flags = Object.entries(options).flatMap((option) => ["--option", option.join("=")]);
  return JSON.parse(sameluck(["odds", game, "--json", ...flags])).return_to_player[0];
}

test("craps and slots show the engine's returns", () => {
  for (const bet of ["pass", "dont-pass"]) {
    assert.equal(CRAPS_RETURNS[bet], exactReturn("craps", { bet }));
  }
  assert.equal(SLOTS_RETURN, exactReturn("slots"));
});

test("blackjack shows the engine's return, and for more hands that of a model", () => {
  const [paid, staked] = exactReturn("blackjack").split("/").map(BigInt);
  const exact = Number((paid * 10n ** 15n) / staked) / 1e15;
  assert.ok(Math.abs(blackjackReturn(2) - exact) < 1e-12, "the model agrees with the engine");
  const rounded = [exact, blackjackReturn(3), blackjackReturn(4)].map((share) => +share.toFixed(8));
  assert.deepEqual(Object.values(BLACKJACK_RETURNS), rounded);
});

for (const wheel of wheels.choices) {
  test(`the ${wheel} layout has the rules' spots and the engine's returns`, () => {
    const { spots } = new Layout(wheel, false);
    for (const bet of bets.choices) {
      const { view } = new LocalTable(roulette, { seed: "1", options: { wheel, bet } }).frame;
      const own = spots.filter((spot) => spot.bet === bet).map((spot) => [spot.name, spot.pockets]);
      assert.deepEqual(own.sort(), view.spots.sort(), bet);
      const expected = { pays: view.pays, returns: exactReturn("roulette", { wheel, bet }) };
      assert.deepEqual(rouletteOdds(wheel, bet), expected, bet);
    }
  });

  test(`a click or the arrow keys reach every spot of the ${wheel} layout`, () => {
    for (const layout of [new Layout(wheel, false), new Layout(wheel, true)]) {
      const reached = new Set([layout.spots[0]]);
      for (const spot of reached) {
        assert.equal(layout.at(...layout.centre(spot)), spot);
        for (const arrow of [
          [1, 0],
          [-1, 0],
          [0, 1],
          [0, -1],
        ]) {
          reached.add(layout.beside(spot, arrow) ?? spot);
        }
      }
      assert.equal(reached.size, layout.spots.length);
    }
  });
}
