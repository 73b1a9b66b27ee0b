// What a page keeps in `localStorage`: its guest, a run that has not been sent, and one that has not ended.

import { Client, Guest, Outbox, startRun } from "sameluck";
import { climb } from "./boards.js";

/**
 * @param {string} server One that has the game `ladder`.
 * @param {string} token The guest's.
 * @param {import("sameluck/sealed").Loader} load
 */
export async function fillLocalStorage(server, token, load) {
  /** @type {Record<string, string>} */
  const stored = {};
  const methods = {
    getItem: (/** @type {string} */ key) => stored[key] ?? null,
    setItem: (/** @type {string} */ key, /** @type {string} */ text) =>
      Object.assign(stored, { [key]: text }),
  };
  Object.defineProperty(globalThis, "localStorage", {
    value: Object.setPrototypeOf(stored, methods),
  });
  // The keys name the server, so the page must take it for its own origin.
  const fetchUrl = fetch;
  globalThis.fetch = (route, settings) => fetchUrl(new URL(`${route}`, server), settings);

  const client = Object.assign(new Client(), { createPlayer: async () => token });
  await new Guest(client).signIn("late");

  const run = await startRun(load, { board: "level" });
  for (let step = 0; step < 5; step++) run.session.act("climb");
  run.close();
  run.outbox.close();

  const outbox = new Outbox(client, { token: () => undefined });
  outbox.add({ board: "level", period: "v1" }, (await climb(load, "level", 1)).replay());
  outbox.close();
  return stored;
}
