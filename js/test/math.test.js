import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as portable from "sameluck/math";
import { digests, samples } from "./math/samples.js";

const fromHere = (path) => new URL(path, import.meta.url);
const read = (path) => readFileSync(path, "utf8");
const vectors = process.env.MATH_VECTORS ?? fromHere("../../testdata/vectors/math.json");
const { functions } = JSON.parse(read(vectors));

const SMALLEST_NORMAL = 2 ** -1022;

function lastPlace(x) {
  const next = Float64Array.of(Math.abs(x));
  new BigUint64Array(next.buffer)[0]++;
  return next[0] - Math.abs(x);
}

/** The largest error, in units of the last place. */
const worstError = (fn, cases) =>
  cases.reduce((worst, [args, nearest, rest]) => {
    return Math.max(worst, Math.abs((fn(...args) - nearest) / lastPlace(nearest) - rest));
  }, 0);

const SIZES = [0, 5e-324, 1e-300, 0.5, 1, 2, 3, 1e300, Number.MAX_VALUE, Infinity];
const SPECIAL = [NaN, ...SIZES, ...SIZES.map((size) => -size)];

for (const [name, fn] of Object.entries(portable)) {
  test(`${name} is accurate`, (t) => {
    const isNormal = ([, nearest]) => Math.abs(nearest) > SMALLEST_NORMAL;
    const normal = worstError(fn, functions[name].filter(isNormal));
    const all = worstError(fn, functions[name]);
    t.diagnostic(`${name}: ${normal.toFixed(3)}, or with subnormal results ${all.toFixed(3)}`);
    assert.ok(normal < 0.65 && all < 1);
  });

  test(`${name} treats special values as Math does, and is close to it elsewhere`, () => {
    const grid = SPECIAL.flatMap((x) => SPECIAL.map((y) => [x, y]));
    const loose = [[], [null], ["0.75", "3"], ["x", 1], [true, true]];
    for (const args of [...grid, ...loose, ...samples(name)]) {
      const ours = fn(...args);
      const theirs = Math[name](...args);
      const isOrdinary = Number.isFinite(theirs) && theirs !== 0 && typeof ours === "number";
      const isClose = isOrdinary && Math.abs(ours - theirs) <= 2 * lastPlace(theirs);
      if (!isClose) assert.equal(ours, theirs, `${name}(${args}) is ${ours}, not ${theirs}`);
    }
  });
}

test("the accuracy check notices an error of one place", () => {
  assert.ok(worstError((x) => portable.sin(x) * (1 + 2 ** -52), functions.sin) > 1);
});

test("results that a double can hold are exact", () => {
  const { pow, log2, log10, cbrt, hypot } = portable;
  let power = 5e-324;
  for (let n = -1074; n < 1024; n++, power *= 2) {
    assert.deepEqual([pow(2, n), log2(power)], [power, n]);
  }
  for (let n = 0; n <= 22; n++) assert.deepEqual([pow(10, n), log10(+`1e${n}`)], [+`1e${n}`, n]);
  for (let n = 1; n < 2000; n++) {
    assert.deepEqual([pow(-n, 3), cbrt(n * n * n), pow(n * n, 1.5)], [-n * n * n, n, n * n * n]);
    assert.deepEqual([hypot(3 * n, 4 * n), hypot(2 * n, -3 * n, 6 * n)], [5 * n, 7 * n]);
  }
});

test("every result keeps its bits", () => {
  assert.deepEqual(
    digests(),
    JSON.parse(read(fromHere("../../testdata/vectors/math-bits.json"))).digests,
  );
});

test("the source uses only exact operations and its own files", () => {
  const folder = fromHere("../src/math/");
  for (const file of readdirSync(folder)) {
    const code = read(new URL(file, folder)).replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, "");
    assert.doesNotMatch(
      code,
      /\*\*|Math\b(?!\.(abs|floor|round|min|max|sqrt)\()|from "(?!\.\/)/,
      file,
    );
  }
});
