// What the blocks of each page take for granted: files, variables, and real values for placeholders.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { restoreGenerator } from "sameluck";
import { ROOT, serve } from "../support/binary.js";
import { openPage } from "../support/browser.js";
import { startPostgres } from "../support/postgres.js";

/** How the commands start that the test leaves out. docs/contributing/testing.md gives the reasons. */
export const NOT_RUN = [
  "scripts/test",
  "export SAMELUCK_TEST_POSTGRES",
  "rustup target add",
  "scripts/bench",
  "cargo install",
  "RUSTC_BOOTSTRAP",
  "avr-gcc",
  "simavr",
  "scripts/math-vectors.py",
  "MATH_VECTORS",
];

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const copy = (from, folder, to = ".") =>
  cpSync(join(ROOT, from), join(folder, to), { recursive: true });

function write(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

function writeCrate(folder, manifest, code) {
  write(folder, "Cargo.toml", `[package]\nname = "my-game"\nedition = "2024"\n${manifest}`);
  write(folder, "src/lib.rs", code);
}

/** Serves the game that the page on boards declares. */
async function serveClimb({ folder }) {
  const [rules] = read("docs/reference/boards.md").match(/^\/\/ rules.js\n.*?(?=^```)/ms);
  write(folder, "rules.js", rules);
  const { url } = await serve(folder, ["--game", "rules.js"]);
  return { before: `const server = "${url}";` };
}

export const SETTINGS = {
  "README.md"() {
    const [rules] = read("README.md").match(/export default sealPage.*/);
    assert.ok(read("docs/guides/page-game.md").includes(rules));
  },

  "docs/guides/existing-game.md": ({ t, folder }) => ({
    standIns: { "check rules.js": "check rules.js --games 2 --max-steps 50" },
    runners: {
      html: (code) => write(folder, "index.html", `<!doctype html>${code}`),
      js: (code) => write(folder, code.match(/^\/\/ (\S+)/)[1], code),
    },
    async finish() {
      const page = await openPage(t);
      await page.goto((await serve(folder, ["--game", "rules.js", "--static", "dist"])).url);
      await page.mouse.move(600, 300, { steps: 50 });
      await page
        .getByText(/You swept [1-9]\d* balls, and rank 1 today/)
        .waitFor({ timeout: 120_000 });
    },
  }),

  "docs/guides/page-game.md": ({ t, folder }) => ({
    standIns: { "check rules.js": "check rules.js --games 1 --max-steps 60" },
    runners: {
      html: (code) => write(folder, "index.html", `<!doctype html>${code}`),
      js: (code) => write(folder, code.match(/^\/\/ (\S+)/)[1], code),
    },
    async finish() {
      const page = await openPage(t);
      await page.goto((await serve(folder, ["--game", "rules.js"])).url);
      await page.getByPlaceholder("Your name").fill("Ada", { timeout: 120_000 });
      await page.getByRole("button", { name: "Send" }).click();
      await page.getByRole("cell", { name: "Ada" }).waitFor();
    },
  }),

  // The reader mends the rules by hand before playing again.
  "docs/guides/desync.md": () => ({
    standIns: {
      "node page.js": "sed -i 's/state.hand.sort/[...state.hand].sort/' rules.js && node page.js",
    },
  }),

  "docs/reference/balance.md": ({ folder }) => copy("testdata/odds", folder),

  "docs/reference/boards.md": serveClimb,

  "docs/reference/check.md"({ folder }) {
    copy("e2e/docs/check", folder);
    copy("bench/ours/pig.ts", folder, "rules.ts");
  },

  "docs/reference/draws.md": () => ({
    runners: {
      json(code) {
        const [a, b, , d] = JSON.parse(code).state;
        assert.equal(restoreGenerator(JSON.parse(code)).word(), (a + b + d) >>> 0);
      },
    },
  }),

  "docs/reference/fair-play.md"({ folder }) {
    const commitment = createHash("sha256").update("sameluck commitment:SECRET").digest("hex");
    const dealt = { seed: "SECRET", generator: "chacha20", deal: { commitment, secret: "SECRET" } };
    const replay = { sameluck: 1, game: "guess", version: 1, actions: [], ...dealt };
    write(folder, "replay.json", JSON.stringify(replay));
  },

  "docs/install.md": ({ folder }) => ({
    runners: {
      toml(code, { run }) {
        const uses = "pub use {sameluck::Session, sameluck_rng::Sfc32};";
        writeCrate(folder, code.replaceAll("/path/to/sameluck/", ROOT), uses);
        const { status, stderr } = run("cargo check");
        assert.equal(status, 0, stderr);
      },
    },
  }),

  "docs/reference/lint.md"({ folder }) {
    copy("e2e/docs/lint", folder);
    const noise = "export const createNoise2D = (random = Math.random) => random;";
    write(folder, "node_modules/simplex-noise/index.js", noise);
    const uses = "const paths = new Map();\nexport function use(key, path) {\n";
    return {
      runners: {
        ts(code, { run }) {
          const isImport = code.includes("import ");
          const waived = isImport ? `${code}createNoise2D();` : `${uses}${code}}`;
          write(folder, "waived.ts", waived);
          write(folder, "bare.ts", waived.replace(/\/\/ sameluck-allow.*/g, ""));
          const statuses = ["waived", "bare"].map((name) => run(`sameluck lint ${name}.ts`).status);
          assert.deepEqual(statuses, [0, 1]);
        },
      },
    };
  },

  async "docs/reference/operations.md"({ t }) {
    const shown = "postgres://sameluck:PASSWORD@db.example.com/sameluck?sslmode=verify-full";
    return { standIns: { "/var/lib/sameluck": ".", [shown]: (await startPostgres(t)).url } };
  },

  "docs/reference/portable-maths.md": () => ({
    before: "const ship = { x: 0, y: 0, vx: 3, vy: 4 };\nconst target = { x: 0, y: 9 };",
    after: "assert.ok(Math.abs(ship.y - 4.851495) < 1e-9);",
  }),

  "docs/reference/replays.md"({ folder }) {
    const verdictOn = (replay, run) => {
      write(folder, "shown.json", replay);
      return JSON.parse(run("sameluck verify --json shown.json").stdout);
    };
    let replay;
    return {
      runners: {
        // The first block is a replay, and the second its verdict and that of a changed copy.
        json(code, { run }) {
          replay ??= code;
          if (replay === code) return;
          const [valid, rejected] = code.trim().split("\n").map(JSON.parse);
          assert.deepEqual(verdictOn(replay, run), valid);
          const real = verdictOn(replay.replace('"up"', '"jump"').replace("[4,", "[3,"), run);
          real.message = real.message.replace(/(?<=legal actions: ).*/, "…");
          assert.deepEqual(real, rejected);
        },
      },
    };
  },

  "docs/reference/runs.md": serveClimb,

  async "docs/reference/server.md"({ folder }) {
    copy("examples/orbit", folder);
    const { url } = await serve(folder, ["--db", "sqlite:other.db"]);
    return {
      before: `const client = new (await import("sameluck")).Client("${url}");
        const token = await client.createPlayer("reader");`,
      after: "assert.ok(game.scores[0] <= 7 && commitment.length === 64);",
    };
  },

  "docs/reference/webassembly.md": ({ folder }) => ({
    path: process.env.WASM_TOOLCHAIN,
    runners: {
      toml(code) {
        const pig = read("crates/sameluck/examples/pig.rs");
        const dependencies = `[dependencies]
          sameluck.path = ${JSON.stringify(join(ROOT, "crates/sameluck"))}
          serde = { version = "1", features = ["derive"] }`;
        writeCrate(folder, `${code}\n${dependencies}`, pig.replaceAll("Pig", "MyGame"));
      },
      rust: (code) => writeFileSync(join(folder, "src/lib.rs"), code, { flag: "a" }),
    },
  }),
};
