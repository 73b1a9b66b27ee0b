// The seed, the clock, timers and promises in sealed rules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, verify } from "sameluck";
import { sealOf } from "../src/game/seal.js";
import { loaderOf, resultOf, rules } from "./sealed/project.js";

async function play(load, seed, steps) {
  const session = new Session(await load(), { seed });
  for (let step = 0; step < steps; step++) session.act("go");
  return session;
}

test("chance that modules take as they load follows from the seed, and so do the exports", async () => {
  for (const chance of ["Math.random()", "Date.now()", "+new Date()", "crypto.randomUUID()"]) {
    const load = await loaderOf({
      "rules.js": rules(`export const early = ${chance};`, "return [early, luck.next()];"),
    });
    const sessions = await Promise.all(["1", "1", "2"].map((seed) => play(load, seed, 1)));
    const [first, again, other] = sessions.map((session) => session.state().result);
    assert.deepEqual(first, again);
    assert.notEqual(first[0], other[0], chance);
    assert.equal(sessions[0].game().early, first[0]);
    assert.equal((await verify(load, sessions[2].replay(), { strict: true })).valid, true);
  }
});

test("a hidden game's modules get the seed's chance too", async () => {
  const load = await loaderOf({
    "rules.js": rules("const secret = Date.now();", "return secret;", "hidden: true"),
  });
  const secrets = await Promise.all(["1", "2"].map((seed) => play(load, seed, 1)));
  assert.notEqual(secrets[0].state().result, secrets[1].state().result);
});

test("each step is one tick of the clock, which fires timers and frames in order", async () => {
  const top = `const log = []; const start = Date.now();
    const note = (what) => () => log.push(what + " " + (Date.now() - start));
    setTimeout(note("late"), 250); setTimeout(note("soon")); clearTimeout(setTimeout(note("never"), 1));
    const interval = setInterval(note("again"), 150); setTimeout(() => clearInterval(interval), 320);
    requestAnimationFrame((now) => { log.push("frame " + now); requestAnimationFrame(note("next")); });`;
  const load = await loaderOf({ "rules.js": rules(top, "return log;", "ticksPerSecond: 10") });
  const session = await play(load, "1", 6);
  assert.deepEqual(session.state().result, [
    "soon 100",
    "frame 100",
    "again 200",
    "next 200",
    "late 300",
    "again 300",
  ]);
});

test("a loop of timers keeps its pace, though it is no whole number of ticks", async () => {
  const top =
    "let rounds = 0; const loop = () => { rounds++; setTimeout(loop, 20); }; setTimeout(loop, 20);";
  const session = await play(
    await loaderOf({ "rules.js": rules(top, "return rounds;") }),
    "1",
    600,
  );
  assert.equal(session.state().result, 500);
});

test("an async turn loop has made its move when act returns, and draws from that step's luck", async () => {
  const top = `let press; const rolls = [];
    (async () => { for (;;) { await new Promise((go) => { press = go; }); rolls.push(Math.random()); } })();`;
  const load = await loaderOf({ "rules.js": rules(top, "press(); return rolls;") });
  const direct = await loaderOf({ "rules.js": rules("", "return luck.next();") });
  const rolls = (await play(load, "1", 3)).state().result;
  assert.equal(rolls.length, 3);
  assert.equal(rolls[2], (await play(direct, "1", 3)).state().result);
});

test("a fault in async code, or a wait for the clock, fails the step", async () => {
  const late = "(async () => { await null; throw new Error('the dragon woke'); })();";
  await assert.rejects(resultOf("", late), /the dragon woke/);
  const waits = "const until = performance.now() + 5; while (performance.now() < until);";
  await assert.rejects(resultOf("", waits), /waits for the clock/);
  await assert.rejects(
    resultOf("await new Promise(setTimeout);", ""),
    /top-level await never ends/,
  );
});

test("what the page starts through an export is no part of the run", async () => {
  const top =
    "export const later = async () => { await new Promise(setTimeout); return Math.random(); };";
  const load = await loaderOf({ "rules.js": rules(top, "return Math.random();") });
  const session = await play(load, "1", 0);
  const drawn = session.game().later();
  session.act("go");
  assert.equal(typeof (await drawn), "number");
  assert.equal((await verify(load, session.replay(), { strict: true })).valid, true);
});

test("a session refuses to act while it is being rewound", async () => {
  const session = await play(await loaderOf({ "rules.js": rules("", "return 1;") }), "1", 1);
  const rewound = session.rewind(session.snapshot());
  assert.throws(() => session.act("go"), /being rewound/);
  await rewound;
  session.act("go");
  assert.equal(session.steps(), 2);
});

test("the modules' variables can be read by name", async () => {
  const load = await loaderOf({
    "rules.js": rules(
      "import { make } from './enemy.js'; let nextId = 7;",
      "return make() + nextId++;",
    ),
    "enemy.js": "let nextId = 0; export function make() { return nextId++; }",
  });
  const session = await play(load, "1", 2);
  assert.deepEqual(sealOf(session.game()).variables(), {
    "enemy.js: nextId": 2,
    "rules.js: nextId": 9,
  });
});
