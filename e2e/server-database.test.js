// A database that falls silent, fills up, turns read-only, is reached over TLS, or is migrated halfway.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  chownSync,
  copyFileSync,
  existsSync,
  readFileSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "../js/src/node.js";
import {
  asOfFirstRelease,
  BINARY,
  eventually,
  launch,
  ROOT,
  sameluck,
  serve,
  temporaryFolder,
} from "./support/binary.js";
import {
  startPooler,
  startPostgres,
  startRelay,
  withoutPooler,
  withoutPostgres,
} from "./support/postgres.js";

const LIMIT = { timeout: 180_000 };
const ON_POSTGRES = { ...LIMIT, skip: withoutPostgres };
/** The releases whose databases need a migration, each with its schema and a table that it lacks. */
const OLDER_RELEASES = [
  { version: "0.1.0", schema: "1", laterTable: "queue" },
  { version: "0.2.0", schema: "3", laterTable: "copy_marks" },
];
const SERVE = ["serve", "--listen", "127.0.0.1:0", "--rate-limit", "0"];

const health = async ({ url }) => (await fetch(`${url}/healthz`)).status;

/** A function that sends a new player's run. Ten ticks to the right end at the wall. */
async function submitterOf({ url }) {
  const client = new Client(url);
  const { date, seed } = await client.daily("snake");
  const run = { sameluck: 1, game: "snake", version: 1, seed, actions: ["none"], repeats: [10] };
  return async () => client.submit(await client.createPlayer("a"), date, run);
}

/** The command of a program that is ended, or refused with `trap`, when a file would pass `bytes`. */
const withFileLimit = (bytes, trap, args) => [
  "sh",
  [
    "-c",
    `${trap ? "trap '' XFSZ;" : ""} ulimit -c 0; ulimit -f ${bytes / 512}; exec "$@"`,
    "sh",
    BINARY,
    ...args,
  ],
];

async function requireReleasedBoards(db, { date, boards }) {
  const server = await serve(temporaryFolder(), ["--db", db]);
  for (const game of ["snake", "guess"]) {
    assert.deepEqual(
      asOfFirstRelease((await new Client(server.url).board(game, date)).scores),
      asOfFirstRelease(boards[game].scores),
    );
    assert.match(sameluck(["admin", "verify-board", game, date, "--db", db]), / 0 failed/);
  }
  await (await submitterOf(server))();
  await server.stop();
}

test(
  "a connection that falls silent at COMMIT costs one 503, and is noticed",
  ON_POSTGRES,
  async (t) => {
    const relay = await startRelay(t, (await startPostgres(t)).url);
    const server = await serve(temporaryFolder(), ["--db", relay.url]);
    const submit = await submitterOf(server);
    const silenced = relay.silenceAt("COMMIT");
    const refused = assert.rejects(submit(), { status: 503 });
    await silenced;
    await eventually(async () => (await health(server)) === 503);
    await refused;
    assert.match(server.log(), /no answer in \d+ s/);
    assert.equal((await submit()).rank, 1);
    assert.equal(await health(server), 200);

    const silencedAgain = relay.silenceAt("COMMIT");
    submit().catch(() => {});
    await silencedAgain;
    assert.equal(await server.stop(), 0);
  },
);

test(
  "a database that has turned read-only gives 503 until it takes writes again",
  ON_POSTGRES,
  async (t) => {
    const postgres = await startPostgres(t);
    const server = await serve(temporaryFolder(), ["--db", postgres.url]);
    const submit = await submitterOf(server);
    for (const [setting, status] of [
      ["on", 503],
      ["off", 200],
    ]) {
      postgres.sql(
        `ALTER SYSTEM SET default_transaction_read_only = ${setting}; SELECT pg_reload_conf()`,
      );
      await eventually(async () => (await health(server)) === status);
      if (status === 503) await assert.rejects(submit(), { status });
    }
    assert.equal((await submit()).rank, 1);
  },
);

test("behind a pooler, every write is durable and no setting leaks", {
  ...LIMIT,
  skip: withoutPooler,
}, async (t) => {
  const postgres = await startPostgres(t);
  postgres.sql("ALTER DATABASE postgres SET synchronous_commit = off");
  await (await serve(temporaryFolder(), ["--db", postgres.url])).stop();
  postgres.sql(`
    CREATE TABLE seen (name TEXT, setting TEXT);
    CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      INSERT INTO seen VALUES (TG_TABLE_NAME, current_setting('synchronous_commit')); RETURN NULL;
    END $$;
    CREATE TRIGGER see AFTER INSERT ON players EXECUTE FUNCTION see();
    CREATE TRIGGER see AFTER INSERT ON runs EXECUTE FUNCTION see();`);
  for (const resets of [true, false]) {
    const pooler = await startPooler(t, postgres.url, resets);
    const server = await serve(temporaryFolder(), ["--db", pooler]);
    const submit = await submitterOf(server);
    await Promise.all(Array.from({ length: 8 }, submit));
    assert.equal(await health(server), 200);
    assert.equal(postgres.sql("SHOW synchronous_commit; SHOW lock_timeout", pooler), "off\n0");
    await server.stop();
  }
  assert.equal(postgres.sql("SELECT DISTINCT * FROM seen ORDER BY 1"), "players|on\nruns|on");
});

test("a full disk gives 503, and a backup that it cuts short leaves no file", LIMIT, async () => {
  const cwd = temporaryFolder();
  await (await serve(cwd)).stop();
  const server = await launch(...withFileLimit(256 << 10, true, SERVE), { cwd });
  const submit = await submitterOf(server);
  const refusal = await eventually(() =>
    submit().then(
      () => false,
      (error) => error,
    ),
  );
  assert.deepEqual([refusal.status, await health(server)], [503, 503]);
  await server.stop();
  for (const trap of [true, false]) {
    assert.notEqual(
      spawnSync(...withFileLimit(64 << 10, trap, ["admin", "backup", "copy"]), { cwd }).status,
      0,
    );
    assert.ok(!existsSync(join(cwd, "copy")));
  }
});

for (const { version, schema, laterTable } of OLDER_RELEASES) {
  const release = join(ROOT, "testdata/releases", version);
  const facts = JSON.parse(readFileSync(join(release, "databases.json"), "utf8"));

  test(
    `the SQLite database of ${version} survives a kill at any point of its migration`,
    LIMIT,
    async () => {
      let kills = 0;
      // The migration's log grows by pages, and the limit ends the process in the middle of it.
      for (let bytes = 32 << 10; ; bytes += 20 << 10) {
        const file = join(temporaryFolder(), "scores.db");
        copyFileSync(join(release, "scores.sqlite"), file);
        const { signal } = spawnSync(
          ...withFileLimit(bytes, false, ["admin", "retry", "--db", `sqlite:${file}`]),
        );
        await requireReleasedBoards(`sqlite:${file}`, facts.sqlite);
        if (!signal || ++kills === 4) break;
      }
      assert.ok(kills >= 2);
    },
  );

  test(
    `the PostgreSQL dump of ${version} survives a kill in the middle of its migration`,
    ON_POSTGRES,
    async (t) => {
      const postgres = await startPostgres(t);
      postgres.sql(readFileSync(join(release, "postgres.sql"), "utf8").replace(/^\\.*$/gm, ""));
      const relay = await startRelay(t, postgres.url);
      for (const [statement, delivers] of [
        [`CREATE TABLE ${laterTable}`, true],
        ["COMMIT", false],
      ]) {
        const migrating = spawn(BINARY, [...SERVE, "--db", relay.url], { stdio: "ignore" });
        await relay.silenceAt(statement, delivers);
        migrating.kill("SIGKILL");
        await once(migrating, "close");
        assert.equal(postgres.sql("SELECT max(version) FROM _sqlx_migrations"), schema);
      }
      await requireReleasedBoards(postgres.url, facts.postgres);
    },
  );
}

test("a URL connects where it does for psql, and nowhere else", ON_POSTGRES, async (t) => {
  const postgres = await startPostgres(t);
  const cwd = temporaryFolder();
  const agree = (cases) => {
    for (const [query, connects, host = "127.0.0.1"] of cases) {
      const url = `${postgres.url.replace("127.0.0.1", host)}?${query}`;
      const ours = spawnSync(BINARY, ["admin", "queue", "--db", url], { cwd, encoding: "utf8" });
      const theirs = spawnSync(postgres.psql, [url, "-c", ""], { cwd });
      assert.deepEqual(
        [ours.status === 0, theirs.status === 0],
        [connects, connects],
        `${query}: ${ours.stderr}`,
      );
      assert.ok(!ours.stderr.includes("only-for-tests"));
    }
  };
  await (await serve(cwd, ["--db", postgres.url])).stop();
  agree([
    ["sslmode=prefer", true],
    ["sslmode=require", false],
    ["channel_binding=require", false],
    ["sslmod=require", false],
  ]);

  const certify = (name, ...more) => {
    const files = ["-keyout", `${name}.key`, "-out", `${name}.crt`, "-subj", `/CN=${name}`];
    execFileSync("openssl", ["req", "-x509", "-nodes", "-newkey", "rsa:2048", ...files, ...more], {
      cwd,
      stdio: "pipe",
    });
  };
  certify("ours");
  certify("other");
  const extensions = [
    "-addext",
    "subjectAltName=DNS:localhost",
    "-addext",
    "basicConstraints=CA:FALSE",
  ];
  certify("server", "-CA", "ours.crt", "-CAkey", "ours.key", ...extensions);
  const { uid, gid } = statSync(postgres.data);
  for (const file of ["server.key", "server.crt"]) {
    copyFileSync(join(cwd, file), join(postgres.data, file));
    chownSync(join(postgres.data, file), uid, gid);
  }
  appendFileSync(join(postgres.data, "postgresql.conf"), "ssl = on\n");
  await postgres.crash().then(postgres.start);
  agree([
    ["sslmode=require", true],
    ["sslmode=require&sslrootcert=ours.crt", true],
    ["sslmode=require&sslrootcert=other.crt", false],
    ["sslmode=verify-ca&sslrootcert=ours.crt", true],
    ["sslmode=verify-full&sslrootcert=ours.crt", false],
    ["sslmode=verify-full&sslrootcert=ours.crt", true, "localhost"],
    ["sslmode=verify-full", false, "localhost"],
    // This database asks for the password itself, which nothing can bind to the channel.
    ["sslmode=require&channel_binding=require", false],
  ]);
  const rules = join(postgres.data, "pg_hba.conf");
  execFileSync("sed", ["-i", "s/password$/scram-sha-256/", rules]);
  chownSync(rules, uid, gid);
  postgres.sql(
    "SET password_encryption = 'scram-sha-256'; ALTER ROLE sameluck PASSWORD 'only-for-tests'",
  );
  await postgres.crash().then(postgres.start);
  agree([
    ["channel_binding=require", true],
    ["channel_binding=require&sslmode=disable", false],
  ]);
});
