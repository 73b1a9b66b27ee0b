// Writes js/src/elements/play.min.js: `<sameluck-play>` with its client, as one small file for a script tag.
// It is committed, since the binary serves it and Cargo alone builds the binary. Run this after a change to
// the element or the client. With `--check` it writes nothing, and fails if the file is out of date.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const elements = new URL("../js/src/elements/", import.meta.url);
const target = new URL("play.min.js", elements);

const { outputFiles } = buildSync({
  entryPoints: [fileURLToPath(new URL("play.js", elements))],
  banner: { js: "// scripts/bundle-player.js makes this file from play.js." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
});
const [{ text }] = outputFiles;

if (!process.argv.includes("--check")) {
  writeFileSync(target, text);
} else if (readFileSync(target, "utf8") !== text) {
  console.error("js/src/elements/play.min.js is out of date: run `node scripts/bundle-player.js`");
  process.exitCode = 1;
}
