// What goes into a sealed file, and how a loaded game meets sessions and the verifier.

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Session, verify } from "sameluck";
import { sealGame } from "sameluck/sealed";
import { seal } from "../src/sealing/build/seal.js";
import { loaderOf, project, resultOf, rules } from "./sealed/project.js";

/** `twice(n)` gives `add(n, n)`, where `add` is imported from `from`. */
const moduleImporting = (from) => {
  const section = (id, ...bytes) => [id, bytes.length, ...bytes];
  const name = (text) => [text.length, ...Buffer.from(text)];
  return Uint8Array.of(
    ...[0, 97, 115, 109, 1, 0, 0, 0],
    ...section(1, 2, 0x60, 2, 0x7f, 0x7f, 1, 0x7f, 0x60, 1, 0x7f, 1, 0x7f),
    ...section(2, 1, ...name(from), ...name("add"), 0, 0),
    ...section(3, 1, 1),
    ...section(7, 1, ...name("twice"), 0, 1),
    ...section(10, 1, 8, 0, 0x20, 0, 0x20, 0, 0x10, 0, 0x0b),
  );
};

test("modules, CommonJS, JSON, text and WebAssembly all go in", async () => {
  const top = `import words from "./words.json"; import level from "./level.txt?raw"; import both from "both";
    import { twice } from "./glued.wasm"; import bytes from "./bare.wasm"; import init from "./bare.wasm?init";
    const env = { add: (a, b) => a * b };
    const made = [(await WebAssembly.instantiate(bytes, { env })).instance, await init({ env })];
    const { late } = await import("./late.js");`;
  const body =
    "return [words, level, both, twice(4), made.map((it) => it.exports.twice(3)), late];";
  const result = await resultOf(top, body, {
    "words.json": '["é"]',
    "level.txt": "#\r\n#",
    "late.js": "export const late = 1;",
    "glue.js": "export const add = (a, b) => a + b;",
    "glued.wasm": moduleImporting("./glue.js"),
    "bare.wasm": moduleImporting("env"),
    "node_modules/both/index.js":
      'module.exports = typeof process === "object" ? require("fs").x : "page";',
  });
  assert.deepEqual(result, [["é"], "#\n#", "page", 8, [9, 9], 1]);
});

test("the project's tsconfig decides, also where it only refers to another", async () => {
  const top = `import { Unit } from "@game/unit"; class Knight extends Unit { hp!: number; }
    class Grid { cells = this.width * 2; constructor(public width: number) {} }`;
  const body = "return (new Knight().hp ?? 0) + (new Grid(4).cells || 0);";
  const config = (target) =>
    JSON.stringify({ compilerOptions: { target, paths: { "@game/*": ["./lib/*"] } } });
  const unit = { "lib/unit.ts": "export class Unit { hp = 10; }" };
  const referring =
    '{ /* Vite */ "files": [], "references": [{ "path": "./node.json" }, { "path": "./app.json" },] }';
  for (const [configs, score] of [
    [{ "tsconfig.json": config("ES2020") }, 18],
    [{ "tsconfig.json": config("ES2022") }, 0],
    [
      {
        "tsconfig.json": referring,
        "node.json": '{"include": ["vite.config.ts"]}',
        "app.json": config("ES2020"),
      },
      18,
    ],
  ]) {
    assert.equal(await resultOf(top, body, { ...unit, ...configs }), score);
  }
});

test("the bytes are the same wherever the project and its packages lie", async () => {
  const game = {
    "src/rules.js": rules("import n from 'counter';", "return n;"),
    "package.json": "{}",
  };
  const counter = (folder) => ({
    [`${folder}/index.js`]: "module.exports = 1;",
    [`${folder}/package.json`]: '{"name": "counter"}',
  });
  const nested = Object.fromEntries(
    Object.entries(game).map(([name, text]) => [`apps/a/${name}`, text]),
  );
  const linked = project(game);
  mkdirSync(join(linked, "../../node_modules"));
  symlinkSync(dirname(project(counter("counter"))), join(linked, "../../node_modules/counter"));
  const entries = [
    project({ ...game, ...counter("node_modules/counter") }),
    project({ ...nested, ...counter("node_modules/counter") }),
    linked,
  ];
  const [first, ...others] = await Promise.all(
    entries.map(async (entry) => (await seal(entry)).code),
  );
  assert.deepEqual(
    others.map((code) => code === first),
    [true, true],
  );
  assert.doesNotMatch(first, /^import|\bimport\(/m);
});

test("a build that fails names the file, the line and the cure", async () => {
  for (const [top, message] of [
    ["\nconst x: = 1;", /rules\.ts:2:10: /],
    ["import '@dice/box/esm';", /rules\.ts:1:8: .*`npm install @dice\/box`/],
    ["import './gone';", /rules\.ts:1:8: Could not resolve "\.\/gone"$/],
    ["import 'node:fs';", /rules\.ts:1:8: .*part of Node/],
    ["import 'sameluck/vite';", /rules can use sameluck, /],
  ]) {
    await assert.rejects(seal(project({ "rules.ts": rules(top, "") })), message);
  }
  await assert.rejects(seal(project({ "rules.js": "export default {};" })), /only sealed rules/);
  assert.throws(() => sealGame({ id: "stir" }), /stir.*sameluck\/vite.*sameluck build/);
});

const HOARD = `let made = 0;
  export class Coin { id = made++; self = this; marks = new Set(); bytes = new Float32Array(2); }
  export const count = () => made, version = "an export";`;
const hoard = (change = "") =>
  loaderOf({
    "rules.js": rules(
      HOARD,
      `const coin = new Coin(); ${change}; return new Map([[luck.int(1, 99), coin]]);`,
    ),
  });

test("each load has its own modules, and serves one session", async () => {
  const load = await hoard();
  const first = await load();
  const second = await load();
  const session = new Session(first, { seed: "1" });
  session.act("go");
  assert.deepEqual([first.count(), second.count(), first.version], [1, 0, 1]);
  assert.ok([...session.state().result.values()][0] instanceof session.game().Coin);
  assert.throws(() => new Session(first), /call the loader for each session/);
  assert.throws(() => new Session(load), /await load\(\)/);
  assert.throws(() => session.view(), /no view.*state\.result is a Map/);
});

test("checkpoints cover all that the state reaches, or its fingerprint", async () => {
  const digestOf = async (load) => {
    const session = new Session(await load(), { seed: "1" });
    session.act("go");
    return session.digest();
  };
  const changes = [
    "",
    "coin.id++",
    "coin.self = new Coin()",
    "coin.marks.add(1)",
    "coin.bytes[1] = -0",
    "coin[Symbol.iterator] = 1",
    "coin.id = '0'",
    "coin.id = 0n",
  ];
  const digests = await Promise.all(
    [...changes, ""].map(async (change) => digestOf(await hoard(change))),
  );
  assert.equal(new Set(digests).size, changes.length);
  const printed = (body) =>
    loaderOf({ "rules.js": rules("", body, "fingerprint: (s) => s.result?.[0] ?? 0") });
  const [a, b, c] = await Promise.all(
    ["[1, 1]", "[1, 2]", "[2, 2]"].map(async (it) => digestOf(await printed(`return ${it};`))),
  );
  assert.deepEqual([a === b, a === c], [true, false]);
  const chain =
    "let link = null; for (let i = 0; i < 1e5; i++) link = { link, get more() { throw 1; } }; return link;";
  assert.equal((await digestOf(await loaderOf({ "rules.js": rules("", chain) }))).length, 32);
});

test("what sets a game up again takes the loader, and gives a promise", async () => {
  const load = await hoard();
  const session = new Session(await load(), { seed: "1" });
  session.act("go");
  const snapshot = session.snapshot();
  const save = session.save();
  session.act("go");
  const replay = session.replay();
  assert.deepEqual(await verify(load, replay, { strict: true }), {
    valid: true,
    finished: false,
    scores: null,
    steps: 2,
  });
  const verdict = await verify([await hoard("coin.id++")], { ...replay, result: { scores: [1] } });
  assert.match(verdict.message, /differs from its checkpoint after 2 steps/);
  assert.equal((await verify(load, "{")).reason, "malformed");

  await session.rewind(snapshot, load);
  const others = [
    Session.resume(load, save),
    Session.restore(load, save),
    Session.fromReplay(load, replay, { steps: 1 }),
  ];
  for (const again of [session, ...(await Promise.all(others))]) {
    assert.equal(again.game().count(), 1);
    again.act("go");
    assert.deepEqual(again.replay(), replay);
  }
  await session.rewind(snapshot);
  assert.equal(session.save(), save);
});
