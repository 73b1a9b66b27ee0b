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
  return `${run.status} ${run.stdout}${run.stderr.replace(/^(exploring|testing|solving|summing): .*\n/gm, "")}`;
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
    said("odds", changed("baccarat", [/, value\)/g, ")"]), "--max-outcomes", "1000000"),
    /^2 .*luck\.take draws .* luck\.deal.* a key/,
  );
  const keyless = changed("free-spins", [/mergeKey.*/, ""]);
  assert.match(said("odds", keyless, "--max-states", "500"), /^2 .*state\.won.* mergeKey/);
  const keyed = said("odds", source("free-spins"), "--max-states", "500");
  assert.match(keyed, /^2 .*If the mergeKey holds/);
});

test("Mines, a rising chance and a small battle have their known odds", () => {
  const mines = odds(source("mines"));
  assert.deepEqual([mines.return_to_player, mines.rests_on], [["99/100"], ["mergeKey"]]);
  const gacha = odds(source("gacha"));
  // Decimals make no denominator but of twos and fives.
  assert.equal(10n ** 1000n % BigInt(gacha.expected[0].split("/")[1]), 0n);
  near(
    gacha.distribution[0].reduce(
      (sum, { score }, index) =>
        sum + score * (gacha.cumulative[0][index] - (gacha.cumulative[0][index - 1] ?? 0)),
      0,
    ),
    93.445998,
    1e-6,
  );
  // Two dice beat one in 125 of 216 rolls, and one beats one in 15 of 36.
  const battle = odds(source("risk"), "--option", "a=2", "--option", "d=1");
  assert.deepEqual([battle.expected, battle.states], [["1955/2592"], 2]);
});

/** A game of one action, whose `step` is this code. */
const solitaire = (state, step, more = "") => `export default {
  id: "g", version: 1, setup: (luck) => ({ net: null, ...${state} }), actions: () => [0],
  step(s, action, luck) { ${step} }, scores: (s) => (s.net === null ? null : [s.net]), ${more} };`;

test("roll and deal branch once for each set", () => {
  const fullHouse = solitaire(
    "{}",
    "const [a, b, c, d, e] = luck.roll(5, 6); s.net = +(a === b && d === e && a !== e && (c === a || c === e));",
  );
  assert.deepEqual(odds(fullHouse, "--max-outcomes", "252").expected, ["25/648"]);
  const flush = solitaire(
    "{ deck: [...Array(52).keys()] }",
    "s.net = +(new Set(luck.deal(s.deck, 3).map((card) => card % 4)).size === 1 && s.deck.length === 49);",
  );
  assert.deepEqual(odds(flush, "--max-outcomes", "22100").expected, ["22/425"]);
  const coins = odds(solitaire("{}", "s.net = luck.roll(70, 2).reduce((sum, die) => sum + die);"));
  assert.deepEqual([coins.expected, coins.variance], [["105"], ["35/2"]]);
});

test("the cores share a step whose outcomes end the game", () => {
  const wide = solitaire("{}", "s.net = luck.below(70) + luck.below(70) * luck.below(70);");
  assert.deepEqual(odds(wide).expected, ["4899/4"]);
});

test("a field that is only shown adds no states, and one that is read is kept", () => {
  const craps = (more) =>
    solitaire(
      "{ point: 0, rolls: [], table: { last: 0 } }",
      `const sum = luck.int(1, 6) + luck.int(1, 6);
       ${more}
       s.rolls.push(sum);
       s.table.last = sum;
       if (s.point) s.net = sum === s.point ? 1 : sum === 7 ? -1 : null;
       else if ([7, 11].includes(sum)) s.net = 1;
       else if ([2, 3, 12].includes(sum)) s.net = -1;
       else s.point = sum;`,
    );
  const shown = odds(craps(""));
  assert.deepEqual([shown.expected, shown.states, shown.rests_on], [["-7/495"], 7, undefined]);
  // No game that is played by chance comes to the line that reads the first die.
  const rare = solitaire(
    "{ die: luck.int(1, 6) }",
    "s.net = luck.ratio(1, 1e9) && s.die === 6 ? 6e9 : 0;",
  );
  assert.deepEqual(odds(rare).expected, ["1"]);
  const peek = solitaire(
    "{ coin: luck.below(2), hint: [], turn: 0 }",
    "if (s.turn++ === 1) s.net = +(action === s.coin); else s.hint = [luck.ratio(3, 4) ? s.coin : 1 - s.coin];",
    "actions: () => [0, 1], view: ({ hint }) => ({ hint }),",
  );
  assert.deepEqual(odds(peek).expected, ["3/4"]);
});

test("a shoe that is too large for a proof is dealt rightly, or refused", () => {
  const shoe = "{ shoe: Array.from({ length: 416 }, (_, card) => card % 52) }";
  const three = "[0, 1, 2].map(() => luck.take(s.shoe, (card) => card % 13))";
  const sevens = `const hand = ${three}; s.net = +hand.every((card) => card % 13 === 6);`;
  const burnt = odds(solitaire(shoe, `luck.take(s.shoe, () => "burnt"); ${sevens}`));
  // 32 × 31 × 30 of 416 × 415 × 414.
  assert.deepEqual([burnt.expected, burnt.rests_on], [["31/74451"], ["takeKey", "takeOrder"]]);
  const suited = `${sevens} if (s.net && new Set(hand).size === 1) s.net = 100;`;
  assert.match(said("odds", solitaire(shoe, suited)), /^2 .*calls \d+ and \d+ alike/);
  const top = `${three}; ${three}; s.net = +(s.shoe.pop() === 51);`;
  assert.match(said("odds", solitaire(shoe, top)), /^2 .*use the order of what/);
});

test("a table of bets is one text, CSV and page", () => {
  const folder = temporaryFolder();
  const table = sameluck([
    "odds",
    "roulette",
    "--option",
    "bet=red,top-line",
    "--option",
    "wheel=all",
    "--page",
    folder,
  ]);
  assert.match(table, /^roulette bet=top-line wheel=american .* 7\.894737% +exact$/m);
  const page = readFileSync(join(folder, "odds.html"), "utf8");
  const csv = readFileSync(join(folder, "odds.csv"), "utf8");
  const json = readFileSync(join(folder, "odds.json"), "utf8");
  assert.deepEqual(
    JSON.parse(json).map((report) => report.house_edge[0]),
    ["1/37", "1/19", "1/37", "3/38"],
  );
  assert.equal(csv.match(/,house_edge,/g).length, 4);
  assert.equal(page.match(/<details>/g).length, 4);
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
  let used = 0;
  let wanted;
  const draw = (shares) => {
    if (used === tape.length) wanted ??= shares;
    return tape[used++] ?? 0;
  };
  const below = (n) => draw(Array(n).fill(1 / n));
  const luck = {
    take(list) {
      const place = below(list.length);
      [list[place], list[list.length - 1]] = [list.at(-1), list[place]];
      return list.pop();
    },
    deal: (list, count, key = (card) => card) =>
      Array.from({ length: count }, () => luck.take(list)).sort((a, b) => key(a) - key(b) || a - b),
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
          const next = structuredClone(state);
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

/**
 * A card game made from a number, which deals by several keys. Some layouts go by more than a key tells,
 * turn the top card, or have a `mergeKey` that leaves out too much.
 */
const faultyGame = (layout) => `
const number = (...parts) => [...JSON.stringify([${layout}, ...parts])].reduce((h, c) => (h * 131 + c.charCodeAt(0)) % 10007, 7);
const KEYS = [() => 0, (card) => card % 3, (card) => card % 2, undefined];
const MERGE_KEYS = [undefined, (s) => [s.turn, s.held, s.deck], (s) => [s.turn, s.held], (s) => [s.turn, s.deck]];
export default {
  id: "faulty", version: 1,
  setup: () => ({ deck: [0, 1, 2, 3, 4, 5], held: 0, shown: [], turn: 0, won: 0 }),
  actions: () => [0, 1],
  step(s, action, luck) {
    const key = KEYS[number("key", s.turn) % 4];
    if (s.turn === 2 && number("top") % 5 === 0) s.shown = [s.deck.pop()];
    else s.shown = s.turn === 1 ? luck.deal(s.deck, 2, key) : [luck.take(s.deck, key)];
    const seen = key && number("fault", s.turn) % 7 ? s.shown.map(key) : s.shown;
    s.won += number(action, seen, s.held, s.turn++) % 7;
    s.held = number(seen) % 3;
  },
  view: (s) => [s.turn, number("view") % 2 ? s.shown : s.held],
  points: (s) => [s.won],
  mergeKey: MERGE_KEYS[${layout} % 4],
  scores: (s) => (s.turn === 3 ? [s.won] : null),
};`;

test("random games with planted faults give the right figure or a refusal", async () => {
  const layouts = Number(process.env.ODDS_LAYOUTS ?? 16);
  let solved = 0;
  for (let layout = 0; layout < layouts; layout++) {
    const { default: game } = await import(pathToFileURL(saved(faultyGame(layout))));
    const mean = search(
      game,
      results(() => game.setup()),
    );
    const answer = said("odds", faultyGame(layout), "--json");
    if (/^2 .*(same mergeKey|alike, but the rules tell)/.test(answer)) continue;
    assert.match(answer, /^0 /, `layout ${layout}`);
    near(decimal(JSON.parse(answer.slice(2)).expected[0]), mean, 1e-12);
    solved++;
  }
  assert.ok(solved >= layouts / 4 && solved < layouts, `${solved} were solved`);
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
