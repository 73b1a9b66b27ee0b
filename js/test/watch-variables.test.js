// `watchState` and the variables of a sealed game's modules.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Session } from "sameluck";
import { numbersOf } from "../src/state/parts.js";
import { loaderOf, rules } from "./sealed/project.js";

const top = `let word = 1;
  const roll = () => (word = (word * 48271) % 2147483647);
  const labels = new Map();
  export const settings = { sizes: [3] };
  export class Beast { power = roll(); }`;
const view = "view: ({ result }) => labels.set(result, 'seen').size";
const load = await loaderOf({ "rules.js": rules(top, "return new Beast().power;", view) });

async function afterOneStep() {
  const session = new Session(await load(), { seed: "1", watchState: true });
  session.act("go");
  return session;
}

test("a variable that the page changes is named, even after a view", async () => {
  for (const [change, message] of [
    [(game) => new game.Beast(), /rules\.js: word was 48271, and is 182605794/],
    [(game) => game.settings.sizes[0]++, /rules\.js: settings\.sizes\[0\] was 3, and is 4/],
  ]) {
    const session = await afterOneStep();
    change(session.game());
    session.view();
    assert.throws(() => session.act("go"), { reason: "diverged", step: 1, message });
  }
});

test("a cache that a view fills is not the page's doing", async () => {
  const session = await afterOneStep();
  assert.equal(session.view(), 1);
  session.act("go");
  assert.equal(session.view(), 2);
});

test("a view of WebAssembly's memory holds no numbers once that memory has grown", () => {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const view = new DataView(memory.buffer, 8, 4);
  assert.deepEqual([...numbersOf(view)], [0, 0, 0, 0]);
  memory.grow(1);
  assert.deepEqual([...numbersOf(view)], []);
});
