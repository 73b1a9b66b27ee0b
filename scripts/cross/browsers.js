// Runs a script in a real browser that has no driver, and gives what the script reports.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { json } from "node:stream/consumers";

/**
 * `page` gets the files of `folder`, and posts its result as JSON.
 * @param {string} program
 * @param {(profile: string) => string[]} argsFor
 * @returns {(page: string, folder: string) => Promise<any>}
 */
const browser = (program, argsFor) => async (page, folder) => {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname;
    if (request.method === "POST") server.emit("report", await json(request));
    try {
      response.setHeader("content-type", path === "/" ? "text/html" : "text/javascript");
      response.end(path === "/" ? page : readFileSync(folder + path));
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const profile = mkdtempSync(`${tmpdir()}/sameluck-browser-`);
  const url = `http://127.0.0.1:${server.address().port}/`;
  const child = spawn(program, ["--headless", ...argsFor(profile), url], { stdio: "ignore" });
  const exited = once(child, "exit");
  try {
    const reported = once(server, "report", { signal: AbortSignal.timeout(600_000) });
    const ended = exited.then(() => Promise.reject(new Error(`${program} ended too soon`)));
    return (await Promise.race([reported, ended]))[0];
  } finally {
    child.kill();
    server.close().closeAllConnections();
    await exited;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
};

export const inChromium = browser("chromium", (profile) => [
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ...["--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"],
  ...["--disable-component-update", "--disable-quic", "--remote-debugging-port=0"],
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  `--user-data-dir=${profile}`,
]);

export const inFirefox = browser(process.env.FIREFOX ?? "firefox-esr", (profile) => {
  const settings = { "network.dns.disabled": true, "dom.max_script_run_time": 0 };
  const lines = Object.entries(settings).map(
    ([name, value]) => `user_pref("${name}", ${value});\n`,
  );
  writeFileSync(`${profile}/user.js`, lines.join(""));
  return ["--no-remote", "--profile", profile];
});
