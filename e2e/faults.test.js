// Kills, restarts, silent connections, clock jumps, slow runs and greedy clients, mixed by a seed.
// See docs/contributing/testing.md.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { sfc32 } from "../js/src/node.js";
import { eventually, sameluck, temporaryFolder } from "./support/binary.js";
import { startFleet } from "./support/fleet.js";
import { GreedyClient } from "./support/greedy.js";
import { Ledger } from "./support/ledger.js";
import { startPostgres, startRelay, withoutPostgres } from "./support/postgres.js";

const FAULTS = Number(process.env.FAULTS ?? 150);
const SEED = process.env.SEED ?? "faults";
const HOUR = 3600;
const LIMIT = { timeout: 300_000 + 1000 * FAULTS };
const JUNK_BYTES = 4_000_000;
/** An honest run takes a second. The rest is room for a busy machine. */
const LONGEST_WAIT = 40_000;
/** The empty tables, 16 runs of junk that are kept and 16 that wait, and each honest run. */
const mostBytes = (honestRuns) => 2_500_000 + 3000 * honestRuns;

/**
 * Gives the broken promises. `plant` may break the database once it is set up. With `bytesOnDisk`,
 * which measures the database, greedy clients take part.
 */
async function weather(t, count, { url, postgres, relay, plant, bytesOnDisk, patience = 60_000 }) {
  const luck = sfc32(SEED);
  let now = Date.UTC(2026, 9, 23, 12) / 1000;
  const { members, servers, workers } = startFleet(t, url, now);
  await eventually(() => members.every((member) => member.process));
  plant?.();
  // It has luck of its own, so that the faults' order does not depend on timing.
  const ledger = new Ledger(servers, sfc32(`${SEED} players`));
  const greedy = (number) => new GreedyClient(servers, sfc32(`${SEED} greed ${number}`), number);
  const errands = new Set();
  const start = (errand) => {
    errands.add(errand);
    errand.then(() => errands.delete(errand));
  };
  const kill = (group) => () =>
    void luck.pick(group).process?.stop(luck.pick(["SIGKILL", "SIGKILL", "SIGTERM"]));
  const faults = [
    [12, "server killed", kill(servers)],
    [16, "worker killed", kill(workers)],
    [70, "slow run", () => start(ledger.play(luck.int(100, 1500)))],
    [40, "one clock jumps", () => luck.pick(members).setClock(now + luck.int(-30, 3) * HOUR)],
    [
      59,
      "all clocks jump",
      () => {
        now += luck.int(-1, 4) * HOUR;
        for (const member of members) member.setClock(now);
      },
    ],
  ];
  if (postgres) {
    faults.push(
      [
        2,
        "silent connection",
        () =>
          void relay.silenceAt(luck.pick(["COMMIT", "COMMIT", "queue", "runs"]), luck.chance(0.5)),
      ],
      [1, "database crash", () => postgres.crash().then(postgres.start)],
    );
  }
  const hoarder = greedy(0);
  if (bytesOnDisk) {
    const hogs = [1, 2, 3].map(greedy);
    faults.push([10, "endless run", () => start(luck.pick(hogs).sendEndlessRun())]);
    start(hoarder.sendJunk(JUNK_BYTES, 240_000));
  }
  // One of each kind comes first, so that a short test has them all.
  const deck = faults.flatMap(([weight, ...fault]) => Array(weight).fill(fault));
  const tally = {};
  const ahead = [...luck.shuffle([...deck]), ...faults.map((fault) => fault.slice(1))];
  for (let done = 0; done < count; done++) {
    if (ahead.length === 0) ahead.push(...luck.shuffle([...deck]));
    const [name, cause] = ahead.pop();
    tally[name] = (tally[name] ?? 0) + 1;
    if (errands.size < 60) {
      start(ledger.play(0));
      start(ledger.peek());
    }
    await cause();
    await sleep(luck.int(20, 100));
  }
  relay?.disarm();
  await Promise.all(errands);
  await eventually(() => members.every((member) => member.process));
  // Past the relay, which runs in this process and so stands still during the command.
  const admin = (command) => sameluck(["admin", command, "--db", postgres?.url ?? url]);
  const broken = bytesOnDisk ? await crowdTheQueue([4, 5, 6].map(greedy), ledger) : [];
  broken.push(...(await ledger.audit(patience, admin)));
  t.diagnostic(`${JSON.stringify(tally)}; ${ledger.summary()}`);
  assert.ok(ledger.runs.length > count / 10, ledger.summary());
  assert.doesNotMatch(
    members.map((member) => member.log + member.process?.log()).join(""),
    /panicked/,
  );
  await Promise.all(members.map((member) => member.retire()));
  if (bytesOnDisk) {
    const bytes = bytesOnDisk();
    t.diagnostic(`${hoarder.junkBytes} bytes of junk were sent, and the database has ${bytes}`);
    if (hoarder.junkBytes < JUNK_BYTES) broken.push("too little junk was taken to test the bound");
    if (bytes > mostBytes(ledger.runs.length)) broken.push(`the database has ${bytes} bytes`);
  }
  return broken;
}

/** Queues more endless runs than the fleet has verifiers, and then honest ones. */
async function crowdTheQueue(hogs, ledger) {
  const sendTen = async (hog) => {
    for (let sent = 0; sent < 10; sent++) assert.ok(await hog.sendEndlessRun());
  };
  await Promise.all(hogs.map(sendTen));
  return ledger.keptWaiting(LONGEST_WAIT);
}

test("on SQLite, no fault breaks a promise", LIMIT, async (t) => {
  const file = join(temporaryFolder(), "scores.db");
  const url = `sqlite:${file}`;
  function bytesOnDisk() {
    // The last connection to close moves SQLite's log into the file.
    sameluck(["admin", "queue", "--db", url]);
    return statSync(file).size;
  }
  assert.deepEqual(await weather(t, FAULTS, { url, bytesOnDisk }), []);
});

test("on PostgreSQL, no fault breaks a promise", { ...LIMIT, skip: withoutPostgres }, async (t) => {
  const postgres = await startPostgres(t);
  const relay = await startRelay(t, postgres.url);
  function bytesOnDisk() {
    // PostgreSQL frees deleted rows in its own time.
    postgres.sql("VACUUM FULL");
    return Number(
      postgres.sql("SELECT SUM(pg_total_relation_size(relid)) FROM pg_stat_user_tables"),
    );
  }
  const setting = { url: relay.url, postgres, relay, bytesOnDisk };
  assert.deepEqual(await weather(t, FAULTS, setting), []);
});

test("planted bugs are found", { ...LIMIT, skip: withoutPostgres }, async (t) => {
  const postgres = await startPostgres(t);
  const bug = (name, when, body) => `
    CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN ${body}; END';
    CREATE TRIGGER ${name} ${when} FOR EACH ROW EXECUTE FUNCTION ${name}();`;
  const bugs = [
    bug("lose", "BEFORE INSERT ON receipts", "RETURN CASE WHEN NEW.id % 5 > 0 THEN NEW END"),
    bug("strand", "BEFORE UPDATE ON queue", "RETURN CASE WHEN NEW.run % 7 > 0 THEN NEW END"),
    bug("recount", "BEFORE UPDATE ON tallies", "NEW.players = NEW.players + 1; RETURN NEW"),
  ];
  const plant = () => postgres.sql(bugs.join(""));
  const broken = (await weather(t, 150, { url: postgres.url, plant, patience: 3000 })).join("\n");
  for (const finding of [/is lost/, /is pending/, /counted twice/]) assert.match(broken, finding);
});
