// The binary as an operator meets it: settings, logs, commands, slow clients and stopping.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, loadWasmGame, verify } from "../js/src/node.js";
import { BINARY, eventually, ROOT, serve, temporaryFolder } from "./support/binary.js";

const PLAIN_RULES = join(ROOT, "examples/orbit/rules.ts");

const run = (args, options) => spawnSync(BINARY, args, { encoding: "utf8", ...options });

/** Sends `text`, and gives the socket and all that the server says until it hangs up. */
async function talk(server, text) {
  const { hostname, port } = new URL(server.url);
  const socket = connect(port, hostname).setEncoding("utf8");
  await once(socket, "connect");
  socket.write(text);
  let heard = "";
  socket.on("data", (more) => {
    heard += more;
  });
  return { socket, answer: once(socket, "end").then(() => heard) };
}

const post = (path, length, more = "") =>
  `POST ${path} HTTP/1.1\r\nhost: test\r\ncontent-length: ${length}\r\n${more}\r\n`;

async function playGuess(client, name) {
  const token = await client.createPlayer(name);
  const { date, commitment } = await client.daily("guess", { token });
  let position = await client.joinDealt(token, "guess", date);
  while (!position.scores) {
    const { step, view } = position;
    position = await client.actDealt(token, "guess", date, step, (view.low + view.high) >> 1);
  }
  return { ...position, token, date, commitment };
}

describe("the server", { concurrency: true, timeout: 120_000 }, () => {
  test("drops slow clients, refuses a large body at once, and answers others meanwhile", async () => {
    const server = await serve(temporaryFolder());
    const silent = await talk(server, "");
    const slowHeaders = await talk(server, "GET /api/games HTTP/1.1\r\n");
    const slowBody = await talk(server, `${post("/api/verify", 100)}{`);
    assert.match(await (await talk(server, post("/api/verify", 1e9))).answer, /^HTTP\S+ 413/);
    const large = await fetch(`${server.url}/api/players`, {
      method: "POST",
      body: "x".repeat(1e6),
    });
    assert.equal(large.status, 413);
    assert.ok((await new Client(server.url).games()).length > 0);
    assert.deepEqual([await silent.answer, await slowHeaders.answer], ["", ""]);
    assert.match(await slowBody.answer, /^HTTP\S+ 408/);
  });

  test("keeps an idle connection for longer than a new one, and as long as it is told", async () => {
    const request = "GET /healthz HTTP/1.1\r\nhost: test\r\n\r\n";
    for (const [flags, answers] of [
      [[], 2],
      [["--idle-timeout", "1"], 1],
    ]) {
      const { socket, answer } = await talk(await serve(temporaryFolder(), flags), request);
      await Promise.race([answer, sleep(13_000)]);
      if (socket.writable) socket.write(request.replace("\r\n", "\r\nconnection: close\r\n"));
      assert.equal((await answer).match(/HTTP\S+ 200/g).length, answers);
    }
  });

  test("serves the bundled games only without --game, or with --arcade", async () => {
    const game = ["--game", PLAIN_RULES];
    for (const [flags, hasArcade] of [
      [[], true],
      [game, false],
      [[...game, "--arcade"], true],
    ]) {
      const { url } = await serve(temporaryFolder(), flags);
      const ids = (await new Client(url).games()).map(({ id }) => id);
      assert.equal(ids.includes("slots"), hasArcade);
      for (const path of ["/boards", "/sameluck/elements/modules/slots.wasm"]) {
        assert.equal((await fetch(url + path)).ok, hasArcade, path);
      }
    }
  });

  test("shows the odds of the operator's own bet, beside a site of their own", async () => {
    const cwd = temporaryFolder();
    writeFileSync(
      join(cwd, "rules.js"),
      `export default { id: "toss", version: 1, stake: () => 10,
        setup: () => ({ paid: null }), actions: () => ["toss"],
        step(state, _, luck) { state.paid = luck.int(0, 1) ? 19 : 0; },
        scores: ({ paid }) => (paid === null ? null : [paid - 10]) };`,
    );
    const { url } = await serve(cwd, ["--game", "rules.js", "--static", "."]);
    const page = await (await fetch(`${url}/fairness`)).text();
    assert.match(page, /toss.*19\/20/is);
    assert.doesNotMatch(page, /roulette/i);
  });

  test("logs where it has made a database, since a wrong folder looks like lost scores", async () => {
    const cwd = temporaryFolder();
    for (const isNew of [true, false]) {
      const server = await serve(cwd);
      await server.stop();
      assert.equal(/created a new database.*\/sameluck\.db/.test(server.log()), isNew);
    }
  });

  test("names its engine, and serves sealed rules without Node only if asked to", async () => {
    const cwd = temporaryFolder();
    const sealed = ["--game", join(ROOT, "testdata/releases/0.2.0/sealed.js")];
    const env = { PATH: temporaryFolder() };
    await assert.rejects(serve(cwd, sealed, BINARY, env), /not installed.*--engine quickjs/);
    for (const [flags, logged] of [
      [[...sealed, "--engine", "quickjs"], /QuickJS.*as asked/],
      [["--game", PLAIN_RULES], /WARN.*QuickJS.*Node is not installed/],
    ]) {
      const server = await serve(cwd, flags, BINARY, env);
      assert.equal((await fetch(`${server.url}/healthz`)).status, 200);
      await server.stop();
      assert.match(server.log(), logged);
    }
    const worker = run(["worker"], { cwd, env, timeout: 60_000 });
    assert.match(worker.stderr, /sealed rules need Node/);
  });

  test("is unhealthy for as long as Node cannot be started", async () => {
    const node = join(temporaryFolder(), "node");
    symlinkSync(process.execPath, node);
    const env = { PATH: dirname(node) };
    const server = await serve(temporaryFolder(), ["--game", PLAIN_RULES], BINARY, env);
    const health = async () => (await fetch(`${server.url}/healthz`)).status;
    assert.equal(await health(), 200);
    assert.match(server.log(), /rules run in Node v\d+/);

    rmSync(node);
    const threads = `/proc/${server.pid}/task`;
    const children = readdirSync(threads).map((id) => readFileSync(`${threads}/${id}/children`));
    for (const pid of children.join(" ").match(/\d+/g)) process.kill(Number(pid), "SIGKILL");
    await eventually(async () => (await health()) === 503);
    symlinkSync(process.execPath, node);
    await eventually(async () => (await health()) === 200);
  });

  test("keeps a hidden game's files out of --static, unless its rules are public", async () => {
    for (const publicRules of [false, true]) {
      const cwd = temporaryFolder();
      writeFileSync(join(cwd, "page.js"), "");
      writeFileSync(join(cwd, "answers.js"), 'export default ["crane", "slate"];');
      writeFileSync(
        join(cwd, "rules.js"),
        `import answers from "./answers.js";
        export default { id: "word", version: 1, hidden: true, publicRules: ${publicRules},
          setup: (luck) => ({ word: luck.pick(answers) }), view: () => null,
          actions: () => [1], step() {}, scores: () => null };`,
      );
      const { url } = await serve(cwd, ["--game", "rules.js", "--static", "."]);
      assert.equal((await fetch(`${url}/page.js`)).ok, true);
      for (const path of ["/rules.js", "/answers.js", "//%61nswers.js"]) {
        assert.equal((await fetch(url + path)).ok, publicRules, path);
      }
    }
  });

  test("logs that a proxy has not been named, and that clients get 429", async () => {
    const server = await serve(temporaryFolder(), ["--rate-limit", "1"]);
    for (const [player, status] of [
      ["192.0.2.1", 200],
      ["192.0.2.2", 429],
      ["192.0.2.3", 429],
    ]) {
      const headers = { "x-forwarded-for": player };
      assert.equal((await fetch(`${server.url}/api/games`, { headers })).status, status);
    }
    await server.stop();
    assert.equal(server.log().match(/--trusted-proxy 127\.0\.0\.1/g).length, 1);
    assert.equal(server.log().match(/gets 429/g).length, 1);
    assert.doesNotMatch(server.log(), /192\.0\.2/);
  });

  test("lists names so that a spreadsheet shows them as text", async () => {
    const cwd = temporaryFolder();
    const client = new Client((await serve(cwd)).url);
    let date;
    for (const name of ["=1+1", '"open', "@a", "a,=b", "plain"])
      ({ date } = await playGuess(client, name));
    const rows = run(["admin", "board", "guess", date], { cwd }).stdout.trim().split("\n").slice(1);
    assert.deepEqual(
      rows.map((row) => row.split("\t")[4]),
      ["'=1+1", `"'""open"`, "'@a", '"a,=b"', "plain"],
    );
  });

  test("finishes a request that is under way when it is told to stop", async () => {
    const server = await serve(temporaryFolder());
    const body = '{"name": "last"}';
    const head = post("/api/players", body.length, "expect: 100-continue\r\n");
    const { socket, answer } = await talk(server, head);
    await once(socket, "data");
    const stopped = server.stop();
    while (!server.log().includes("stopping")) await sleep(20);
    await assert.rejects(fetch(server.url));
    socket.write(body);
    assert.match(await answer, /HTTP\S+ 201.*"token"/s);
    assert.equal(await stopped, 0);
  });

  test("takes flags from the environment, below those on the command line", async () => {
    const env = {
      ...process.env,
      SAMELUCK_RATE_LIMIT: "3",
      SAMELUCK_SECRET_SEEDS: "1",
      SAMELUCK_MAX_STEPS: "1",
      SAMELUCK_TIME_ZONE: "Mars/Olympus",
      SAMELUCK_STATIC: "",
      SAMELUCK_CORS_ORIGIN: "https://a.example,https://b.example",
    };
    const server = await serve(temporaryFolder(), ["--time-zone", "Asia/Kolkata"], BINARY, env);
    const client = new Client(server.url);
    const { seed, closes_at } = await client.daily("snake");
    assert.match(`${seed} ${closes_at}`, /^[0-9a-f]{64} .*T18:30:00Z$/);
    const replay = { sameluck: 1, game: "snake", version: 1, seed, actions: ["up", "up"] };
    assert.equal((await client.verify(replay)).reason, "over-limit");
    const origin = "https://b.example";
    const { headers } = await fetch(`${server.url}/api/games`, { headers: { origin } });
    assert.equal(headers.get("access-control-allow-origin"), origin);
    await assert.rejects(client.games(), (error) => error.status === 429 && error.retryAfter > 0);
    const help = run(["serve", "--help"], {
      env: { SAMELUCK_DB: "postgres://me:hunter2@/" },
    }).stdout;
    assert.ok(help.includes("SAMELUCK_DB") && !help.includes("hunter2"));
  });

  test("logs JSON without secrets, and reveals a deal that both verifiers check alike", async () => {
    const server = await serve(temporaryFolder(), ["--deal-per-player", "--log-level", "debug"]);
    const { replay, commitment, token } = await playGuess(new Client(server.url), "a");
    await server.stop();
    const lines = server
      .log()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.ok(lines.some(({ route, status }) => route === "/api/players" && status === 201));
    assert.ok(![token, replay.deal.secret].some((secret) => server.log().includes(secret)));

    const guess = await loadWasmGame(
      readFileSync(join(ROOT, "crates/sameluck-games/modules/guess.wasm")),
    );
    const dealt = (change) => ({ ...replay, deal: { ...replay.deal, ...change } });
    const otherHash = createHash("sha256").update("sameluck commitment:é").digest("hex");
    const redealt = {
      ...replay,
      seed: "é",
      actions: [],
      result: null,
      deal: { secret: "é", commitment: otherHash },
    };
    const cases = [
      [replay, undefined],
      [dealt({ commitment: commitment.toUpperCase() }), undefined],
      [dealt({ commitment: otherHash }), "malformed"],
      [dealt({ secret: "other" }), "malformed"],
      [dealt({ text: "other" }), "malformed"],
      [dealt({ text: null }), "malformed"],
      [dealt({ text: 7 }), "malformed"],
      [dealt({ more: 1 }), "malformed"],
      [{ ...replay, deal: Object.values(replay.deal) }, "malformed"],
      [{ ...replay, seed: "other" }, "malformed"],
      [{ ...replay, generator: "sfc32" }, "malformed"],
      [{ ...replay, deal: null }, "wrong-challenge"],
      [redealt, "wrong-challenge"],
    ];
    const input = cases.map(([replay]) => JSON.stringify(replay)).join("\n");
    const { stdout } = run(["verify", "-", "--json", "--commitment", commitment], { input });
    const verdicts = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      verdicts.map(({ reason }) => reason),
      cases.map(([, reason]) => reason),
    );
    assert.deepEqual(
      cases.map(([replay]) => verify(guess, replay, { commitment })),
      verdicts,
    );
  });

  test("lets an operator move a board to a new version, and carry an all-time one over", async () => {
    const cwd = temporaryFolder();
    const serveVersion = (version, legal) => {
      writeFileSync(
        join(cwd, "rules.js"),
        `export default { id: "pick", version: ${version},
          boards: { daily: { period: "day" }, best: { period: "forever", seed: "fixed" } },
          setup: () => ({ picked: null }), actions: () => [${legal}],
          step(state, action) { state.picked = action; },
          scores: ({ picked }) => picked && [picked * ${version}] };`,
      );
      return serve(cwd, ["--game", "rules.js"]);
    };
    const first = await serveVersion(1, [1, 2]);
    let client = new Client(first.url);
    for (const board of ["daily", "best"]) {
      const { period, seed } = await client.challenge("pick", board);
      for (const action of [1, 2]) {
        const replay = { sameluck: 1, game: "pick", version: 1, seed, actions: [action] };
        await client.submit(await client.createPlayer(`${action}`), { board, period }, replay);
      }
    }
    await first.stop();
    client = new Client((await serveVersion(2, [1])).url);
    const admin = (...args) => run(["admin", ...args], { cwd }).stdout;

    assert.equal((await client.daily("pick")).version, 1);
    assert.match(admin("move-board", "pick"), /stays as [\d-]+\.v1\n$/);
    assert.equal((await client.daily("pick")).version, 2);
    assert.match(
      admin("carry-over", "pick", "best"),
      /illegal-action.*\n1 run.s. carried over, 1 left/,
    );
    const { scores } = await client.board("pick", { board: "best", period: "v2" });
    assert.deepEqual(
      scores.map(({ name, score }) => [name, score]),
      [["1", 2]],
    );
  });

  test("lets an operator list, verify and correct a board while it runs", async () => {
    const cwd = temporaryFolder();
    const client = new Client((await serve(cwd)).url);
    const { date, step } = await playGuess(client, "a");
    for (const name of ["b", "c"]) await playGuess(client, name);
    const admin = (...args) => run(["admin", ...args], { cwd });
    assert.equal(
      admin("board", "guess", date, "--limit", "2").stdout,
      `rank\tscore\trun\tplayer\tname\n1\t${step}\t1\t1\ta\n1\t${step}\t2\t2\tb\n`,
    );
    assert.equal(admin("verify-board", "guess", date).stdout, "3 run(s) verified, 0 failed\n");
    assert.match(admin("remove-player", "2", "--dry-run").stdout, /\n2\tguess\t.*\tb\n$/);
    assert.equal(admin("remove-score", "2", "--dry-run").status, 0);
    assert.equal(admin("remove-score", "1").status, 0);
    assert.equal(admin("remove-player", "3").status, 0);
    assert.equal(admin("remove-player", "3").status, 2);
    const names = async () => (await client.board("guess", date)).scores.map((row) => row.name);
    assert.deepEqual(await names(), ["b"]);

    const stricter = join(cwd, "stricter.js");
    writeFileSync(
      stricter,
      `export default { id: "guess", version: 1, options: { max: { default: 100, min: 10, max: 9999 } },
        setup: () => ({}), actions: () => [], step() {}, scores: () => null };`,
    );
    const dry = admin("verify-board", "guess", date, "--game", stricter, "--remove", "--dry-run");
    assert.match(dry.stdout, /1 failed and would be removed/);
    assert.deepEqual(await names(), ["b"]);
    const found = admin("verify-board", "guess", date, "--game", stricter, "--remove");
    assert.match(
      `${found.status} ${found.stdout}`,
      /^1 run 2 .*illegal-action.*1 failed and removed/s,
    );
    assert.deepEqual(await names(), []);
    for (const undo of [
      ["restore-player", "3"],
      ["restore-score", "2"],
    ])
      assert.equal(admin(...undo).status, 0);
    assert.deepEqual(await names(), ["b", "c"]);
  });
});
