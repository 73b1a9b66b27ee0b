import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, verify } from "sameluck";
import game from "./rules.js";

test("holding banks the points at risk", () => {
  const session = new Session(game, { seed: "4711", options: { turns: 1 } });
  // The dice of this seed begin 4, 6.
  for (const action of ["roll", "roll", "hold"] as const) session.act(action);
  assert.deepEqual(session.scores(), [10]);
});

test("a true replay verifies, and a false score does not", () => {
  const session = new Session(game, { seed: "4711" });
  while (!session.scores()) session.act(session.botAction("careful"));
  assert.equal(verify(game, session.replay()).valid, true);
  assert.equal(verify(game, { ...session.replay(), result: { scores: [999] } }).valid, false);
});
