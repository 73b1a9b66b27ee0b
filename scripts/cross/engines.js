// Runs engine-checks.js in Node, jsc, Chromium and Firefox. The browsers load the sources unbundled.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { buildSync } from "esbuild";
import { inChromium, inFirefox } from "./browsers.js";
import { check } from "./engine-checks.js";

const scratch = mkdtempSync(`${tmpdir()}/sameluck-engines-`);
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

const PAGE = `<!doctype html><meta charset="utf-8">
<script type="module">
  const report = await import("/scripts/cross/engine-checks.js")
    .then(({ check }) => check(async (path) => (await fetch(path)).text()))
    .catch((error) => ({ passed: 0, failed: [String(error)] }));
  fetch("/", { method: "POST", body: JSON.stringify(report) });
</script>`;

const chromium = () => inChromium(PAGE, ".");
const firefox = () => inFirefox(PAGE, ".");

/** The jsc shell resolves no package names. */
function jsc() {
  const outfile = `${scratch}/jsc.js`;
  const contents = `import { check } from "./scripts/cross/engine-checks.js";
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
