// Exact odds: tic-tac-toe beside OpenSpiel, and the bundled games against their allowed times.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  ask,
  OPEN_SPIEL,
  onCores,
  ROOT,
  race,
  run,
  SAMELUCK,
  WORKLOADS,
} from "../support/programs.js";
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

/** JavaScript rules in `testdata/odds`, each with its flags, its allowed seconds, and its known mean. */
/** @type {[string, string[], number, number][]} */
const SCRIPTS = [
  ["baccarat", [], 5, (-20 * 114753351728) / 10847218479825],
  ["pig", ["--policy", "best", "--float"], 20, 0.5305927],
  ["slot", ["--float"], 20, 0.97045769 - 1],
  ["blackjack", [], 20, -2 * 0.00333492],
  ["risk", [], 5, 0.567593],
  ["mines", [], 5, -1],
  ["three-card-poker", [], 60, -686689 / 20358520],
  ["yahtzee", ["--option", "boxes=6", "--float"], 300, 71.95153],
];

/** Each has its allowed seconds, and what its refusal must say. */
/** @type {[string, number, RegExp][]} */
const REFUSED = [
  ["yahtzee", 15, /more than \d+ states/],
  ["wrong-key", 120, /same mergeKey/],
];

/** Every spin of the rules in `twenty-lines.js`, with nothing but a loop around them. */
const BARE_LOOP = `const { default: game } = await import("./testdata/odds/twenty-lines.js");
let stops = 0;
const luck = { below(count) { const stop = stops % count; stops = (stops - stop) / count; return stop; } };
let sum = 0;
for (let spin = 0; spin < 32 ** 5; spin++) {
  const state = game.setup();
  stops = spin;
  game.step(state, "spin", luck);
  sum += game.scores(state)[0];
}
console.log(1 + sum / 20 / 32 ** 5);`;

/** Runs a command, and prints the most memory that it or a process of its own has held, in KiB. */
const WITH_MEMORY = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;

export default function* () {
  for (const [game, flags, allowed, known] of SCRIPTS) {
    const command = [SAMELUCK, "odds", `testdata/odds/${game}.js`, "--json", ...flags];
    const { seconds, output } = run(onCores(2, "python3", "-c", WITH_MEMORY, ...command));
    const [{ mean, expected }, kibibytes] = output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const [times, outOf = 1] = expected?.[0].split("/") ?? mean;
    assert.ok(Math.abs(times / outOf - known) < 5e-7, `the mean of ${game} is ${times / outOf}`);
    assert.ok(kibibytes < (game === "yahtzee" ? 2 : 1) << 20, `${game} takes ${kibibytes} KiB`);
    yield {
      work: `Odds of ${[`${game}.js`, ...flags].join(" ")}`,
      ours: `${figure(1000 * seconds, "ms")}, ${figure(kibibytes / 1024, "MiB")}`,
      beside: figure(allowed, "s allowed"),
      ratio: seconds / allowed,
      atMost: 1,
    };
  }

  const reels = run(onCores(2, SAMELUCK, "odds", "testdata/odds/twenty-lines.js", "--json"));
  const bare = run(onCores(1, process.execPath, "--input-type=module", "--eval", BARE_LOOP));
  assert.deepEqual(JSON.parse(reels.output).return_to_player, ["18007705/16777216"]);
  assert.ok(Math.abs(Number(bare.output) - 18007705 / 16777216) < 1e-12, bare.output);
  yield {
    work: "Odds of twenty-lines.js, on two cores",
    ours: figure(reels.seconds, "s"),
    beside: `${figure(bare.seconds, "s")}, a bare loop on one`,
    ratio: reels.seconds / bare.seconds,
    atMost: 2,
  };

  for (const [game, allowed, reason] of REFUSED) {
    const started = performance.now();
    const { stderr } = spawnSync(SAMELUCK, ["odds", `testdata/odds/${game}.js`, "--float"], {
      cwd: ROOT,
      encoding: "utf8",
    });
    const seconds = (performance.now() - started) / 1000;
    assert.match(stderr, reason);
    yield {
      work: `Refusing ${game}.js`,
      ours: figure(seconds, "s"),
      beside: figure(allowed, "s allowed"),
      ratio: seconds / allowed,
      atMost: 1,
    };
  }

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
