// A server whose clock a test can set, through libfaketime.

import { execFileSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, serve, temporaryFolder } from "./binary.js";

function findLibrary() {
  try {
    return execFileSync("faketime", ["-m", "now", "printenv", "LD_PRELOAD"], { encoding: "utf8" });
  } catch (cause) {
    throw new Error("faketime is missing: install it", { cause });
  }
}

/** Its clock starts at `moment`. `setClock` moves it, and those of the pages that it is given. */
export async function serveAt(moment, args = []) {
  const folder = temporaryFolder();
  const file = join(folder, "clock");
  async function setClock(moment, ...pages) {
    const seconds = Math.round((Date.parse(moment) - Date.now()) / 1000);
    // The server reads the file at any time, so it must never be half written.
    writeFileSync(`${file}.new`, `${seconds < 0 ? "" : "+"}${seconds}\n`);
    renameSync(`${file}.new`, file);
    for (const page of pages) await page.clock.setFixedTime(moment);
  }
  await setClock(moment);
  const env = {
    ...process.env,
    LD_PRELOAD: findLibrary().trim(),
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  };
  return { ...(await serve(folder, args, BINARY, env)), setClock };
}
