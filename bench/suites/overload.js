// The server's peak memory while loopback clients send it more than it can verify.

import assert from "node:assert/strict";
import { request } from "node:http";
import { join } from "node:path";
import { Client } from "sameluck";
import { peakMebibytes, serve, temporaryFolder } from "../support/programs.js";
import { figure } from "../support/rows.js";

const SECONDS_A_PHASE = 5;
const ALLOWED_MEBIBYTES = 200;
const NEARLY_16_MIB = (16 << 20) - 1000;

const CIRCLE = '"up","left","down","right"';
const TO_THE_WALL = Array(10).fill('"none"').join();

const date = new Date().toISOString().slice(0, 10);

/** @type {(rest: string, game?: string) => Buffer} */
const replay = (rest, game = "snake") =>
  Buffer.from(`{"sameluck":1,"game":"${game}","version":1,"seed":"${date}",${rest}}`);

/** @type {(item: (n: number) => string | number, bytes?: number) => string} */
function items(item, bytes = NEARLY_16_MIB) {
  const all = [];
  for (let size = 0; size < bytes; size += all[all.length - 1].length + 1)
    all.push(`${item(all.length)}`);
  return all.join();
}

/** Each has a name, a number of clients and a body; the large ones are those that grow most when parsed. */
/** @type {[string, number, () => Buffer][]} */
const PHASES = [
  ["200 KiB replays", 800, () => replay(`"actions":[${items((n) => n, 200 << 10)}]`)],
  ["15 KiB replays", 800, () => replay(`"actions":[${items((n) => n % 99, 15 << 10)}]`, "guess")],
  ["16 MiB of one action", 32, () => replay(`"actions":[${items(() => 0)}]`)],
  ["16 MiB of 260,000 actions", 32, () => replay(`"actions":[${items((n) => n % 260_000)}]`)],
  ["16 MiB of valid Snake", 32, () => replay(`"actions":[${items(() => CIRCLE)},${TO_THE_WALL}]`)],
  ["16 MiB of different actions", 32, () => replay(`"actions":[${items((n) => n)}]`)],
  ["16 MiB of keys", 32, () => replay(`"actions":[],"meta":{${items((n) => `"${n}":0`)}}`)],
  ["16 MiB of scores", 32, () => replay(`"actions":[],"result":{"scores":[${items(() => 0)}]}`)],
];

/** Gives false for a 503 without Retry-After. @type {(url: string, token: string, body: Buffer) => Promise<boolean>} */
function send(url, token, body) {
  const options = { method: "POST", agent: false, headers: { authorization: `Bearer ${token}` } };
  return new Promise((resolve) => {
    const sending = request(`${url}/api/games/snake/daily/${date}/scores`, options, (response) => {
      const isExplained = response.statusCode !== 503 || "retry-after" in response.headers;
      response.resume().on("close", () => resolve(isExplained));
    });
    // An upload can fail after its refusal has come.
    sending.on("socket", (socket) => socket.on("error", () => {}));
    sending.on("error", () => resolve(true)).end(body);
  });
}

export default async function* () {
  const { url, pid } = await serve(`sqlite:${join(temporaryFolder(), "scores.db")}`);
  const client = new Client(url);
  const token = await client.createPlayer("a");
  await client.daily("snake");
  for (const [name, clients, makeBody] of PHASES) {
    const body = makeBody();
    // One alone first, so that a body is certain to be parsed and not only turned away.
    await send(url, token, body);
    const end = performance.now() + 1000 * SECONDS_A_PHASE;
    const keepSending = async () => {
      for (let sent = 0; sent < 1000 && performance.now() < end; sent++) {
        assert.ok(await send(url, token, body), `${name}: 503 without Retry-After`);
      }
    };
    await Promise.all(Array.from({ length: clients }, keepSending));
  }
  assert.equal((await client.board("snake", date)).scores.length, 1);
  const peak = peakMebibytes(pid);
  yield {
    work: "The server's peak memory under overload",
    ours: figure(peak, "MiB"),
    beside: figure(ALLOWED_MEBIBYTES, "MiB allowed"),
    ratio: peak / ALLOWED_MEBIBYTES,
    atMost: 1,
  };
}
