import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { transformSync } from "esbuild";
import { loadWasmGame, Session, splitReplays, verify } from "sameluck";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));
const loadModule = (id) => loadWasmGame(read(`crates/sameluck-games/modules/${id}.wasm`));

const plainGuess = {
  id: "guess",
  version: 1,
  generator: "mulberry32",
  options: { max: { default: 100, min: 10, max: 9999 } },
  setup: (luck, { max }) => ({
    secret: luck.int(1, max),
    known: { max, low: 1, high: max, guesses: 0, solved: false },
  }),
  actions: ({ known }) => Array.from({ length: known.max }, (_, index) => index + 1),
  step({ secret, known }, guess) {
    known.guesses++;
    known.solved = guess === secret;
    if (guess <= secret) known.low = Math.max(known.low, Math.min(guess + 1, secret));
    if (guess >= secret) known.high = Math.min(known.high, Math.max(guess - 1, secret));
  },
  scores: ({ known }) => (known.solved ? [known.guesses] : null),
};

async function loadTypeScriptSnake() {
  const { code } = transformSync(read("examples/snake/rules.ts").toString(), { loader: "ts" });
  const located = code.replace('"sameluck"', JSON.stringify(import.meta.resolve("sameluck")));
  return (await import(`data:text/javascript,${encodeURIComponent(located)}`)).default;
}

for (const [kind, game] of [
  ["plain", plainGuess],
  ["WebAssembly", await loadModule("guess")],
]) {
  test(`each awkward replay gets the verdict that Rust gives, with ${kind} rules`, () => {
    for (const line of splitReplays(read("testdata/awkward-replays.jsonl"))) {
      const { name, text, strict, verdict: expected } = JSON.parse(line);
      const verdict = verify(game, text, { strict });
      if (!expected.message) delete verdict.message;
      assert.deepEqual(verdict, expected, name);
    }
  });
}

test("Snake in TypeScript and in WebAssembly accept the known games, and each other's", async () => {
  const typeScript = await loadTypeScriptSnake();
  const wasm = await loadModule("snake");
  for (const [game, other] of [
    [typeScript, wasm],
    [wasm, typeScript],
  ]) {
    const replays = splitReplays(read("testdata/snake.jsonl"));
    assert.deepEqual(
      replays.map((replay) => verify(game, replay).scores),
      [[3], [15], [26]],
    );
    const recorded = Session.fromReplay(game, replays[2]).replay();
    assert.equal(recorded.checkpoints.length, 5);
    assert.equal(verify(other, recorded, { strict: true }).valid, true);
  }
});

test("a replay may be an object, text, or the bytes that an editor or PowerShell saves", () => {
  const replay = { sameluck: 1, game: "guess", version: 1, seed: 4711, actions: [37], meta: "é🎲" };
  const pretty = JSON.stringify(replay, null, 2).replaceAll("\n", "\r\n");
  const marked = `\ufeff${pretty}`;
  const files = [
    ...[pretty, marked].flatMap((text) => [text, Buffer.from(text)]),
    Buffer.from(marked, "utf16le"),
    Buffer.from(marked, "utf16le").swap16(),
  ];
  for (const source of [replay, ...files, ...files.flatMap(splitReplays)]) {
    assert.deepEqual(verify(plainGuess, source).scores, [1]);
  }
  assert.equal(replay.seed, 4711);
});

test("what is no replay gets a verdict, and nothing is thrown", () => {
  const cycle = {};
  cycle.self = cycle;
  for (const source of [
    undefined,
    null,
    7,
    cycle,
    { seed: 1n },
    Uint8Array.of(0x7b, 0xff),
    '"\ud800"',
  ]) {
    assert.equal(verify(plainGuess, source).reason, "malformed");
  }
  assert.equal(
    verify(plainGuess, `"${"é".repeat(30)}"`, { limits: { bytes: 61 } }).reason,
    "over-limit",
  );
  assert.equal(
    verify(plainGuess, `"${"é".repeat(30)}"`, { limits: { bytes: 62 } }).reason,
    "malformed",
  );
  assert.match(
    verify(plainGuess, '{"a":{"b":"\\":","c":1},"b":{"c":1,"c":2}}').message,
    /"c" occurs twice/,
  );
});

test("a replay is verified by the version that it names", () => {
  const games = [plainGuess, { ...plainGuess, version: 2, scores: () => [9] }];
  const scores = (version) =>
    verify(games, { sameluck: 1, game: "guess", version, seed: "1", actions: [] }).scores;
  assert.deepEqual([scores(1), scores(2), scores(3)], [null, [9], undefined]);
});
