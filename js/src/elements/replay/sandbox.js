// The script of sandbox.html. It runs a server's rules in a frame that has no origin, where they can
// reach neither the page nor its storage, and answers the requests of sandboxed.js.

import { importRules } from "../../client/rules.js";
import { dataOf } from "./data.js";
import { Runner } from "./runner.js";

/** @import { Replay } from "../../game/replay.js" */

/** @type {Runner} */
let runner;

/** @type {Record<string, (request: any) => Promise<unknown>>} */
const CALLS = {
  async greet() {},

  /** @param {{rulesUrl: string, replay: Replay}} request */
  async open({ rulesUrl, replay }) {
    const rules = await importRules(rulesUrl);
    if (!rules.page) runner = new Runner(rules.default, replay);
    return { isPage: Boolean(rules.page) };
  },

  /** @param {{target: number}} request */
  async advance({ target }) {
    const { frame, ...progress } = await runner.advance(target);
    return { ...progress, frame: dataOf(frame) };
  },
};

addEventListener("message", ({ source, ports: [port] }) => {
  if (source !== parent || !port) return;
  port.onmessage = async ({ data: request }) => {
    try {
      port.postMessage({ answer: await CALLS[request.call](request) });
    } catch (error) {
      port.postMessage({ fault: error instanceof Error ? error.message : String(error) });
    }
  };
});
