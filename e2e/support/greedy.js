// The greedy clients of the fault test: they send legal runs, but as many and as long as they can.

import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const SCORES = "/api/games/nap/boards/ever/v1/scores";
const JUNK_BYTES = 40_000;

export class GreedyClient {
  /** How much of what no compression shrinks the servers have taken. */
  junkBytes = 0;
  #servers;
  #luck;
  #address;
  #token;

  /** Its address is only a label, which the servers believe as they would a proxy's. */
  constructor(servers, luck, number) {
    this.#servers = servers;
    this.#luck = luck;
    this.#address = `192.0.2.${number}`;
  }

  /** Asks any server until one answers, and gives the status with the answer. */
  async #post(path, body) {
    const request = {
      method: "POST",
      body: gzipSync(JSON.stringify(body)),
      headers: {
        authorization: `Bearer ${this.#token}`,
        "content-encoding": "gzip",
        "x-forwarded-for": this.#address,
        prefer: "respond-async",
      },
    };
    for (let tries = 0; tries < 100; tries++, await sleep(50)) {
      try {
        const url = this.#luck.pick(this.#servers).process?.url + path;
        const response = await fetch(url, { ...request, signal: AbortSignal.timeout(60_000) });
        if (response.status < 500) return { ...(await response.json()), code: response.status };
      } catch {
        // That server has just been killed.
      }
    }
    return {};
  }

  async #submit(actions, repeats) {
    this.#token ??= (await this.#post("/api/players", { name: "greedy" })).token;
    const run = { sameluck: 1, game: "nap", version: 1, seed: "v1", actions, repeats };
    return (await this.#post(SCORES, run)).code;
  }

  /** Sends a run that would take six hours to judge. Gives whether it was accepted. */
  async sendEndlessRun() {
    const steps = this.#luck.int(4_000_000, 4_999_999);
    return (await this.#submit([[5, null, ""]], [steps])) === 202;
  }

  /** Sends runs of random text that score nothing, until `bytes` of it are taken or time is up. */
  async sendJunk(bytes, patience) {
    const deadline = Date.now() + patience;
    while (this.junkBytes < bytes && Date.now() < deadline) {
      const words = Uint32Array.from({ length: JUNK_BYTES / 4 }, () => this.#luck.word());
      const junk = Buffer.from(words.buffer).toString("base64");
      if ((await this.#submit([[0, 0, junk]])) <= 202) this.junkBytes += JUNK_BYTES;
      else await sleep(200);
    }
  }
}
