// The server's peak memory while loopback clients send it more than it can verify. Linux only.
//   node crates/sameluck-server/benches/overload.js [SECONDS_A_PHASE]

import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { Client } from "../../../js/src/node.js";
import { BINARY, serve, temporaryFolder } from "./support.js";

const SECONDS = Number(process.argv[2] ?? 5);
const TARGET_MEBIBYTES = 200;
const NEARLY_16_MIB = (16 << 20) - 1000;

const CIRCLE = '"up","left","down","right"';
const TO_THE_WALL = Array(10).fill('"none"').join();

const { url, pid } = await serve(`sqlite:${join(temporaryFolder(), "scores.db")}`);
const client = new Client(url);
const [token, { date }] = [await client.createPlayer("a"), await client.daily("snake")];
const agent = new Agent({ keepAlive: false });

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

/** @param {Buffer} body @returns {Promise<string>} */
function send(body) {
  const options = { method: "POST", agent, headers: { authorization: `Bearer ${token}` } };
  return new Promise((resolve) => {
    const sending = request(`${url}/api/games/snake/daily/${date}/scores`, options, (response) => {
      const isUnexplained = response.statusCode === 503 && !response.headers["retry-after"];
      response
        .resume()
        .on("close", () =>
          resolve(isUnexplained ? "503 without Retry-After" : `${response.statusCode}`),
        );
    });
    // An upload can fail after its refusal has come.
    sending.on("socket", (socket) => socket.on("error", () => {}));
    sending.on("error", () => resolve("cut off")).end(body);
  });
}

const peakMebibytes = () =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;

console.log(`${BINARY}: ${peakMebibytes().toFixed(0)} MiB at rest`);
for (const [name, clients, makeBody] of PHASES) {
  const body = makeBody();
  /** @type {Record<string, number>} */
  const answers = {};
  // One alone first, so that a body is certain to be parsed and not only turned away.
  const alone = await send(body);
  const end = performance.now() + 1000 * SECONDS;
  const keepSending = async () => {
    for (let sent = 0; sent < 1000 && performance.now() < end; sent++) {
      const answer = await send(body);
      answers[answer] = (answers[answer] ?? 0) + 1;
    }
  };
  await Promise.all(Array.from({ length: clients }, keepSending));
  agent.destroy();
  console.log(
    `${name}: ${alone} alone; from ${clients} clients ${JSON.stringify(answers)}; peak ${peakMebibytes().toFixed(0)} MiB`,
  );
}
await client.board("snake", date);
console.log(`peak ${peakMebibytes().toFixed(0)} MiB; the target is under ${TARGET_MEBIBYTES}`);
process.exit(peakMebibytes() < TARGET_MEBIBYTES ? 0 : 1);
