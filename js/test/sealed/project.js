// Builds sealed rules from a few files in a temporary folder.

import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { Session } from "sameluck";
import { seal } from "../../src/sealing/build/seal.js";

const home = mkdtempSync(join(tmpdir(), "sameluck-"));
after(() => rmSync(home, { recursive: true, force: true }));
symlinkSync(
  fileURLToPath(new URL("../../../node_modules", import.meta.url)),
  join(home, "node_modules"),
);

/** The path of the first file. */
export function project(files) {
  const folder = mkdtempSync(join(home, "game "));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return join(folder, Object.keys(files)[0]);
}

export async function loaderOf(files) {
  const entry = project(files);
  const built = join(dirname(entry), "built.mjs");
  writeFileSync(built, (await seal(entry)).code);
  return (await import(built)).default;
}

/** Rules with `top` on line 1, whose one step runs `body` and keeps what it returns. */
export const rules = (top, body, parts = "") => `${top}
import { sealGame } from "sameluck/sealed";
export default sealGame({
  id: "test", version: 1, setup: () => ({}), actions: () => ["go"], scores: () => null,
  step(state, action, luck) { state.result = (() => { ${body} })(); }, ${parts}
});`;

export async function resultOf(top, body, others = {}) {
  const load = await loaderOf({ "rules.ts": rules(top, body), ...others });
  const session = new Session(await load(), { seed: "1" });
  session.act("go");
  return session.state().result;
}
