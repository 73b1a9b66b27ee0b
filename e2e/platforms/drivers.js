// Firefox and WebKit, which Playwright cannot drive as a system ships them. Both know WebDriver's commands.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { eventually, temporaryFolder } from "../support/binary.js";
import { freePort } from "../support/network.js";

const WAIT_MS = 60_000;

function startFor(t, program, args, env) {
  const child = spawn(program, args, {
    stdio: "ignore",
    detached: true,
    env: { ...process.env, ...env },
  });
  const exited = once(child, "exit");
  t.after(() => process.kill(-child.pid, "SIGKILL") && exited);
}

/** It speaks Marionette: JSON behind its length. */
async function firefox(t) {
  const profile = temporaryFolder();
  const port = await freePort();
  const settings = { "marionette.port": port, "network.dns.disabled": true };
  const lines = Object.entries(settings).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  startFor(t, process.env.FIREFOX ?? "firefox-esr", [
    "--marionette",
    ...(process.env.DISPLAY ? [] : ["--headless"]),
    "--no-remote",
    "--profile",
    profile,
  ]);
  const socket = await eventually(() => {
    const attempt = connect(port, "127.0.0.1");
    return once(attempt, "data").then(
      () => attempt,
      () => false,
    );
  });
  let received = Buffer.alloc(0);
  socket
    .on("error", () => {})
    .on("data", (bytes) => {
      received = Buffer.concat([received, bytes]);
      const start = received.indexOf(":") + 1;
      if (!start || received.length < start + Number.parseInt(received.subarray(0, start), 10))
        return;
      socket.emit("reply", JSON.parse(received.subarray(start)));
      received = Buffer.alloc(0);
    });
  async function send(name, _path, parameters = {}) {
    const text = JSON.stringify([0, 1, `WebDriver:${name}`, parameters]);
    socket.write(`${Buffer.byteLength(text)}:${text}`);
    const [[, , error, result]] = await once(socket, "reply", {
      signal: AbortSignal.timeout(WAIT_MS),
    });
    if (error) throw new Error(`${name}: ${error.message}`);
    return result?.value;
  }
  await send("NewSession");
  return send;
}

async function webkit(t) {
  const port = await freePort();
  startFor(t, "WebKitWebDriver", [`--port=${port}`], { WEBKIT_DISABLE_COMPOSITING_MODE: "1" });
  async function request(path, parameters) {
    const sent = parameters && { method: "POST", body: JSON.stringify(parameters) };
    const reply = await fetch(`http://127.0.0.1:${port}/${path}`, {
      ...sent,
      signal: AbortSignal.timeout(WAIT_MS),
    });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await eventually(() => request("status").catch(() => false));
  const { sessionId } = await request("session", { capabilities: {} });
  return (_name, path, parameters) => request(`session/${sessionId}/${path}`, parameters);
}

export const BROWSERS = { Firefox: firefox, WebKit: webkit };

const KEYS = { "\n": "\ue006", "←": "\ue012", "↑": "\ue013", "→": "\ue014", "↓": "\ue015" };

export async function openBrowser(t, name) {
  const send = await BROWSERS[name](t);
  await send("SetWindowRect", "window/rect", { width: 1300, height: 950 });
  const perform = (source) => send("PerformActions", "actions", { actions: [source] });
  const run = (work, ...args) =>
    send("ExecuteScript", "execute/sync", { script: `return (${work})(...arguments)`, args });
  return {
    run,
    until: (work, ...args) => eventually(() => run(work, ...args)),
    go: (url) => send("Navigate", "url", { url }),
    async type(text) {
      const presses = [...text].flatMap((key) =>
        ["keyDown", "keyUp"].map((type) => ({ type, value: KEYS[key] ?? key })),
      );
      await perform({ type: "key", id: "keys", actions: presses });
    },
    async clickAt([x, y]) {
      const move = { type: "pointerMove", x: Math.round(x), y: Math.round(y), duration: 0 };
      const actions = [move, ...["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }))];
      await perform({ type: "pointer", id: "mouse", actions });
    },
    /** With SCREENSHOTS set to a folder, it saves a picture there. */
    async picture(title) {
      if (!process.env.SCREENSHOTS) return;
      const parameters = name === "Firefox" ? { full: false } : undefined;
      const png = await send("TakeScreenshot", "screenshot", parameters);
      writeFileSync(join(process.env.SCREENSHOTS, `${name}-${title}.png`), png, "base64");
    },
  };
}
