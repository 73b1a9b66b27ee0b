// The files in `deploy`. No Docker engine or systemd runs here: the test reads each file and runs its
// commands itself, with a folder for each file system.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { eventually, launch, ROOT, temporaryFolder } from "./support/binary.js";
import { openPage } from "./support/browser.js";
import { freePort } from "./support/network.js";
import { installPackages, run } from "./support/packages.js";
import { startPostgres, withoutPostgres } from "./support/postgres.js";
import { playTemplate } from "./support/template.js";

const read = (name) => readFileSync(join(ROOT, "deploy", name), "utf8");

/** Moves the absolute paths of a command or a setting under `root`. */
const under = (root, text) => text.replace(/(?<=^|[ :=])\/(?=game|srv|home|usr|var)/g, `${root}/`);
const variablesOf = (text) => Object.fromEntries(text.split(" ").map((pair) => pair.split("=")));

const { home, dist } = installPackages();
const project = join(home, "dice");
run(`npx sameluck new dice --lang ts --from "${dist}"`, home);
cpSync(dist, join(project, "vendor"), { recursive: true });
run("npm install ./vendor/sameluck-0*.tgz --package-lock-only", project);
run("npm install --save-optional ./vendor/sameluck-linux-*.tgz --package-lock-only", project);
// The image must need nothing from outside the project.
run(`rm -r "${dist}"`, home);

function buildImage() {
  const ignored = read(".dockerignore").trim().replaceAll(".", "\\.").replaceAll("*", ".*");
  const filter = (path) =>
    !new RegExp(`^(${ignored.replaceAll("\n", "|")})$`).test(path.slice(project.length + 1));
  const stages = {};
  let image;
  const instructions = {
    FROM([, , name]) {
      image = stages[name] = { root: temporaryFolder(), env: {} };
    },
    WORKDIR([folder]) {
      image.cwd = join(image.root, folder);
      mkdirSync(image.cwd, { recursive: true });
    },
    COPY([first, from, to]) {
      const stage = stages[first.replace("--from=", "")];
      if (stage) cpSync(join(stage.root, from), join(image.root, to), { recursive: true });
      else cpSync(join(project, first), join(image.cwd, from), { recursive: true, filter });
    },
    RUN: (words) => run(under(image.root, words.join(" ")), image.cwd),
    ENV: (words) => Object.assign(image.env, variablesOf(under(image.root, words.join(" ")))),
    ENTRYPOINT: (words) => Object.assign(image, { program: JSON.parse(words.join(" "))[0] }),
    CMD: (words) => Object.assign(image, { command: JSON.parse(words.join(" ")) }),
    VOLUME: ([folder]) => Object.assign(image, { volume: join(image.root, folder) }),
    EXPOSE: ([port]) => assert.equal(image.env.SAMELUCK_LISTEN, `0.0.0.0:${port}`),
    USER() {},
  };
  for (const line of read("Dockerfile").match(/^[^#\n].*/gm)) {
    const [name, ...words] = line.split(" ");
    instructions[name](words);
  }
  return { ...image, built: stages.build.cwd };
}

const image = buildImage();
const PATH = `${image.root}/usr/local/bin:${dirname(process.execPath)}`;

const start = (command, env, cwd = image.cwd) =>
  launch(image.program, command, { cwd, env: { PATH, ...env, SAMELUCK_LISTEN: "127.0.0.1:0" } });

async function assertRanks(t, server) {
  const page = await openPage(t);
  await page.goto(server.url);
  await playTemplate(page, 5);
  assert.equal(await server.stop(), 0);
}

test("the Dockerfile's server ranks a run, and keeps it in its volume", async (t) => {
  await assertRanks(t, await start(image.command, image.env));
  assert.ok(readdirSync(image.volume).includes("scores.db"));
});

test("the Compose file's server and worker share their database", {
  skip: withoutPostgres,
}, async (t) => {
  const { server, worker, database } = parse(read("compose.yaml"), { merge: true }).services;
  const postgres = await startPostgres(t);
  const { POSTGRES_USER: user, POSTGRES_PASSWORD: password } = database.environment;
  postgres.sql(
    `CREATE USER ${user}_own PASSWORD '${password}'; CREATE DATABASE ${user}_own OWNER ${user}_own`,
  );
  const settingsOf = ({ environment }) => {
    const url = environment.SAMELUCK_DB.replace("database:5432", new URL(postgres.url).host);
    return {
      ...image.env,
      ...environment,
      SAMELUCK_DB: url.replaceAll(user, `${user}_own`),
      // Here loopback stands in for the range of Docker's gateway.
      SAMELUCK_TRUSTED_PROXY: environment.SAMELUCK_TRUSTED_PROXY.replace("172.16.", "127.0."),
    };
  };
  // Compose starts both at once, on an empty database.
  const listen = ["--metrics-listen", `127.0.0.1:${await freePort()}`];
  const [serving, working] = await Promise.all([
    start(server.command ?? image.command, settingsOf(server)),
    start([...worker.command, ...listen], settingsOf(worker)),
  ]);
  const headers = { "x-forwarded-for": "192.0.2.1" };
  await fetch(`${serving.url}/api/games`, { headers });
  await assertRanks(t, serving);
  assert.doesNotMatch(serving.log(), /--trusted-proxy/);
  await eventually(async () => (await fetch(`${working.url}/healthz`)).ok);
  assert.equal(await working.stop(), 0);
});

test("the systemd unit's server ranks a run", async (t) => {
  const root = temporaryFolder();
  const lines = under(root, read("sameluck.service")).matchAll(/^(\w+)=(.*)/gm);
  const unit = Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
  mkdirSync(join(root, "var/lib", unit.StateDirectory), { recursive: true });
  for (const folder of ["build", "dist"]) {
    cpSync(join(image.built, folder), join(unit.WorkingDirectory, folder), { recursive: true });
  }
  const [program, ...command] = unit.ExecStart.split(" ");
  assert.equal(basename(program), image.program);
  await assertRanks(t, await start(command, variablesOf(unit.Environment), unit.WorkingDirectory));
});
