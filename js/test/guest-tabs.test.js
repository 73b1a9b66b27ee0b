// Two tabs share one guest, although each sees the other's storage only after a moment.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { Guest } from "sameluck";

test("a tab that gets the lock before it has seen the token makes no second player", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let stored = null;
  let lastHolder = Promise.resolve();
  const globals = {
    // A write is seen late, as it is from another of Chromium's processes.
    localStorage: {
      getItem: () => stored,
      setItem(_key, text) {
        if (text.includes("token")) setTimeout(() => (stored = text), 200);
        else stored = text;
      },
    },
    navigator: { locks: { request: (_name, hold) => (lastHolder = lastHolder.then(hold)) } },
  };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
  }
  let players = 0;
  const client = { server: "", createPlayer: async () => `token ${++players}` };

  assert.equal(await new Guest(client).signIn("Ann"), "token 1");
  const inOtherTab = new Guest(client).token();
  await settle();
  t.mock.timers.tick(1000);
  assert.equal(await inOtherTab, "token 1");
  assert.equal(players, 1);
});
