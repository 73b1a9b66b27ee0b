import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import {
  arduino,
  createGenerator,
  createStream,
  daySeed,
  freshSeed,
  mulberry32,
  restoreGenerator,
  seriesSeed,
  sfc32,
  stream,
} from "sameluck";
import { alea } from "sameluck/alea";
import { chacha20 } from "sameluck/chacha20";
import { java } from "sameluck/java";
import { python } from "sameluck/python";
import { seedrandom } from "sameluck/seedrandom";

const here = fileURLToPath(new URL(".", import.meta.url));
const generators = { sfc32, mulberry32, arduino, chacha20, seedrandom, alea, python, java };

const bundle = (contents) =>
  buildSync({
    stdin: { contents, resolveDir: here },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  }).outputFiles[0].text;

const run = (input) =>
  execFileSync(process.execPath, ["--input-type=module"], { input, encoding: "utf8" }).trim();

for (const name of ["sfc32", "mulberry32", "arduino"]) {
  test(`${name} with its draws is at most 1.5 KB minified and gzipped`, (t) => {
    const bytes = gzipSync(bundle(`export { ${name} } from "sameluck";`)).length;
    t.diagnostic(`${name}: ${bytes} bytes`);
    assert.ok(bytes > 500 && bytes <= 1500, `${bytes} bytes`);
  });
}

for (const name of ["chacha20", "seedrandom", "alea", "python", "java"]) {
  test(`in a browser bundle, ${name} is there only when its entry is imported`, () => {
    const program = `import { createGenerator } from "sameluck";
      try { console.log(createGenerator("${name}", "a").word()); }
      catch (error) { console.log(error.message); }`;
    const entry = `import "sameluck/${name}"`;
    assert.ok(run(bundle(program)).includes(entry));
    assert.equal(run(bundle(`${entry}; ${program}`)), `${generators[name]("a").word()}`);
  });
}

test("a seed that loses its fraction warns once", () => {
  const warnings = (code) => {
    const input = `import { arduino, mulberry32, wrappedSeed } from "sameluck"; ${code}`;
    const options = { input, encoding: "utf8", cwd: here };
    return spawnSync(process.execPath, ["--input-type=module"], options).stderr;
  };
  assert.match(warnings("mulberry32(0.25); mulberry32(0.75); arduino(1.5);"), /^.*0\.25.*\n$/);
  assert.match(warnings("arduino(0.75);"), /the seed 0\.75 loses its fraction/);
  assert.equal(warnings('mulberry32(-5).fork(); arduino("0.25"); arduino(wrappedSeed(0.25));'), "");
});

test("names that a library's own seeding confuses have different streams", () => {
  for (const [generator, names] of [
    [java, ["Aa", "BB"]],
    [seedrandom, ["a1", "aб"]],
  ]) {
    assert.equal(generator(names[0]).word(), generator(names[1]).word());
    assert.notEqual(...names.map((name) => stream(generator, "seed", name).word()));
  }
});

test("require gives the same functions as import", () => {
  const require = createRequire(import.meta.url);
  assert.equal(require("sameluck").mulberry32, mulberry32);
  assert.equal(require("sameluck/chacha20").chacha20, chacha20);
});

for (const [name, generator] of Object.entries(generators)) {
  test(`${name} stands in for Math.random, and its draws need no this`, () => {
    const random = generator("a");
    const { next } = generator("a");
    assert.deepEqual([0, 1, 2].map(random), [next(), next(), next()]);
  });

  test(`${name} reads a whole number as its digits, and refuses what is no seed`, () => {
    const seeding = generator === seedrandom ? "number" : undefined;
    assert.deepEqual(generator(4711).state(), createGenerator({ name, seeding }, "4711").state());
    assert.deepEqual(stream(generator, 1, "a").state(), createStream(name, "1", "a").state());
    for (const seed of [undefined, null, Number.NaN, Number.POSITIVE_INFINITY, {}, [1], true]) {
      assert.throws(() => generator(seed), /a seed needs text or a whole number/);
    }
  });

  test(`${name} refuses arguments of the wrong type, and uses no word`, () => {
    const rng = generator("a");
    const before = rng.state();
    for (const [draw, ...args] of [
      ["below"],
      ["below", 2.5],
      ["below", "6"],
      ["below", 6n],
      ["belowUnbiased", Number.NaN],
      ["int", 1],
      ["int", "1", "6"],
      ["int", 0.5, 1.5],
      ["int", 2 ** 53, 2 ** 53],
      ["float", "0", 1],
      ["float", null, 1],
      ["chance"],
      ["chance", "0.5"],
      ["ratio", 0.5, 2],
      ["pick"],
      ["pick", new Set([1])],
      ["weighted", [0.5, 0.5]],
      ["weighted", [2, -1]],
      ["weighted", { a: 1 }],
      ["shuffle", "abc"],
      ["shuffle", new Set([1, 2])],
      ["shuffle", Object.freeze([1, 2])],
      ["sample", [1, 2], -1],
      ["sample", [1, 2]],
    ]) {
      const isClear = (error) => error instanceof RangeError || error instanceof TypeError;
      assert.throws(() => rng[draw](...args), isClear, `${draw}(${args})`);
    }
    assert.deepEqual(rng.state(), before);
  });
}

test("shuffle works in place, and sample leaves its list alone", () => {
  const list = Uint8Array.of(0, 1, 2, 3, 4, 5);
  assert.deepEqual(sfc32("a").sample(list, 6).sort(), [...list]);
  assert.deepEqual([...list], [0, 1, 2, 3, 4, 5]);
  assert.equal(sfc32("a").shuffle(list), list);
  assert.deepEqual([...list], sfc32("a").shuffle([0, 1, 2, 3, 4, 5]));
});

test("a damaged state is rejected", () => {
  const { damaged } = JSON.parse(readFileSync(`${here}../../testdata/vectors/seeds.json`));
  for (const state of [...damaged, { generator: "sfc32", state: new Array(4) }]) {
    assert.throws(
      () => restoreGenerator(state),
      /damaged|unknown generator/,
      JSON.stringify(state),
    );
  }
});

test("a recipe's fault is named", () => {
  for (const [recipe, message] of [
    [{ name: "xorshift" }, /unknown generator "xorshift"/],
    [{ name: "sfc32", salt: 1 }, /sfc32 takes no salt/],
    [{ name: "mulberry32", salt: -1 }, /a salt is a whole number/],
    [{ name: "mulberry32", seeding: "toString" }, /mulberry32 has no seeding "toString"/],
  ]) {
    assert.throws(() => createGenerator(recipe, "a"), message);
  }
  assert.throws(() => sfc32(1, 2, 3), /four words/);
});

test("fresh seeds are 32 hex digits, and differ", () => {
  const seeds = Array.from({ length: 100 }, freshSeed);
  for (const seed of seeds) assert.match(seed, /^[0-9a-f]{32}$/);
  assert.equal(new Set(seeds).size, 100);
});

test("the day's seed is today's in UTC unless told otherwise", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: Date.UTC(2026, 9, 23, 23) });
  assert.equal(daySeed(), "2026-10-23");
  assert.equal(daySeed("Europe/Berlin"), "2026-10-24");
  assert.equal(daySeed("UTC", new Date(0)), "1970-01-01");
});

test("bad arguments for a seed are refused", () => {
  assert.throws(() => daySeed("Europe/Atlantis"), /Europe\/Atlantis/);
  assert.throws(() => daySeed(new Date()), /time zone's name first/);
  assert.throws(() => daySeed("UTC", new Date("soon")), /needs a moment/);
  assert.throws(() => seriesSeed("a", -1), /from 0/);
  assert.throws(() => stream(sfc32, "a"), /name must be text/);
});
