// Searching all 2³² seeds of mulberry32, beside the tightest loop in Node.

import assert from "node:assert/strict";
import { mulberry32 } from "sameluck";
import { ask, onCores, race, WORKLOADS } from "../support/programs.js";
import { figure } from "../support/rows.js";

const SEED = 4711;

export default function* () {
  const dice = mulberry32(SEED);
  for (const [what, wanted] of Object.entries({
    "one word": [`u32=${mulberry32(SEED).word()}`],
    "ten dice": Array.from({ length: 10 }, () => `int:1:6=${dice.int(1, 6)}`),
  })) {
    /** @param {number} cores */
    const sweep = (cores) => () => ask(onCores(cores, WORKLOADS, "search", `${cores}`, ...wanted));
    const [one, two] = race(7, sweep(1), sweep(2));
    const node = ask(onCores(1, "node", "bench/peers/search.js", ...wanted));
    assert.ok(node.seeds.includes(SEED));
    assert.deepEqual([one.seeds, two.seeds], [node.seeds, node.seeds]);
    const work = `Search 2³² seeds for ${what}`;
    yield {
      work,
      ours: figure(one.seconds, "s"),
      beside: `${figure(node.seconds, "s")}, a loop in Node`,
      ratio: node.seconds / one.seconds,
      atLeast: 4,
    };
    yield {
      work: `${work}, two cores`,
      ours: figure(two.seconds, "s"),
      beside: "one core",
      ratio: one.seconds / two.seconds,
      atLeast: 1.8,
    };
  }
}
