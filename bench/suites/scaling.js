// How the time and the memory of `sameluck verify` grow with its input.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  onCores,
  peakMebibytes,
  race,
  run,
  SAMELUCK,
  temporaryFolder,
  WORKLOADS,
} from "../support/programs.js";
import { figure } from "../support/rows.js";

const GAMES = 20_000;
const CIRCLES = 50_000;

/** A snake that circles, with a new action at each step. @param {number} circles */
function longReplay(circles) {
  const actions = Array(circles).fill(["up", "left", "down", "right"]).flat();
  return JSON.stringify({ sameluck: 1, game: "snake", version: 1, seed: "1", actions });
}

/** The peak while `text` comes through a pipe, `times` over. @type {(text: Buffer, times: number) => Promise<number>} */
async function peakWhileStreaming(text, times) {
  const [program, ...args] = onCores(2, SAMELUCK, "verify", "-");
  const child = spawn(program, args, { stdio: ["pipe", "ignore", "inherit"] });
  for (let time = 0; time < times; time++)
    await new Promise((done) => child.stdin.write(text, done));
  const peak = peakMebibytes(child.pid);
  child.stdin.end();
  assert.deepEqual(await once(child, "exit"), [0, null]);
  return peak;
}

export default async function* () {
  const folder = temporaryFolder();
  const [few, many, short, long] = ["few", "many", "short", "long"].map((n) => join(folder, n));
  run([WORKLOADS, "snake", `${GAMES}`], { into: few });
  const replays = readFileSync(few);
  for (let copy = 0; copy < 10; copy++) appendFileSync(many, replays);
  writeFileSync(short, longReplay(CIRCLES));
  writeFileSync(long, longReplay(10 * CIRCLES));

  /** @param {string} file */
  const timed = (file) => () => run(onCores(1, SAMELUCK, "verify", file), { into: "/dev/null" });
  for (const [work, small, large] of [
    ["Verify 200,000 replays, and 20,000", few, many],
    ["Verify a replay of 2,000,000 steps, and of 200,000", short, long],
  ]) {
    const [once, tenfold] = race(7, timed(small), timed(large)).map(({ seconds }) => seconds);
    const [ours, beside] = [tenfold, once].map((seconds) => figure(1000 * seconds, "ms"));
    yield { work, ours, beside, ratio: tenfold / once, atMost: 11 };
  }

  const small = await peakWhileStreaming(replays, 1);
  const large = await peakWhileStreaming(replays, 100);
  yield {
    work: `Memory to verify 2,000,000 replays (${figure(replays.length / 1e7, "GB")}), and 20,000`,
    ours: figure(large, "MiB"),
    beside: figure(small, "MiB"),
    ratio: large / small,
    atMost: 1.25,
  };
}
