// A PostgreSQL of a test's own, which it may stop and start.

import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./binary.js";

const SCRIPT = join(ROOT, "scripts/postgres");

/** A test's `skip` option. In CI nothing is skipped. */
export const withoutPostgres =
  !process.env.CI &&
  spawnSync(SCRIPT, ["find"]).status !== 0 &&
  "POSTGRESQL IS MISSING: scripts/test installs it";

export async function startPostgres(test) {
  const folder = mkdtempSync(join(tmpdir(), "sameluck-postgres-"));
  const run = async (task) => (await promisify(execFile)(SCRIPT, [task, folder])).stdout.trim();
  test.after(async () => {
    await run("stop").catch(() => {});
    rmSync(folder, { recursive: true, force: true });
  });
  return { url: await run("start"), start: () => run("start"), crash: () => run("stop") };
}
