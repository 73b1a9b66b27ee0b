import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support/binary.js";

test("the npm package has an entry, types and a module for each bundled game", () => {
  const cwd = join(ROOT, "js");
  const report = execFileSync("npm", ["pack", "--dry-run", "--json"], { cwd, stdio: "pipe" });
  const [{ files }] = Object.values(JSON.parse(report));
  const packed = files.map(({ path }) => `./${path}`);
  const { exports } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
  for (const module of readdirSync(join(ROOT, "crates/sameluck-games/modules"))) {
    const entry = exports[`./elements/${module.replace(".wasm", "")}`];
    for (const path of [entry?.default, entry?.types, `./src/elements/modules/${module}`]) {
      assert.ok(packed.includes(path), `${module}: ${path}`);
    }
  }
  assert.ok(!existsSync(join(cwd, "src/elements/modules")));
});
