import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, verify } from "sameluck";
// `npm test` builds this from rules.ts.
import load from "../build/rules.js";

test("holding banks the points at risk", async () => {
  const session = new Session(await load(), { seed: "4711", options: { turns: 1 } });
  // The dice of this seed begin 4, 6.
  for (const action of ["roll", "roll", "hold"]) session.act(action);
  assert.deepEqual(session.scores(), [10]);
});

test("a true replay verifies, and a false score does not", async () => {
  const session = new Session(await load(), { seed: "4711" });
  while (!session.scores()) session.act(session.botAction("careful"));
  const falsified = { ...session.replay(), result: { scores: [999] } };
  assert.equal((await verify(load, session.replay())).valid, true);
  assert.equal((await verify(load, falsified)).valid, false);
});
