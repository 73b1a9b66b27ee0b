// The packages that `scripts/pack` makes, installed outside the checkout.

import { execSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, ROOT, temporaryFolder } from "./binary.js";

export function run(command, cwd, env = {}) {
  try {
    // A nested `node --test` would report to this one, and not run its files.
    return execSync(command, {
      cwd,
      encoding: "utf8",
      stdio: "pipe",
      env: { ...process.env, NODE_TEST_CONTEXT: undefined, ...env },
    });
  } catch (error) {
    throw new Error(`${command} failed:\n${error.stdout}${error.stderr}`);
  }
}

/**
 * A folder of packages that the test may move or change. `scripts/test` packs once for all test files,
 * since packing writes into `js` and cannot run twice at a time.
 */
function packedFolder() {
  const dist = join(temporaryFolder(), "packed here");
  const packed = process.env.SAMELUCK_TEST_PACKAGES;
  if (packed) cpSync(packed, dist, { recursive: true, preserveTimestamps: true });
  else run(`scripts/pack "${dist}"`, ROOT, { SAMELUCK_BINARY: BINARY });
  return dist;
}

/** `dist` holds the packages, and `home` is a project that has them installed. */
export function installPackages() {
  const home = temporaryFolder();
  const dist = packedFolder();
  writeFileSync(join(home, "package.json"), "{}");
  run(`npm install --no-audit "${dist}"/*.tgz`, home);
  return { home, dist };
}

/** A project that has the npm package alone, and `others` from the registry. */
export function installLibrary(...others) {
  const home = temporaryFolder();
  const library = `"${packedFolder()}"/sameluck-[0-9]*.tgz`;
  writeFileSync(join(home, "package.json"), '{"type": "module"}');
  run(`npm install --no-audit --legacy-peer-deps ${library} ${others.join(" ")}`, home);
  return home;
}
