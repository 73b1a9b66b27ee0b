// The game's own site: its page and its sign-in. It also starts the server of the boards.
//
//     node examples/marbles/site.js [FLAGS OF SERVE]

import { execSync, spawn } from "node:child_process";
import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const SECRET = randomBytes(32).toString("hex");
const TOKEN_SECONDS = 600;
/** @type {Record<string, string[]>} */
const FILES = { "/": ["index.html", "text/html"], "/main.js": ["main.js", "text/javascript"] };

/** A real site would check a password here, and would take the token from a library. @param {string} name */
function tokenFor(name) {
  const claims = {
    sub: name.toLowerCase(),
    name,
    aud: "marbles",
    exp: Math.floor(Date.now() / 1000) + TOKEN_SECONDS,
  };
  const text = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${text}.${createHmac("sha256", SECRET).update(text).digest("base64url")}`;
}

/** The `sameluck` command of this checkout: the latest build, or else a new one. */
function findCommand() {
  const target = resolve(CHECKOUT, process.env.CARGO_TARGET_DIR ?? "target");
  const name = process.platform === "win32" ? "sameluck.exe" : "sameluck";
  const builds = ["release", "debug"].map((profile) => join(target, profile, name));
  if (!builds.some(existsSync)) prepare("cargo build --release");
  return builds.filter(existsSync).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0];
}

/** It writes to standard error, so that the site's address stays the first line. @param {string} command */
function prepare(command) {
  console.error(`Running ${command}`);
  execSync(command, { cwd: CHECKOUT, stdio: ["ignore", process.stderr, process.stderr] });
}

if (!existsSync(join(CHECKOUT, "node_modules/matter-js"))) prepare("npm ci");
const command = process.env.SAMELUCK ?? findCommand();

const site = createServer().listen(Number(process.env.PORT ?? 8081), "127.0.0.1");
await once(site, "listening");
const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (site.address()).port}`;

const rules = fileURLToPath(new URL("rules.js", import.meta.url));
const flags = [
  "--game",
  rules,
  "--cors-origin",
  origin,
  "--jwt-audience",
  "marbles",
  "--accounts-only",
];
const boards = spawn(command, ["serve", ...flags, ...process.argv.slice(2)], {
  env: { ...process.env, SAMELUCK_JWT_SECRET: SECRET },
  stdio: ["ignore", "pipe", "inherit"],
});
boards.on("exit", (status) => process.exit(status ?? 1));
process.on("SIGTERM", () => boards.kill());
const [server] = await once(createInterface(boards.stdout), "line");

site.on("request", async (request, response) => {
  const { pathname, searchParams } = new URL(request.url ?? "/", origin);
  const [file, type] = FILES[pathname] ?? [];
  if (file) {
    response.writeHead(200, { "content-type": `${type}; charset=utf-8` });
    response.end(await readFile(new URL(`public/${file}`, import.meta.url)));
  } else if (pathname === "/sign-in") response.end(tokenFor(searchParams.get("name") ?? ""));
  else if (pathname === "/server") response.end(server);
  else if (pathname.startsWith("/sameluck/"))
    response.writeHead(302, { location: server + pathname }).end();
  else response.writeHead(404).end();
});
console.log(origin);
