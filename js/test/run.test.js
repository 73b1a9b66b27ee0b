// `startRun` against a small stand-in for the server. A second call stands for a reload here; tabs,
// patches and midnight are tested in a browser, in e2e/runs.test.js.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { Session, startRun } from "../src/node.js";
import { useStorage } from "./client/storage.js";

const game = {
  id: "sum",
  version: 1,
  setup: () => ({ sum: 0, isOver: false }),
  actions: () => [1, "stop"],
  allows: (_state, action) => action === "stop" || action > 0,
  step(state, action, luck, emit) {
    if (action === "stop") state.isOver = true;
    else state.sum += action * luck.int(1, 6);
    emit(action);
  },
  scores: (state) => (state.isOver ? [state.sum] : null),
};

async function openSite(t) {
  const site = {
    challenge: { period: "2026-10-23", version: 1, seed: "a", options: {} },
    names: [],
    runs: [],
    tickets: 0,
  };
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, "http://site");
    if (pathname === "/api/players") {
      site.names.push((await json(request)).name);
      return [201, { token: "t" }];
    }
    if (pathname === "/api/players/me")
      return site.isBanned ? [403, { detail: "this player is banned" }] : [200, { id: 1 }];
    if (pathname.endsWith("/tickets")) return [201, { ticket: `k${++site.tickets}`, seed: "own" }];
    if (pathname.endsWith("/scores")) {
      site.runs.push({ replay: await json(request), ticket: request.headers["sameluck-ticket"] });
      return [201, { score: 0, rank: 1, best: 0 }];
    }
    const isOpen = [null, `${site.challenge.period}.v1`].includes(searchParams.get("period"));
    return isOpen ? [200, site.challenge] : [422, { detail: "no", reason: "wrong-challenge" }];
  }
  const server = createServer(async (request, response) => {
    const [status, body] = site.isDown ? [503, {}] : await answer(request);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  site.start = (settings, rules = game) => startRun(rules, { server: url, ...settings });
  return site;
}

function play(session, actions) {
  for (const action of actions) session.act(action);
  return session;
}

test("a run is resumed, sent whole with its ticket, and leaves only the guest behind", async (t) => {
  const storage = useStorage(t);
  const site = await openSite(t);
  site.challenge = { ...site.challenge, seed: undefined, issued: true };
  play((await site.start()).session, [1, 1, 2]);

  const run = await site.start();
  assert.equal(run.isResumed, true);
  await assert.rejects(run.finish(), { reason: "unfinished" });
  assert.throws(() => run.session.act(-1), { reason: "illegal-action" });
  play(run.session, [2, "stop"]);
  assert.equal((await run.finish()).status, "ranked");
  const unbroken = play(new Session(game, { seed: "own" }), [1, 1, 2, 2, "stop"]);
  assert.deepEqual(site.runs, [{ replay: unbroken.replay(), ticket: "k1" }]);
  assert.deepEqual(site.names, ["Player"]);
  assert.equal(Object.keys(storage).length, 1);
  assert.equal((await site.start()).isResumed, false);
});

test("a step writes a short page, however long the run is", async (t) => {
  const storage = useStorage(t);
  const site = await openSite(t);
  const { session } = await site.start();
  for (let step = 1; step <= 20_000; step++) {
    session.act(step);
    await undefined;
  }
  assert.ok(storage.written() / 20_000 < 1100, `${storage.written()} characters`);
  assert.equal((await site.start()).session.digest(), session.digest());
});

test("the save follows a rewind, and a listener that acts", async (t) => {
  useStorage(t);
  const site = await openSite(t);
  const { session } = await site.start({ onEvent: (action) => action === 2 && session.act(3) });
  const start = play(session, [1]).snapshot();
  play(session, [7, 8]).rewind(start);
  session.act(2);
  assert.deepEqual((await site.start()).session.replay().actions, [1, 2, 3]);
});

test("a run that cannot go on is told of once, and an outage is no such reason", async (t) => {
  useStorage(t);
  const site = await openSite(t);
  const changes = {
    "wrong-challenge": { period: "2026-10-24" },
    "wrong-version": { seed: "b" },
  };
  for (const [reason, change] of Object.entries(changes)) {
    (await site.start()).session.act(1);
    site.isDown = true;
    assert.equal((await site.start()).session.steps(), 1);
    site.isDown = false;
    Object.assign(site.challenge, change);
    const { lost, session } = await site.start();
    assert.deepEqual([lost.map((run) => run.reason), session.steps()], [[reason], 0]);
    assert.deepEqual((await site.start()).lost, []);
  }
  (await site.start()).session.act(5);
  const stricter = { ...game, allows: (_state, action) => action < 5 };
  assert.equal((await site.start({}, stricter)).lost[0].reason, "illegal-action");
});

test("full or damaged storage keeps the start of a run, and play goes on", async (t) => {
  const storage = useStorage(t, 7000);
  const site = await openSite(t);
  const run = await site.start();
  const actions = Array.from({ length: 2000 }, (_, step) => step + 1);
  play(run.session, actions);
  await undefined;
  assert.equal(run.isSaved, false);
  const kept = (await site.start()).session.replay().actions;
  storage[Object.keys(storage).find((key) => key.endsWith("#1"))] = "1,{";
  const undamaged = (await site.start()).session.replay().actions;
  assert.ok(undamaged.length > 0 && undamaged.length < kept.length);
  assert.deepEqual(kept, actions.slice(0, kept.length));
  assert.deepEqual(undamaged, actions.slice(0, undamaged.length));
});

test("a banned player is told before play, and accounts keep their own saves", async (t) => {
  useStorage(t);
  const site = await openSite(t);
  (await site.start({ token: "ada" })).session.act(1);
  assert.equal((await site.start({ token: "bob" })).isResumed, false);
  assert.equal((await site.start({ token: async () => "ada" })).isResumed, true);
  site.isBanned = true;
  await assert.rejects(site.start({ name: "Cy" }), { status: 403, message: /banned/ });
});
