// Rollback netcode at its worst: on every tick of a 60 Hz game, go back 8 ticks and play them again.

import { join } from "node:path";
import { Session } from "sameluck";
import swarm from "../ours/swarm.js";
import { built, median, mouseAt, timeOf } from "../support/games.js";
import { ask, ROOT, temporaryFolder } from "../support/programs.js";
import { figure } from "../support/rows.js";

const DEPTH = 8;
const TEN_MINUTES = 36_000;
const FRAME_MILLISECONDS = 1000 / 60;

/** Gives a tick of a game that is `steps` old, with a snapshot after each step. @param {number} steps */
function rollingBackAfter(steps) {
  const session = new Session(swarm, { seed: "bench", options: { ticks: TEN_MINUTES } });
  while (session.steps() < steps) session.act(mouseAt(session.steps()));
  const snapshots = [session.snapshot()];
  const play = () => {
    session.act(mouseAt(session.steps()));
    snapshots.push(session.snapshot());
  };
  for (let tick = 0; tick < DEPTH; tick++) play();
  return () => {
    session.rewind(snapshots.splice(0)[0]);
    for (let again = 0; again <= DEPTH; again++) play();
  };
}

/** @type {(work: string, early: number, late: number) => import("../support/rows.js").Row[]} */
const rowsOf = (work, early, late) => [
  {
    work: `A tick with a rollback of 8, ${work}, after 10 minutes`,
    ours: figure(late, "ms"),
    beside: `${figure(early, "ms")}, at the start`,
    ratio: late / early,
    atMost: 1.5,
  },
  {
    work: "The same, within a frame",
    ours: figure(late, "ms"),
    beside: `${figure(FRAME_MILLISECONDS, "ms")}, a frame`,
    ratio: late / FRAME_MILLISECONDS,
    atMost: 1,
  },
];

export default async function* () {
  const young = rollingBackAfter(0);
  const old = rollingBackAfter(TEN_MINUTES - 400);
  const early = [];
  const late = [];
  for (let tick = 0; tick < 300; tick++) {
    early.push(await timeOf(young));
    late.push(await timeOf(old));
  }
  yield* rowsOf("300 balls in Node", median(early), median(late));

  const native = ask([
    ...["cargo", "run", "--quiet", "--locked", "--release", "--example", "rollback"],
    ...["--manifest-path", join(ROOT, "bench/rollback/Cargo.toml")],
    ...["--target-dir", join(ROOT, "target/rollback")],
  ]);
  for (const [work, times] of [
    ["300 balls in Rust", native.list],
    ["300 entities of hecs", native.hecs],
  ]) {
    yield* rowsOf(work, times.early, times.late);
    yield {
      work: "The same, beside GGRS",
      ours: figure(times.late, "ms"),
      beside: `${figure(times.ggrs, "ms")}, its sync test, which records no replay`,
      ratio: times.late / times.ggrs,
    };
  }

  const { load } = await built("matter.js", temporaryFolder());
  const sealed = new Session(await load(), { seed: "bench" });
  const played = await timeOf(() => {
    while (sealed.steps() < 3600) sealed.act(mouseAt(sealed.steps()));
  });
  const rewound = await timeOf(() => sealed.rewind(sealed.snapshot()));
  yield {
    work: "One rewind after a minute of matter-js, sealed",
    ours: figure(rewound, "ms"),
    beside: `${figure(played, "ms")}, playing that minute`,
    ratio: rewound / played,
  };
}
