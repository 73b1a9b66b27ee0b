// What sealed code sees. Expected values are Node's own, or those of the package's other parts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, sfc32 } from "sameluck";
import * as math from "sameluck/math";
import { atob, btoa, TextDecoder, TextEncoder } from "../src/sealed/text.js";
import { loaderOf, resultOf, rules } from "./sealed/project.js";

process.env.TZ = "Pacific/Auckland";
const evaluate = (expression) => resultOf("", `return ${expression};`);

test("every way to Math and the clock leads to the sealed ones, and the page keeps its own", async () => {
  const x = Array.from({ length: 999 }, (_, i) => i / 7).find((x) => Math.tan(x) !== math.tan(x));
  const own = () => [Math.tan, Math.random, Date, Date.now, Array.prototype.sort, console.warn];
  const before = [own(), Object.keys(globalThis)];
  const library = `var copy = Math.tan, loadedAt = Date.now();
    var roots = [globalThis, self, global, Function("return this")(), new Function("a", "return this")(), (0, eval)("this")];
    self.leaked = 5; console.warn = null;
    exports.all = (x) => [copy(x), Function("x", "return Math.tan(x)")(x), ...roots.map((root) => root["Ma" + "th"].tan(x))];
    exports.rest = () => [loadedAt, +new Date(), roots[3].Date.now(), performance.now(), leaked];`;
  const [all, rest] = await resultOf(
    "import { all, rest } from 'old';",
    `return [all(${x}), rest()];`,
    {
      "node_modules/old/index.js": library,
    },
  );
  assert.deepEqual(all, Array(8).fill(math.tan(x)));
  assert.deepEqual(rest, [...Array(3).fill(Date.UTC(2000, 0, 1)), 0, 5]);
  assert.deepEqual([own(), Object.keys(globalThis)], before);
});

test("** is the portable pow, and exact on BigInt", async () => {
  const body =
    "let x = 1.1, i = 0, n = 3n; const a = [x]; a[i++] **= 7.3; n **= 40n; return [x ** 7.3, a, i, n];";
  const power = math.pow(1.1, 7.3);
  assert.deepEqual(await resultOf("", body), [power, [power], 1, 3n ** 40n]);
});

test("Math.random is luck in the rules, and touches it nowhere else", async () => {
  const top = "export const early = Math.random(), roll = () => Math.random();";
  const parts =
    "view: roll, bots: { own: (_v, _a, _luck, memory) => { drawn = roll(); return 'go'; } }";
  const load = await loaderOf({
    "rules.js": rules(`${top} export let drawn;`, "return [roll(), luck.next(), roll()];", parts),
  });
  const [game, other, luck] = [await load(), await load(), sfc32("7")];
  const session = new Session(game, { seed: "7" });
  assert.equal(game.early, other.early);
  assert.notEqual(game.roll(), session.view());
  session.act(session.botAction("own"));
  assert.equal(game.drawn, sfc32("7\0bot\u{0}0").next());
  assert.deepEqual(session.state().result, [luck.next(), luck.next(), luck.next()]);
});

test("dates are in UTC wherever the player is", async () => {
  const texts = [
    "2026-10-23T12:30",
    "October 23, 2026 12:30",
    "2026/10/23 12:30:00",
    "23 Oct 2026 13:30 GMT+0100",
  ];
  const body = `const date = new Date(2026, 9, 23, 12, 30), later = new Date(date); later.setHours(25);
    return [[+date, ...${JSON.stringify(texts)}.map(Date.parse), +new Date(String(date))], date.getHours(), later.getDay(),
      date.getTimezoneOffset(), String(date), Date.parse("next week 1"), date instanceof Date];`;
  assert.deepEqual(await resultOf("", body), [
    Array(6).fill(Date.UTC(2026, 9, 23, 12, 30)),
    ...[
      12,
      6,
      0,
      "Fri Oct 23 2026 12:30:00 GMT+0000 (Coordinated Universal Time)",
      Number.NaN,
      true,
    ],
  ]);
});

test("the page, files, the network and timers are absent", async () => {
  const names = "window document fetch setTimeout process navigator localStorage Buffer URL Intl";
  const kinds = await evaluate(
    `[${names.split(" ").map((name) => `typeof ${name}, typeof globalThis.${name}`)}]`,
  );
  assert.deepEqual(new Set(kinds), new Set(["undefined"]));
  await assert.rejects(evaluate("setTimeout(() => {})"), /setTimeout is not defined/);
  await assert.rejects(evaluate('Function("return 2 ** 0.5")'), /cannot use \*\* or sort/);
  const there = `[process.env.NODE_ENV, import.meta.env.PROD, new WeakRef([1]).deref(), structuredClone(new Set([1])),
    new FinalizationRegistry(() => {}).register({}), crypto.randomUUID().length, atob(btoa("é"))]`;
  assert.deepEqual(await evaluate(there), [
    "production",
    true,
    [1],
    new Set([1]),
    undefined,
    36,
    "é",
  ]);
});

// V8's own sort leaves a list as it is under this comparator.
test("every way to sort leads to the sealed one", async () => {
  const top = `const by = (a, b) => a > b, list = () => [3, 1, 2], { sort } = Array.prototype, kept = [].toSorted;
    class List extends Array { sort(by) { return super.sort(by); } }`;
  const ways = [
    ...[
      "list().sort(by)",
      "list().toSorted(by)",
      'list()["sort"](by)',
      "list()?.sort(by)",
      "list().sort?.(by)",
    ],
    ...[
      "[3, 1, 2].sort((a, b) => a < b).sort(by)",
      "({ a: [list()] })?.a[0].sort(by)",
      "(0, list)().sort(by)",
    ],
    ...[
      "sort.call(list(), by)",
      "kept.apply(list(), [by])",
      "Array.prototype.sort.call(list(), by)",
    ],
    ...[
      "new List(3, 1, 2).sort(by)",
      "new Array(3, 1, 2).sort(by)",
      "Int8Array.of(3, 1, 2).sort(by)",
    ],
    ...[
      "function () { return list(); }().sort(by)",
      "[...list().sort(by)]",
      "(state.no ?? list()).sort(by)",
    ],
    ...[
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the code under test
      '`${3}${/[)/"]/.test("/") ? 1 : 0}2`.split("").map(Number).sort(by)',
      "[6 / 2, 2 / 2, 2].sort(by)",
    ],
  ];
  const results = await resultOf(top, `return [${ways.map((way) => `[...${way}]`)}];`);
  assert.deepEqual(
    Object.fromEntries(ways.map((way, i) => [way, results[i].join()])),
    Object.fromEntries(ways.map((way) => [way, "1,2,3"])),
  );
  const own = `const it = { sort: 1, own: { n: 4, sort() { return this.n; } } }; it.sort++;
    return [it.sort, it.own.sort(), state.no?.a.sort(), "a.sort(", [3, undefined, , 1].sort((a, b) => a - b), [10, 9].sort()];`;
  const holed = Object.assign(Array(4), [1, 3, undefined]);
  assert.deepEqual(await resultOf("", own), [2, 4, undefined, "a.sort(", holed, [10, 9]]);
});

test("with a sound comparator it gives the language's own order", async () => {
  const { sorted } = await (
    await loaderOf({ "rules.js": rules("export const sorted = (l, by) => l.toSorted(by);", "") })
  )();
  const luck = sfc32("sorting");
  for (let length = 0; length < 200; length++) {
    const list = Array.from({ length }, (_, id) => ({ id, key: luck.below(20) }));
    const by = (a, b) => a.key - b.key;
    assert.deepEqual(sorted(list, by), list.toSorted(by));
    assert.deepEqual(
      sorted(list, (a, b) => a.key > b.key),
      list.toSorted(by),
    );
  }
});

test("text and bytes turn into each other as in Node", () => {
  const luck = sfc32("text");
  const edges = [
    0, 0x41, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbb, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xef, 0xf0,
    0xf4, 0xf5,
  ];
  for (let round = 0; round < 5000; round++) {
    const bytes = Uint8Array.from({ length: luck.below(9) }, () => luck.pick(edges));
    assert.equal(
      new TextDecoder().decode(bytes),
      new globalThis.TextDecoder().decode(bytes),
      `${bytes}`,
    );
    const binary = String.fromCharCode(...bytes);
    assert.deepEqual([btoa(binary), atob(btoa(binary))], [globalThis.btoa(binary), binary]);
    const text = Array.from(bytes, () => luck.pick(["a", "é", "€", "🐍", "\ud800", "\udc00"])).join(
      "",
    );
    assert.deepEqual(new TextEncoder().encode(text), new globalThis.TextEncoder().encode(text));
    const [ours, theirs] = [TextEncoder, globalThis.TextEncoder].map((it) =>
      new it().encodeInto(text, new Uint8Array(7)),
    );
    assert.deepEqual(ours, theirs);
  }
  assert.equal(new TextDecoder("utf-16le").decode(Buffer.from("é🐍", "utf16le")), "é🐍");
  assert.throws(
    () => new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xff)),
    TypeError,
  );
  assert.throws(() => atob("a"), { name: "InvalidCharacterError" });
});
