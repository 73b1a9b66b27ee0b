// The client and its outbox, against a server that misbehaves as it is told.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { Client, Guest, Outbox } from "../src/node.js";
import { useStorage } from "./client/storage.js";

const RUN = { sameluck: 1, game: "g", version: 1, seed: "s", actions: [1] };
const RANKED = { score: 1, rank: 2, best: 3 };

const json = (status, body, headers) => (response) =>
  response.writeHead(status, headers).end(JSON.stringify(body));
const stall = () => {};

/** Each request gets the next of `answers`. */
async function scripted(t, answers, timeout = 5000) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({
      url: request.url,
      headers: request.headers,
      body: await buffer(request),
      at: Date.now(),
    });
    answers.shift()(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { requests, client: new Client(`http://127.0.0.1:${server.address().port}`, { timeout }) };
}

test("a request ends at its time limit, in its body too, or when it is aborted", async (t) => {
  const { client } = await scripted(
    t,
    [stall, (response) => response.write("{"), json(202, {}, { location: "/api/submissions/r" })],
    500,
  );
  for (let n = 0; n < 2; n++) await assert.rejects(client.games(), { name: "TimeoutError" });
  await assert.rejects(
    client.games({ signal: AbortSignal.abort("gone") }),
    (why) => why === "gone",
  );
  const leaving = new AbortController();
  setTimeout(() => leaving.abort(), 100);
  await assert.rejects(client.submit("t", "2026-10-23", RUN, { signal: leaving.signal }), {
    name: "AbortError",
  });
});

test("a long replay travels gzipped, with its ticket, to its board", async (t) => {
  const { client, requests } = await scripted(t, [json(201, RANKED)]);
  const long = { ...RUN, actions: Array.from({ length: 9999 }, (_, n) => n % 7) };
  await client.submit("t", { board: "weekly", period: "2026-W43" }, long, { ticket: "k" });
  const [{ url, headers, body }] = requests;
  assert.deepEqual(
    [url, headers["sameluck-ticket"]],
    ["/api/games/g/boards/weekly/2026-W43/scores", "k"],
  );
  assert.deepEqual(JSON.parse(gunzipSync(body)), long);
});

test("rules that are out of date are noticed before play, and a local day is the device's", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: new Date(2026, 9, 24, 0, 30) });
  const answers = [
    { version: 2 },
    { version: 1, local: true, period: "2026-10-23" },
    { version: 1, local: true, period: "2026-10-24" },
  ];
  const { client, requests } = await scripted(
    t,
    answers.map((answer) => json(200, answer)),
  );
  await assert.rejects(client.challenge({ id: "g", version: 1 }), { reason: "wrong-version" });
  assert.equal((await client.challenge({ id: "g", version: 1 }, "words")).period, "2026-10-24");
  assert.equal(requests[2].url, "/api/games/g/boards/words?period=2026-10-24");
});

test("with no storage, a run is sent until its verdict, and never before Retry-After", async (t) => {
  const proxy = (status) => (response) => response.writeHead(status).end("<h1>No</h1>");
  const answers = [
    json(429, {}, { "retry-after": "1" }),
    stall,
    proxy(403),
    proxy(200),
    json(401, { detail: "expired" }),
    json(201, RANKED),
  ];
  const { client, requests } = await scripted(t, answers, 500);
  const refusals = [];
  const statuses = new Set();
  const outbox = new Outbox(client, { token: (refused) => `token ${refusals.push(refused)}` });
  outbox.subscribe(({ status }) => {
    statuses.add(status);
    outbox.flush();
  });
  const sending = outbox.add("2026-10-23", RUN);
  assert.equal(outbox.add("2026-10-23", RUN), sending);
  const { status, result, isStored } = await sending;
  assert.deepEqual([status, result, isStored], ["ranked", RANKED, false]);
  assert.ok(requests[1].at - requests[0].at >= 990);
  assert.deepEqual(refusals.filter(Boolean), ["token 5"]);
  assert.deepEqual([...statuses], ["waiting", "sending", "retrying", "ranked"]);
});

test("a rejection ends the sending, and so does closing", async (t) => {
  const { client } = await scripted(t, [
    json(422, { reason: "wrong-result", detail: "no" }),
    stall,
  ]);
  const outbox = new Outbox(client, { token: "t" });
  assert.deepEqual((await outbox.add("2026-10-23", RUN)).error, {
    message: "no",
    reason: "wrong-result",
    status: 422,
  });
  const unsent = outbox.add("2026-10-24", RUN);
  outbox.close();
  assert.equal((await unsent).status, "waiting");
});

test("a guest is replaced only when the server itself has forgotten them, and stays deleted", async (t) => {
  const forgotten = json(401, { detail: "no player has this token" });
  const answers = [
    json(201, { token: "a" }),
    json(200, { id: 1 }),
    (response) => response.writeHead(401).end(),
    forgotten,
    json(201, { token: "b" }),
    json(204),
  ];
  const guest = new Guest((await scripted(t, answers)).client);
  await guest.signIn("Ada");
  assert.equal(await guest.token("a"), "a");
  await assert.rejects(guest.token("a"), { status: 401 });
  assert.equal(await guest.token("a"), "b");
  await guest.delete();
  assert.deepEqual([guest.name(), await guest.token("b")], ["", undefined]);
});

test("a board that stays unknown ends the sending, and so does clearing", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 0 });
  const unknown = json(404, { detail: "no such board" });
  const outbox = new Outbox((await scripted(t, [unknown, unknown, json(503, {})])).client, {
    token: "t",
  });
  const unsubscribe = outbox.subscribe(({ status }) => {
    if (status !== "retrying") return;
    t.mock.timers.setTime(7_200_000);
    outbox.flush();
  });
  assert.equal((await outbox.add("2026-10-23", RUN)).error.status, 404);
  unsubscribe();
  outbox.subscribe(({ status }) => status === "retrying" && outbox.clear());
  assert.equal((await outbox.add("2026-10-24", RUN)).error.message, "it was thrown away");
  assert.deepEqual(outbox.runs(), []);
});

test("a guest gets their first token back when the server knows it again", async (t) => {
  const forgotten = json(401, { detail: "no player has this token" });
  const { client, requests } = await scripted(t, [
    json(201, { token: "real" }),
    forgotten,
    json(201, { token: "stray" }),
    forgotten,
    json(200, { id: 1, name: "Ada" }),
  ]);
  useStorage(t);
  await new Guest(client).signIn("Ada");
  assert.equal(await new Guest(client).token("real"), "stray");
  assert.equal(await new Guest(client).token("stray"), "real");
  assert.equal(requests.at(-1).headers.authorization, "Bearer real");
});

test("a first name outlasts an outage, unless the server refuses it", async (t) => {
  const { client } = await scripted(t, [
    json(422, { detail: "this name is refused" }),
    json(503, {}),
    json(201, { token: "a" }),
  ]);
  useStorage(t);
  await assert.rejects(new Guest(client).signIn("Rude"), { status: 422 });
  assert.equal(new Guest(client).name(), "");
  await assert.rejects(new Guest(client).signIn("Ada"), { status: 503 });
  assert.equal(new Guest(client).name(), "Ada");
  assert.equal(await new Guest(client).token(), "a");
});

const signed = (sub, exp) =>
  `e30.${Buffer.from(JSON.stringify({ sub, exp })).toString("base64url")}.`;
const nextChange = (outbox, status) =>
  new Promise((resolve) => outbox.subscribe((run) => run.status === status && resolve(run)));

test("without an owner, a run still waits for the account that played it", async (t) => {
  const { client, requests } = await scripted(t, [json(201, RANKED), json(201, RANKED)]);
  useStorage(t);
  const ada = new Outbox(client, { token: async () => signed("ada", 1) });
  ada.add("2026-10-23", RUN);
  ada.close();
  await ada.token();

  const bob = new Outbox(client, { token: signed("bob", 2) });
  assert.deepEqual(bob.runs(), []);
  await bob.add("2026-10-23", RUN);
  bob.clear();
  bob.close();
  await nextChange(new Outbox(client, { token: signed("ada", 3) }), "ranked");
  assert.deepEqual(
    requests.map(({ headers }) => headers.authorization),
    [`Bearer ${signed("bob", 2)}`, `Bearer ${signed("ada", 3)}`],
  );
});

test("a run that cannot be judged yet is kept, and a late rejection waits until it is told", async (t) => {
  const { client } = await scripted(t, [
    json(503, { detail: "no verifier could finish it" }),
    json(422, { detail: "the board has closed", reason: "wrong-challenge" }),
  ]);
  const storage = useStorage(t);
  const first = new Outbox(client, { token: "t" });
  first.add("2026-10-23", RUN);
  await nextChange(first, "retrying");
  first.close();
  await nextChange(new Outbox(client, { token: "t" }), "rejected");

  const third = new Outbox(client, { token: "t" });
  const [run] = third.untold();
  assert.equal(run.error.message, "the board has closed");
  third.markTold(run);
  assert.deepEqual([third.untold(), Object.keys(storage)], [[], []]);
});
