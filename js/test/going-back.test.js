// Saves, snapshots and the watch on the state, for plain games.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, sfc32, verify } from "sameluck";
import sampler from "./game/sampler.js";

const game = (changes) => ({
  id: "test",
  version: 1,
  setup: () => ({ hand: [] }),
  actions: () => ["roll"],
  step: (state, _, luck) => void state.hand.push(luck.int(1, 6)),
  scores: () => null,
  ...changes,
});

class Wallet {
  #coins = 0;
  add() {
    return ++this.#coins;
  }
}

function sharing() {
  const card = { up: false };
  return [card, card];
}

const ODD_VALUES = {
  infinity: () => Infinity,
  "not a number": () => Number.NaN,
  "minus zero": () => -0,
  undefined: () => undefined,
  "a hole": () => Array(2),
  "a BigInt": () => 1n,
  "a Map": () => new Map([[{ a: 1 }, new Set([2])]]),
  "a view": () => new Uint8Array([1, 2, 3]).subarray(1),
  "a date": () => new Date(5),
  "a class": () => new Wallet(),
  "no prototype": () => Object.create(null),
  "a key named __proto__": () => JSON.parse('{"__proto__": {"a": [1]}}'),
  "a list with a field": () => Object.assign([1], { best: 1 }),
  sharing,
};

for (const [name, make] of Object.entries(ODD_VALUES)) {
  test(`${name} comes back whole from a save and from a snapshot`, () => {
    const rules = game({ step: (state) => ({ steps: (state.steps ?? 0) + 1, value: make() }) });
    const session = new Session(rules, { seed: "1" });
    session.act("roll");
    const save = session.save();
    const snapshot = session.snapshot();
    session.act("roll");
    session.rewind(snapshot);
    for (const again of [session, Session.restore(rules, save), Session.resume(rules, save)]) {
      const { value } = again.state();
      assert.deepEqual(again.state(), { steps: 1, value: make() });
      if (make === sharing) assert.equal(value[0], value[1]);
      if (value instanceof Wallet) assert.equal(value.add(), 1);
    }
  });
}

test("a stream that is only for show does not stop a save, and one that matters does", () => {
  const rules = (sparks, counts) =>
    game({
      step(state, _, luck) {
        const angles = Array.from({ length: sparks }, () => luck.stream("looks").int(0, 359));
        state.hand.push(luck.int(1, 6), counts ? angles.at(-1) : 0);
      },
    });
  const saveOf = (counts) => {
    const session = new Session(rules(1, counts), { seed: "x" });
    session.act("roll");
    return session.save();
  };
  for (const sparks of [0, 4]) {
    assert.deepEqual(Session.resume(rules(sparks), saveOf()).state(), JSON.parse(saveOf()).state);
  }
  assert.throws(() => Session.resume(rules(4, true), saveOf(true)), { reason: "diverged" });
});

test("after any rewinds, a session is the one that its actions make", () => {
  const luck = sfc32("rewinds");
  for (let round = 0; round < 30; round++) {
    const session = new Session(sampler, { seed: round });
    const moments = [[session.snapshot(), []]];
    let actions = [];
    for (let move = 0; move < 60; move++) {
      if (session.scores() || luck.chance(0.2)) {
        const [snapshot, earlier] = luck.pick(moments);
        session.rewind(snapshot);
        actions = earlier;
      } else {
        actions = [...actions, luck.pick(session.actions())];
        session.act(actions.at(-1));
        if (luck.chance(0.5)) moments.push([session.snapshot(), actions]);
      }
      const straight = new Session(sampler, { seed: round });
      for (const action of actions) straight.act(action);
      assert.equal(session.save(), straight.save());
    }
  }
});

test("a rewind plays nothing again, mends a failed session, and takes only its own snapshots", () => {
  let calls = 0;
  const rules = game({
    actions: () => ["roll", "fail"],
    step(state, action, luck) {
      state.last = action === "fail" ? luck.pick([]) : luck.int(1, 6) + 0 * calls++;
    },
  });
  const session = new Session(rules, { seed: "1" });
  for (let step = 0; step < 100; step++) session.act("roll");
  const snapshot = session.snapshot();
  assert.throws(() => session.act("fail"), { reason: "rules-failed" });
  session.rewind(snapshot);
  session.act("roll");
  assert.deepEqual([calls, snapshot.steps], [101, 100]);
  assert.equal(verify(rules, session.replay(), { strict: true }).steps, 101);
  assert.throws(() => new Session(rules).rewind(snapshot), /this session's snapshot/);
});

test("a watched session names what the page has changed", () => {
  const rules = game({
    setup: () => ({ hand: [6], units: new Map([["a", { hp: 1 }]]), tiles: new Uint8Array(2) }),
  });
  for (const [change, message] of [
    [(state) => state.hand.sort(), /step 1: .* state\.hand\[0\] was 6, and is [1-5]$/],
    [(state) => state.hand.pop(), /state\.hand\[1\] was removed/],
    [(state) => state.units.get("a").hp++, /state\.units\.get\("a"\)\.hp was 1, and is 2/],
    [(state) => state.tiles.fill(3, 1), /state\.tiles\[1\] was 0, and is 3/],
    [(state) => Object.assign(state, { "my sprite": {} }), /state\["my sprite"\] was added/],
  ]) {
    const [watched, unwatched] = [true, undefined].map(
      (watchState) => new Session(rules, { seed: "x", watchState }),
    );
    for (const session of [watched, unwatched]) {
      session.act("roll");
      change(session.state());
    }
    assert.throws(() => watched.act("roll"), { reason: "diverged", step: 1, message });
    unwatched.act("roll");
  }
});

test("isAction admits what no sample shows, and an option may be text", () => {
  const rules = game({
    options: { name: { default: "", maxLength: 2 } },
    setup: (luck, { name }) => ({ said: [luck.seed, name] }),
    actions: () => [{ pass: true }],
    isAction: (value) => typeof value.say === "string",
    allows: (_, { say }) => say !== "no",
    step: (state, { say }) => void state.said.push(say),
  });
  assert.throws(() => new Session(rules, { options: { name: "abc" } }), /at most 2 characters/);
  const session = new Session(rules, { seed: 7, options: { name: "🐍é" } });
  for (const action of [{ say: "no" }, { say: 1 }, null]) {
    assert.throws(() => session.act(action), { reason: "illegal-action" });
  }
  session.act({ say: "yes" });
  assert.deepEqual(session.state().said, ["7", "🐍é", "yes"]);
  assert.throws(() => new Session({ ...rules, hidden: true }), /luck\.seed.*secret/);
  assert.throws(() => new Session({ ...rules, isAction: [1] }).act({ say: "yes" }), {
    reason: "illegal-action",
  });
});
