import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Session, splitReplays, verify } from "sameluck";
import sampler from "./game/sampler.js";

/** Three taps end the game. */
const game = (changes) => ({
  id: "tap",
  version: 1,
  setup: () => ({ taps: 0 }),
  actions: () => ["tap"],
  step: (state) => ({ taps: state.taps + 1 }),
  scores: (state) => (state.taps === 3 ? [3] : null),
  ...changes,
});

function playOut(session) {
  while (!session.scores()) session.act(session.botAction());
  return session;
}

const swallow = (work) => {
  try {
    work();
  } catch {
    // The rules go on as if nothing had happened.
  }
};

// The Rust session writes these same saves.
test("saves stay the same, and open", () => {
  for (const save of splitReplays(
    readFileSync(new URL("../../testdata/sampler-saves.jsonl", import.meta.url)),
  )) {
    const fresh = playOut(new Session(sampler, JSON.parse(save).replay));
    for (const session of [fresh, Session.resume(sampler, save), Session.restore(sampler, save)]) {
      assert.deepEqual(JSON.parse(session.save()), JSON.parse(save));
    }
  }
});

test("a save at any step continues exactly", () => {
  const whole = new Session(sampler);
  const saves = [whole.save()];
  while (!whole.scores()) {
    whole.act(whole.botAction());
    saves.push(whole.save());
  }
  for (const save of saves) {
    assert.equal(playOut(Session.resume(sampler, save)).digest(), whole.digest());
    assert.deepEqual(playOut(Session.restore(sampler, JSON.parse(save))).replay(), whole.replay());
  }
});

test("a save outlives a renamed field, and notices changed luck", () => {
  const session = new Session(game(), { seed: "s" });
  session.act("tap");
  const renamed = game({
    setup: () => ({ count: 0 }),
    step: (state) => ({ count: state.count + 1 }),
  });
  assert.deepEqual(Session.resume(renamed, session.save()).state(), { count: 1 });
  const drawing = game({ step: (_state, _action, luck) => ({ taps: luck.int(1, 2) }) });
  assert.throws(() => Session.resume(drawing, session.save()), { reason: "diverged" });
  assert.throws(() => Session.resume(game({ version: 2 }), session.save()), {
    reason: "wrong-version",
  });
  for (const damaged of [null, "", "[]", session.save().slice(0, -1), session.replay()]) {
    assert.throws(() => Session.resume(game(), damaged), { reason: "malformed" });
  }
});

test("an illegal action changes nothing", () => {
  const session = new Session(sampler);
  const before = session.save();
  const scales = [-1, "1", null, Number.NaN, undefined, [1], new Date(0)];
  for (const action of [
    ...scales.map((scale) => ({ do: "draw", scale })),
    { do: "draw", scale: 1, x: 1 },
    "draw",
  ]) {
    assert.throws(() => session.act(action), { reason: "illegal-action", step: 0 });
  }
  assert.equal(session.save(), before);
});

test("with allows, a list of one type may have any length, a mixed one is a tuple, and a throw is illegal", () => {
  const allows = (_, action) => action[0].length > 0;
  const isLegal = (sample, action) => {
    const replay = { sameluck: 1, game: "tap", version: 1, seed: "s", actions: [action] };
    return verify(game({ actions: () => [sample], allows }), replay).reason ?? true;
  };
  assert.equal(isLegal(["left"], ["left", "jump"]), true);
  assert.equal(isLegal(["move", 3], ["move", 4]), true);
  assert.equal(isLegal(["move", 3], ["move", "3"]), "illegal-action");
  assert.equal(isLegal(["left"], []), "illegal-action");
});

test("rules see an action in canonical form, live and in a replay, and cannot change it", () => {
  const seen = [];
  const step = (_, action) =>
    void seen.push([Object.keys(action), Object.is(action.a[0], 0), Object.isFrozen(action.a)]);
  const rules = game({ actions: () => [{ b: 1, a: [0] }], step });
  const action = { b: 1, a: [-0] };
  const session = new Session(rules);
  session.act(action);
  action.b = 2;
  assert.deepEqual(session.replay().actions, [{ a: [0], b: 1 }]);
  verify(rules, '{"sameluck":1,"game":"tap","version":1,"seed":"s","actions":[{"b":1,"a":[-0]}]}');
  assert.deepEqual(seen, Array(2).fill([["a", "b"], true, true]));
});

let keptLuck;
const recurse = () => recurse() + 1;
const FAULTS = {
  "a throw": [{ step: () => JSON.parse("{") }, /SyntaxError/],
  "a number from step": [{ step: (state) => state.taps++ }, /nothing or the next state, not 0/],
  "a promise from step": [{ step: async () => {} }, /not a Promise/],
  "a bad draw that is caught": [
    { step: (_s, _a, luck) => swallow(() => luck.pick([])) },
    /luck.pick/,
  ],
  "a fraction as a bound": [
    { step: (_s, _a, luck) => void luck.int(1, 2.5) },
    /2.5 is not a whole number/,
  ],
  "luck kept for later": [
    {
      setup: (luck) => {
        keptLuck = luck;
        return { taps: 0 };
      },
      scores: (state) => (state.taps ? [keptLuck.int(1, 2)] : null),
    },
    /only in the call/,
  ],
  "a fraction as a score": [
    { scores: (state) => (state.taps ? [0.5] : null) },
    /whole numbers, not \[0.5\]/,
  ],
  "undefined as scores": [{ scores: (state) => (state.taps ? undefined : null) }, /not undefined/],
  "too many scores": [
    { scores: (state) => (state.taps ? [1, 2] : null) },
    /2 score\(s\) for 1 seat/,
  ],
  "runaway recursion": [{ step: recurse }, /recursed/, "over-limit"],
};

for (const [name, [changes, message, reason = "rules-failed"]] of Object.entries(FAULTS)) {
  test(`${name} ends the session, and its replay shows why`, () => {
    const session = new Session(game(changes));
    assert.throws(() => session.act("tap"), { reason, step: 0, message });
    assert.throws(() => session.act("tap"), { reason });
    assert.throws(() => session.save(), { reason });
    const verdict = verify(game(changes), session.replay());
    assert.deepEqual([verdict.reason, verdict.step], [reason, 0]);
    assert.match(verdict.message, message);
  });
}

test("a wrong definition, seed or option is named", () => {
  for (const [rules, setup, message] of [
    [undefined, {}, /default export/],
    [game({ version: "1" }), {}, /version must be a whole number/],
    [game({ step: undefined }), {}, /step must be a function/],
    [
      game({ options: { size: { default: 1, min: 2, max: 3 } } }),
      {},
      /"size" must be a whole number from 2 to 3/,
    ],
    [game({ setup: () => [] }), {}, /setup must return a plain object/],
    [game({ generator: "xorshift" }), {}, /unknown generator/],
    [game({ seats: 0 }), {}, /seats must be from 1/],
    [game(), { seed: 0.5 }, /seed must be text/],
    [sampler, { options: { deck: "huge" } }, /one of "small", "large", not "huge"/],
  ]) {
    assert.throws(() => new Session(rules, setup), { name: "GameError", message });
  }
});

test("events arrive after their step, and a view is a copy", () => {
  const heard = [];
  const session = new Session(sampler, { onEvent: (...event) => heard.push(event) });
  session.act({ do: "draw", scale: 1 });
  assert.deepEqual(heard, [
    ["dealt", undefined],
    [19, 0],
  ]);
  session.view().deck.length = 0;
  assert.equal(session.view().deck.length, 6);
  assert.throws(() => session.view(1), /no seat 1/);
});

test("roll and deal give the numbers of single draws, in order", () => {
  const drawn = (draw) => {
    const setup = (luck) => ({ drawn: [draw(luck), luck.below(1e9)] });
    const game = { id: "g", version: 1, setup, actions: () => [0], step() {}, scores: () => [0] };
    return new Session(game, { seed: "sets" }).view(0).drawn;
  };
  const times = (count, draw) => Array.from({ length: count }, draw);
  const bySize = (one, other) => one - other;
  assert.deepEqual(
    drawn((luck) => luck.roll(9, 20)),
    drawn((luck) => times(9, () => luck.int(1, 20)).sort(bySize)),
  );
  const dealt = (deal) =>
    drawn((luck) => ((deck) => [deal(luck, deck), deck])([...Array(52).keys()]));
  assert.deepEqual(
    dealt((luck, deck) => luck.deal(deck, 9, (card) => card % 4)),
    dealt((luck, deck) =>
      times(9, () => luck.take(deck)).sort((one, other) => (one % 4) - (other % 4) || one - other),
    ),
  );
  const sorted = [
    null,
    false,
    true,
    2,
    10,
    "10",
    "2",
    [2],
    [2, 1],
    [10],
    { a: 2, b: 9 },
    { b: 1, a: 10 },
  ];
  assert.deepEqual(drawn((luck) => luck.deal([...sorted], sorted.length))[0], sorted);
  assert.deepEqual(drawn((luck) => [luck.roll(0, 6), luck.deal([], 0)])[0], [[], []]);
  assert.throws(() => drawn((luck) => luck.deal([1], 2)), /luck.deal: cannot deal 2 of 1 items/);
  assert.throws(() => drawn((luck) => luck.roll(2, 0)), /luck.roll: cannot roll 2 dice of 0 sides/);
  assert.throws(() => drawn((luck) => luck.roll(2)), /luck.roll: undefined is not a whole number/);
});

test("take deals the cards that shuffle and then pop would", () => {
  const dealt = (deal) => {
    const setup = (luck) => ({ hand: deal(luck, [..."abcdefghij"]) });
    const game = {
      id: "deal",
      version: 1,
      setup,
      actions: () => [0],
      step() {},
      scores: () => [0],
    };
    return new Session(game, { seed: "deal" }).view(0).hand;
  };
  assert.deepEqual(
    dealt((luck, deck) => Array.from({ length: 10 }, () => luck.take(deck, () => 0))),
    dealt((luck, deck) => luck.shuffle(deck).reverse()),
  );
  assert.throws(() => dealt((luck) => luck.take([])), /luck.take: there is nothing to choose from/);
  assert.throws(() => dealt((luck) => luck.take("abc")), /luck.take: "abc" is not a list/);
  assert.throws(() => dealt((luck, deck) => luck.take(deck, "rank")), /is not a function/);
});
