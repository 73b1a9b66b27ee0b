// Exact odds of JavaScript games as people write them, against published figures and brute force.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, ROOT, sameluck, temporaryFolder } from "./support/binary.js";

const source = (name) => readFileSync(join(ROOT, "testdata/odds", `${name}.js`), "utf8");

function saved(text) {
  const file = join(temporaryFolder(), "game.mjs");
  writeFileSync(file, text);
  return file;
}

function changed(name, ...pairs) {
  let text = source(name);
  for (const [from, to] of pairs) {
    assert.ok(text.search(from) >= 0, `${name} has no ${from}`);
    text = text.replace(from, to);
  }
  return text;
}

const odds = (text, ...flags) => JSON.parse(sameluck(["odds", saved(text), "--json", ...flags]));
const decimal = (fraction) => fraction.split("/").reduce((times, outOf) => times / outOf) * 1;
const near = (actual, expected, error) =>
  assert.ok(Math.abs(actual - expected) <= error, `${actual} is not ${expected} ± ${error}`);

function said(command, text, ...flags) {
  const run = spawnSync(BINARY, [command, saved(text), ...flags], {
    encoding: "utf8",
    cwd: temporaryFolder(),
  });
  // A slow machine also reports its progress.
  return `${run.status} ${run.stdout}${run.stderr.replace(/^exploring: .*\n/gm, "")}`;
}

test("baccarat, Monty Hall and five reels have their known odds", () => {
  assert.deepEqual(odds(source("baccarat")).house_edge, ["114753351728/10847218479825"]);
  assert.deepEqual(odds(source("monty")).expected, ["2/3"]);
  assert.deepEqual(odds(source("five-reels")).return_to_player, ["4255647/5120000"]);
});

test("free spins without end come within the error that is stated", () => {
  const { exact, method, mean, error, error_is, distribution } = odds(
    source("free-spins"),
    "--float",
  );
  assert.deepEqual([exact, method, error_is, distribution], [false, "float", "estimate", null]);
  near(mean[0], -1 / 7, error);
  assert.ok(error < 1e-6);
});

test("a refusal names the draw or the field, and the change that helps", () => {
  const shuffled = changed("baccarat", [
    /luck\.take\(s\.shoe, value\)/g,
    "luck.shuffle(s.shoe).pop()",
  ]);
  assert.match(said("odds", shuffled), /^2 .*luck\.shuffle draws .* by luck\.take/);
  assert.match(
    said("odds", changed("baccarat", [/, value\)/g, ")"])),
    /^2 .*luck\.take draws .* a key/,
  );
  const keyless = changed("free-spins", [/mergeKey.*/, ""]);
  assert.match(said("odds", keyless, "--max-states", "500"), /^2 .*state\.won.* mergeKey/);
});

/** A small card game made from a number, with a face-down card, hints, a discard and points. */
const cardGame = (layout, hasKey) => `
const number = (...parts) => [...JSON.stringify([${layout}, ...parts])].reduce((h, c) => (h * 31 + c.charCodeAt(0)) % 1009, 7);
const rank = (card) => card % 3;
export default {
  id: "cards", version: 1, hidden: true,
  setup(luck, _, emit) {
    const deck = [0, 1, 2, 3, 4, 5, 6];
    const hole = luck.take(deck, rank);
    emit(number("hint", rank(hole)) % 2 && luck.chance(0.25));
    return { deck, hole, shown: null, turns: 0, won: 0 };
  },
  actions: (s) => (number("actions", rank(s.hole), s.turns) % 4 ? ["draw", "call"] : ["draw"]),
  step(s, action, luck, emit) {
    const card = luck.take(s.deck, rank);
    s.won += (number(action, rank(card), rank(s.hole), s.turns) % 7) - 3;
    s.shown = action === "draw" ? card : null;
    emit(luck.pick([0, 0, rank(s.hole)]) > 1, number("seat", s.turns) % 2);
    s.turns++;
  },
  view: (s) => ({ shown: s.shown, won: ${layout % 2 ? "s.won" : 0} }),
  points: (s) => [s.won],
  ${hasKey ? "mergeKey: (s) => [s.deck.map(rank).sort(), rank(s.hole)]," : ""}
  scores: (s) => (s.turns === 3 ? [s.won] : null),
};`;

/** Each result of `call` with its probability and events. It deals single cards, and knows no key. */
function results(call, tape = [], probability = 1) {
  let [used, wanted] = [0, undefined];
  const draw = (shares) => {
    if (used === tape.length) wanted ??= shares;
    return tape[used++] ?? 0;
  };
  const below = (n) => draw(Array(n).fill(1 / n));
  const luck = {
    take: (list) => list.splice(below(list.length), 1)[0],
    pick: (list) => list[below(list.length)],
    chance: (p) => draw([1 - p, p]) === 1,
  };
  const events = [];
  const state = call(luck, (event, seat) => seat || events.push(event));
  if (!wanted) return [{ state, events, probability }];
  return wanted.flatMap((share, outcome) => results(call, [...tape, outcome], probability * share));
}

/** The mean of best play over histories that have been alike until their last step. */
function search(game, histories) {
  const alike = new Map();
  let sum = 0;
  for (const history of histories) {
    const { state, events, probability } = history;
    const sight = JSON.stringify([game.view(state), game.actions(state), events]);
    if (game.scores(state)) sum += probability * game.scores(state)[0];
    else alike.set(sight, [...(alike.get(sight) ?? []), history]);
  }
  for (const group of alike.values()) {
    const after = (action) =>
      group.flatMap(({ state, probability }) => {
        const step = (luck, emit) => {
          const next = { ...state, deck: [...state.deck] };
          game.step(next, action, luck, emit);
          return next;
        };
        return results(step, [], probability);
      });
    sum += Math.max(...game.actions(group[0].state).map((action) => search(game, after(action))));
  }
  return sum;
}

test("random card games with secrets agree with brute force, in both engines", async () => {
  for (let layout = 0; layout < 6; layout++) {
    const { default: game } = await import(pathToFileURL(saved(cardGame(layout, false))));
    const mean = search(
      game,
      results((luck, emit) => game.setup(luck, {}, emit)),
    );
    const engine = ["--engine", layout < 3 ? "node" : "quickjs"];
    near(decimal(odds(cardGame(layout, false), ...engine).expected[0]), mean, 1e-12);
    near(odds(cardGame(layout, true), "--float", ...engine).mean[0], mean, 1e-12);
  }
});

test("odds and check find a wrong key and wrong points", () => {
  const sound = cardGame(1, true).replace("hidden: true,", "");
  const check = ["--games", "4"];
  assert.match(said("check", sound, ...check), /^0 .*pairs of states with one `mergeKey`/s);
  for (const [from, to, fault] of [
    ["s.deck.map(rank).sort()", "s.turns", /same mergeKey, but have different futures/],
    [", rank(s.hole)],", "].flat().length,", /same mergeKey, but/],
    ["points: (s) => [s.won]", "points: (s) => [2 * s.won]", /points must equal scores/],
  ]) {
    const broken = sound.replace(from, to);
    for (const [status, text] of [
      [2, said("odds", broken)],
      [1, said("check", broken, ...check)],
    ]) {
      assert.ok(text.startsWith(`${status} `), text);
      assert.match(text, fault);
    }
  }
});
