// What sealed code sees. Expected values are Node's own, or those of the package's other parts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, sfc32 } from "sameluck";
import * as math from "sameluck/math";
import { atob, btoa, TextDecoder, TextEncoder } from "../src/polyfills/text.js";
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
  const [start] = rest;
  assert.deepEqual(rest, [start, start + 16, start + 16, 1000 / 60, 5]);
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
  const game = await load();
  const luck = sfc32("7");
  const session = new Session(game, { seed: "7" });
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

test("the page, files and the network are absent", async () => {
  const names = "window document fetch process navigator localStorage Buffer URL Intl";
  const kinds = await evaluate(
    `[${names.split(" ").map((name) => `typeof ${name}, typeof globalThis.${name}`)}]`,
  );
  assert.deepEqual(new Set(kinds), new Set(["undefined"]));
  await assert.rejects(evaluate("fetch('/')"), /fetch is not defined/);
  await assert.rejects(evaluate('Function("return 2 ** 0.5")'), /cannot use \*\* or async/);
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

test("a use of the page, or a file for a script tag, is pointed to sealPage", async () => {
  await assert.rejects(evaluate("window.innerWidth"), /window is not defined.*sealPage/);
  const old = { "old.js": "var Game = function () {};" };
  await assert.rejects(
    resultOf("import './old.js';", "new Game();", old),
    /Game is not defined.*sealPage/,
  );
  await assert.rejects(
    resultOf("import { Game } from './old.js';", "new Game();", old),
    /:1:10: .*sealPage/,
  );
});

test("a language that engines may lack is refused alike", async () => {
  await assert.rejects(
    evaluate('"a".localeCompare("b", "da")'),
    /localeCompare.*differs between machines/,
  );
  await assert.rejects(
    evaluate('(1).toLocaleString("en", { style: "percent" })'),
    /differs between machines/,
  );
});

// The values are those that Chromium's own methods give.
test("newer built-ins are there in Node 20 too, and unknown ones nowhere", async () => {
  const newer = `[[...Uint8Array.fromBase64("AQID")], Uint8Array.fromHex("fbff").toBase64({ alphabet: "base64url" }),
    Math.sumPrecise([1e20, 0.1, -1e20]), Math.sumPrecise([0.1, 0.2, 0.3]), Math.f16round(5.05), Math.f16round(1e-7),
    RegExp.escape("a.b c-d"), [...new Set([1]).union(new Set([2]))], [1, 2, 3].values().drop(1).toArray()]`;
  assert.deepEqual(await evaluate(newer), [
    [1, 2, 3],
    "-_8=",
    0.1,
    0.6,
    5.05078125,
    1.1920928955078125e-7,
    "\\x61\\.b\\x20c\\x2dd",
    [1, 2],
    [2, 3],
  ]);
  // A method of the engine under a new name stands for one that a later browser adds.
  Object.defineProperty(Array.prototype, "upsideDown", {
    value: [].reverse,
    writable: true,
    configurable: true,
  });
  try {
    assert.equal(await evaluate("typeof [].upsideDown"), "undefined");
    assert.equal([].upsideDown, [].reverse);
  } finally {
    delete Array.prototype.upsideDown;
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
