// Sealed code against the same code run by Node as it is, on seeded inputs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { sfc32 } from "sameluck";
import { resultOf } from "./sealed/project.js";

process.env.TZ = "UTC";
const AsyncFunction = (async () => {}).constructor;

/** Runs `body`, which may await, both ways. Its `input` is JSON data. */
async function assertSameSealed(body, input = null) {
  const unsealed = await new AsyncFunction("input", `"use strict"; ${body}`)(input);
  const top = `const input = ${JSON.stringify(input)}; let outcome; async function run() { ${body} }`;
  const step =
    "const result = {}; run().then((value) => { result.value = value; }); return result;";
  const sealed = await resultOf(top, step);
  assert.equal(sealed.value.length, unsealed.length);
  for (const [index, value] of unsealed.entries()) assert.deepEqual(sealed.value[index], value);
}

test("a sort compares the same pairs as V8, whatever the comparator", async () => {
  const luck = sfc32("sorting");
  const lists = Array.from({ length: 125 }, (_, round) => {
    const length = round < 100 ? round : luck.int(100, 1500);
    const keys = Array.from({ length }, () => luck.below(luck.pick([3, 50, 1000])));
    // Long ordered stretches make a merge gallop.
    for (let start = 0; round % 2 && start < length; start += 200) {
      const stretch = keys.slice(start, start + luck.below(200)).sort((a, b) => a - b);
      keys.splice(start, stretch.length, ...(luck.chance(0.3) ? stretch.reverse() : stretch));
    }
    return keys;
  });
  const body = `
    let word = 1;
    const comparators = [
      (a, b) => a - b, (a, b) => (a < b ? -1 : 0), (a, b) => (a < b ? -1 : 1), (a, b) => (a > b ? 1 : -1),
      (a, b) => a > b, (a, b) => (a % 7 ? b - a : NaN), () => (word = (word * 48271) % 2147483647) - 2 ** 30,
      (a, b) => ((word = (word * 48271) % 2147483647) % 20 ? a - b : b - a),
    ];
    return input.flatMap((keys) => comparators.map((compare) => {
      let trail = 0;
      const order = keys.map((_, i) => i).sort((a, b) => {
        trail = (trail * 31 + a * 1501 + b) % 1000003;
        return compare(keys[a], keys[b]);
      });
      return [trail, order.join(), Int16Array.from(keys).sort(compare).join()].join(" ");
    }));`;
  await assertSameSealed(body, lists);
});

test("every way to a sort leads to one that puts undefined and holes last", async () => {
  await assertSameSealed(`
    const by = (a, b) => (a < b ? -1 : 0), { sort } = Array.prototype, name = "so" + "rt";
    class List extends Array { sort(by) { return super.sort(by); } }
    const own = new (class { sort() { return 3; } })().sort();
    return [sort.call([3, 1, 2], by), [3, 1, 2][name](by), [...new List(3, 1, 2).sort(by)], [3, 1, 2].toSorted(by),
      Function("by", "return [3, 1, 2].sort(by)")(by), [3, undefined, , 1].sort(by), [10, 9].sort(), own];`);
});

test("classes and functions keep their names", async () => {
  await assertSameSealed(`
    class Orc { split() { return new Orc(); } static of() { return Orc; } }
    function input2() {} const arrow = () => {}, Made = class {}; let late; late = function () {};
    const inner = (() => { class Orc {} function run() {} return [Orc.name, run.name]; })();
    return [new Orc().split().constructor.name, input2.name, arrow.name, Made.name, late.name, inner,
      { method() {} }.method.name, (async function waits() {}).name];`);
});

test("promises settle in the language's order", async () => {
  const luck = sfc32("promises");
  const leaves = ["1", "Promise.resolve(2)", "Promise.reject(3)", "({ then: (go) => go(4) })"];
  let label = 0;
  const expression = (depth) => {
    if (depth === 0) return luck.pick(leaves);
    const inner = () => expression(luck.below(depth));
    const log = `log.push(${label++})`;
    return luck.pick([
      () => `(async () => { ${log}; const value = await ${inner()}; ${log}; return value; })()`,
      () =>
        `(async () => { try { return await ${inner()}; } catch (error) { ${log}; return -error; } })()`,
      () => `Promise.resolve(${inner()}).then(() => (${log}, ${inner()}))`,
      () => `Promise.resolve(${inner()}).catch(() => ${log})`,
      () => `Promise.resolve(${inner()}).finally(() => ${log})`,
      () => `Promise.${luck.pick(["all", "race", "allSettled"])}([${inner()}, ${inner()}])`,
      () => `Promise.any([${inner()}, ${inner()}]).catch((error) => error.errors)`,
      () => `new Promise((go) => queueMicrotask(() => (${log}, go(${inner()}))))`,
    ])();
  };
  const chains = Array.from({ length: 150 }, () => expression(4));
  await assertSameSealed(`const log = []; return [await Promise.allSettled([${chains}]), log];`);
  await assertSameSealed(`
    async function* count() { for (let i = 0; i < 3; i++) yield await i; }
    const seen = []; for await (const i of count()) seen.push(i); return seen;`);
});

test("dates read, print and clone as in Node under UTC", async () => {
  const luck = sfc32("dates");
  const two = (most) => `${luck.int(0, most)}`.padStart(2, "0");
  const time = () => `${two(24)}:${two(59)}${luck.pick(["", `:${two(59)}`])}`;
  const month = () => luck.pick(["Jan", "February", "mar", "Sept", "DEC"]);
  const texts = Array.from({ length: 1500 }, () => {
    const year = luck.int(1900, 2100);
    const day = luck.int(1, 31);
    const zone = luck.pick(["", "Z", "+05:30", "-01:00"]);
    return luck.pick([
      `${year}-${`${luck.int(1, 12)}`.padStart(2, "0")}-${`${day}`.padStart(2, "0")}`,
      `${year}-02-${luck.int(27, 32)}T${time()}${zone}`,
      `${year}-10-23T12:30:15.${luck.int(0, 99999)}${zone}`,
      `${month()} ${day}, ${year} ${time()}`,
      `Sat, ${day} ${month()} ${year} ${time()} GMT-0230`,
      `${luck.int(1, 12)}/${day}/${year}, ${luck.int(1, 12)}:05:09 ${luck.pick(["AM", "pm"])}`,
      `${year}/${luck.int(1, 13)}/${day}`,
    ]);
  });
  const body = `return input.map((text) => {
    const date = structuredClone(new Date(text));
    return [text, +date, date.getDate(), String(date), date.toLocaleString("en-US"), date instanceof Date];
  });`;
  await assertSameSealed(body, ["2026-02-30", "0050-01-01", "2026", ...texts]);
});

test("texts and numbers follow American English", async () => {
  const luck = sfc32("locale");
  const letters = [..."aAbBzZeéÉèëñoöOç09 _-.,'!"];
  const word = () => Array.from({ length: luck.below(5) }, () => luck.pick(letters)).join("");
  const pairs = Array.from({ length: 3000 }, () => [word(), word()]);
  const numbers = Array.from(
    { length: 500 },
    () => (luck.int(-99999, 99999) / 1000) * 10 ** luck.int(-5, 20),
  );
  const body = `
    const ways = [undefined, { sensitivity: "base" }, { sensitivity: "accent" }, { numeric: true }];
    const forms = [undefined, { maximumFractionDigits: 0 }, { minimumFractionDigits: 2, maximumFractionDigits: 2 },
      { minimumIntegerDigits: 3, useGrouping: false }];
    return [
      input.pairs.map(([a, b]) => [a, b, ...ways.map((way) => a.localeCompare(b, "en", way))].join("|")),
      [...input.numbers, 1.005, -0, NaN, -1 / 0, 1e21, 12345n].map((n) => forms.map((it) => n.toLocaleString("en-US", it))),
    ];`;
  await assertSameSealed(body, { pairs, numbers });
});
