// Real games, built and played for a benchmark.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, run, SAMELUCK } from "./programs.js";

/** @param {string} name A file under testdata/games. */
export const sourceOf = (name) => join(ROOT, "testdata/games", name);

/**
 * Builds sealed rules into `folder`.
 * @param {string} name
 * @param {string} folder
 */
export async function built(name, folder) {
  const file = join(folder, `${name.replace(/\W/g, "-")}.mjs`);
  run([SAMELUCK, "build", sourceOf(name), "--out", file]);
  /** @type {import("sameluck/sealed").Loader} */
  const load = (await import(pathToFileURL(file).href)).default;
  return { file, load };
}

/** Where a wandering mouse is. @param {number} tick */
export const mouseAt = (tick) =>
  [400 + 380 * Math.sin(tick / 47), 450 + 140 * Math.cos(tick / 29)].map(Math.round);

/** How long `work` takes, in milliseconds. @param {() => unknown} work */
export async function timeOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @param {number[]} numbers */
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
