#!/usr/bin/env node
// `npx sameluck …`: runs the binary from this platform's package.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";

const platformPackage = `sameluck-${process.platform}-${process.arch}`;

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(`error: ${message}`);
  process.exit(2);
};

function findPackage() {
  try {
    return dirname(createRequire(import.meta.url).resolve(`${platformPackage}/package.json`));
  } catch {
    return fail(`the command is in the package ${platformPackage}; install it beside sameluck`);
  }
}

const folder = findPackage();
const binary = join(folder, process.platform === "win32" ? "sameluck.exe" : "sameluck");
const env = { ...process.env, SAMELUCK_NODE_MODULES: dirname(folder) };
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit", env });

// A server gets to shut down in order, instead of being left behind. On Windows it hears Ctrl-C by
// itself, and `kill` would end it at once.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (status, signal) =>
  process.exit(signal ? 128 + constants.signals[signal] : status),
);
