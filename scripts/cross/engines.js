// Runs engine-checks.js in Node, jsc, Chromium and Firefox. The browsers load the sources unbundled.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { json } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { check } from "./engine-checks.js";

/** @typedef {Awaited<ReturnType<typeof check>>} Report */

const scratch = mkdtempSync(`${tmpdir()}/sameluck-engines-`);
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

const PAGE = `<!doctype html><meta charset="utf-8">
<script type="importmap">{"imports": {"@noble/": "/node_modules/@noble/"}}</script>
<script type="module">
  const report = await import("/scripts/cross/engine-checks.js")
    .then(({ check }) => check(async (path) => (await fetch(path)).text()))
    .catch((error) => ({ passed: 0, failed: [String(error)] }));
  fetch("/", { method: "POST", body: JSON.stringify(report) });
</script>`;

/** @type {(program: string, args: string[]) => Promise<Report>} */
async function inBrowser(program, args) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname;
    if (request.method === "POST") server.emit("report", await json(request));
    try {
      response.setHeader("content-type", path === "/" ? "text/html" : "text/javascript");
      response.end(path === "/" ? PAGE : readFileSync(`.${path}`));
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = `http://127.0.0.1:${server.address().port}/`;
  const browser = spawn(program, ["--headless", ...args, page], { stdio: "ignore" });
  const exited = once(browser, "exit");
  try {
    return (await once(server, "report", { signal: AbortSignal.timeout(180_000) }))[0];
  } finally {
    browser.kill();
    await exited;
    server.close().closeAllConnections();
  }
}

function chromium() {
  return inBrowser("chromium", [
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...["--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"],
    ...["--disable-component-update", "--disable-quic", "--remote-debugging-port=0"],
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    `--user-data-dir=${scratch}/chromium`,
  ]);
}

function firefox() {
  const profile = mkdtempSync(`${scratch}/firefox-`);
  writeFileSync(`${profile}/user.js`, 'user_pref("network.dns.disabled", true);\n');
  return inBrowser("firefox-esr", ["--no-remote", "--profile", profile]);
}

/** The jsc shell resolves no package names and has no TextEncoder, which chacha20 needs. */
function jsc() {
  const outfile = `${scratch}/jsc.js`;
  const contents = `import { check } from "./scripts/cross/engine-checks.js";
    globalThis.TextEncoder ??= class {
      encode = (text) => Uint8Array.from(unescape(encodeURIComponent(text)), (c) => c.charCodeAt(0));
    };
    print(JSON.stringify(await check(readFile)));`;
  buildSync({ stdin: { contents, resolveDir: "." }, bundle: true, format: "esm", outfile });
  return JSON.parse(execFileSync("jsc", ["-m", outfile], { encoding: "utf8" }));
}

const node = () => check((path) => readFileSync(path, "utf8"));

let nodeMath;
for (const engine of [node, jsc, chromium, firefox]) {
  const { passed, failed, ownMath = {} } = await engine();
  console.log(
    [`${engine.name}: ${passed} passed, ${failed.length} failed`, ...failed].join("\n  "),
  );
  // For contrast, and to show that the digests can tell engines apart.
  nodeMath ??= ownMath;
  const differing = Object.keys(ownMath).filter((name) => ownMath[name] !== nodeMath[name]);
  if (differing.length > 0)
    console.log(`  its own Math differs from Node's in ${differing.join(" ")}`);
  if (passed === 0 || failed.length > 0) process.exitCode = 1;
}
