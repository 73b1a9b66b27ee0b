// Rust's differential test holds that language to the same bits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { exponential, loot, lootTable, normal, sfc32, weightedFloat, wideInt } from "sameluck";

const SAFE = Number.MAX_SAFE_INTEGER;
const DRAWS = 40_000;

/** Each condition must hold as often as its probability says, within 4.5 standard deviations. */
function assertShares(draw, expected) {
  const rng = sfc32("shares");
  const values = Array.from({ length: DRAWS }, () => draw(rng));
  for (const [holds, probability] of expected) {
    const count = values.filter(holds).length;
    const room = 4.5 * Math.sqrt(DRAWS * probability * (1 - probability));
    assert.ok(Math.abs(count - DRAWS * probability) <= room, `${holds}: ${count} of ${DRAWS}`);
  }
}

test("normal has the tabulated shares", () => {
  const below = { "-3": 0.00135, "-2": 0.02275, "-1": 0.15866, 0: 0.5, 0.5: 0.69146, 2.5: 0.99379 };
  const shares = Object.entries(below).map(([z, share]) => [(x) => x < 10 + 2 * z, share]);
  assertShares((rng) => normal(rng, 10, 2), shares);
  assert.equal(normal(sfc32(1), 3, 0), 3);
});

test("exponential is the engine's logarithm to two units in the last place", () => {
  const rng = sfc32("log");
  for (const f of [0, 2 ** -53, 0.3, 0.5, 1 - 2 ** -53, ...Array.from({ length: 5000 }, rng)]) {
    const expected = -Math.log(1 - f) / 4;
    assert.ok(
      Math.abs(exponential({ next: () => f }, 4) - expected) <= expected * 2 ** -51,
      `${f}`,
    );
  }
});

test("wideInt reaches the whole range, and its low bits are even-handed", () => {
  assertShares(
    (rng) => wideInt(rng, -SAFE, SAFE),
    [
      [Number.isSafeInteger, 1],
      [(x) => x < 0, 1 / 2],
      [(x) => x > 2 ** 52, 1 / 4],
      [(x) => x % 2, 1 / 2],
      [(x) => x % 3, 2 / 3],
    ],
  );
  // Neither end is at the edge of a block.
  const low = -(2 ** 26);
  const span = 3 * 2 ** 29;
  assertShares(
    (rng) => wideInt(rng, low, low + span - 1) - low,
    [
      [(x) => x >= 0 && x < span, 1],
      [(x) => x < 2 ** 26, 1 / 24],
      [(x) => x % 3, 2 / 3],
    ],
  );
});

test("fractional weights and loot tables have their shares", () => {
  for (const weights of [
    [0.1, 0, 0.25, 0.65],
    [Math.PI, Math.E, 0, 1e-2],
    [1e300, 3e300],
    [5e-324, 0, 5e-324],
  ]) {
    const total = weights.reduce((sum, weight) => sum + weight);
    const shares = weights.map((weight, i) => [(index) => index === i, weight / total]);
    const table = JSON.parse(JSON.stringify(lootTable(weights)));
    assertShares((rng) => weightedFloat(rng, weights), shares);
    assertShares((rng) => loot(rng, table), shares);
  }
});

test("a bad argument is named, and uses no word", () => {
  const rng = sfc32("a");
  for (const [draw, args, message] of [
    [weightedFloat, [[1, -0.5]], /a weight must be .*-0.5/],
    [weightedFloat, [["1"]], /a weight must be/],
    [weightedFloat, [[0, 0]], /total above 0/],
    [weightedFloat, [[1e308, 1e308]], /finite total/],
    [weightedFloat, [{ a: 1 }], /must be a list/],
    [loot, [[1, 2]], /lootTable/],
    [wideInt, [0, 2 ** 53], /wideInt needs/],
    [wideInt, [2, 1], /wideInt needs/],
    [normal, [0, -1], /deviation/],
    [normal, [Number.NaN], /finite mean/],
    [exponential, [0], /rate above 0/],
  ]) {
    assert.throws(() => draw(rng, ...args), message);
  }
  assert.throws(() => lootTable([]), /total above 0/);
  assert.deepEqual(rng.state(), sfc32("a").state());
});
