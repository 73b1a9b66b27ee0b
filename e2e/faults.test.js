// Kills, restarts, silent connections, clock jumps and slow runs, mixed by a seed. See docs/contributing/testing.md.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { sfc32 } from "../js/src/node.js";
import { eventually, sameluck, temporaryFolder } from "./support/binary.js";
import { startFleet } from "./support/fleet.js";
import { Ledger } from "./support/ledger.js";
import { startPostgres, startRelay, withoutPostgres } from "./support/postgres.js";

const FAULTS = Number(process.env.FAULTS ?? 150);
const SEED = process.env.SEED ?? "faults";
const HOUR = 3600;
const LIMIT = { timeout: 300_000 + 1000 * FAULTS };

/** Gives the broken promises. `plant` may break the database once it is set up. */
async function weather(t, count, { url, postgres, relay, plant, patience = 60_000 }) {
  const luck = sfc32(SEED);
  let now = Date.UTC(2026, 9, 23, 12) / 1000;
  const { members, servers, workers } = startFleet(t, url, now);
  await eventually(() => members.every((member) => member.process));
  plant?.();
  // It has luck of its own, so that the faults' order does not depend on timing.
  const [ledger, errands] = [new Ledger(servers, sfc32(`${SEED} players`)), new Set()];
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
  // One of each kind comes first, so that a short test has them all.
  const deck = faults.flatMap(([weight, ...fault]) => Array(weight).fill(fault));
  const [tally, ahead] = [
    {},
    [...luck.shuffle([...deck]), ...faults.map((fault) => fault.slice(1))],
  ];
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
  const broken = await ledger.audit(patience, admin);
  t.diagnostic(`${JSON.stringify(tally)}; ${ledger.summary()}`);
  assert.ok(ledger.runs.length > count / 10, ledger.summary());
  assert.doesNotMatch(
    members.map((member) => member.log + member.process?.log()).join(""),
    /panicked/,
  );
  await Promise.all(members.map((member) => member.retire()));
  return broken;
}

test("on SQLite, no fault breaks a promise", LIMIT, async (t) => {
  const url = `sqlite:${join(temporaryFolder(), "scores.db")}`;
  assert.deepEqual(await weather(t, FAULTS, { url }), []);
});

test("on PostgreSQL, no fault breaks a promise", { ...LIMIT, skip: withoutPostgres }, async (t) => {
  const postgres = await startPostgres(t);
  const relay = await startRelay(t, postgres.url);
  assert.deepEqual(await weather(t, FAULTS, { url: relay.url, postgres, relay }), []);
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
