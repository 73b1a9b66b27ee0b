// Holds all that runs in a page to the oldest supported browsers.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { transformSync } from "esbuild";
import { inflate } from "../../crates/sameluck-arcade/web/inflate.js";
import { sfc32 } from "../src/index.js";
import { missingFromStyles, missingNames, OLDEST } from "./browsers/missing.js";

const ROOT = new URL("../..", import.meta.url);
const FOLDERS = [
  "js/src",
  "crates/sameluck-arcade/web",
  "crates/sameluck-cli/templates/common",
  "examples",
];
const NOT_FOR_PAGES = /^js\/src\/(build|vite)|^examples\/(?![^/]*\/public)/;
const TARGET = Object.entries(OLDEST).map((browser) => browser.join(""));
const [NAMES, STYLES] = [missingNames(), missingFromStyles()];

const ALLOWED = new Set([
  // The source's own names.
  ..."actions badge bytes conditions hand memory number tag take turn".split(" "),
  // Each has a way round it, in that file.
  "dom.js: adoptedStyleSheets",
  "dom.js: replaceSync",
  "request.js: CompressionStream",
  "share.js: CompressionStream",
  "sorting.js: toSorted",
  ...["style.js", "arcade.css"].flatMap((file) => [`${file}: 0svh`, `${file}: user-select:`]),
  // `withColours` replaces it.
  "light-dark(",
  // Only where a browser draws such a highlight is there one to turn off.
  "-webkit-tap-highlight-color:",
]);

function stylesIn(css) {
  const found = STYLES.flatMap((pattern) => css.match(pattern) ?? []);
  return /&|\((width|height) [<>]|@media not \(/.test(css) ? [...found, "new CSS syntax"] : found;
}

function findings(name, text) {
  if (name.endsWith(".css")) return stylesIn(text.replace(/\/\*.*?\*\//gs, ""));
  // All three have these, though not the newest Unicode's properties, which is what esbuild asks.
  const supported = { "regexp-unicode-property-escapes": true };
  const [old, latest] = [TARGET, "esnext"].map(
    (target) =>
      transformSync(text, { target, supported, format: "esm", minifyWhitespace: true }).code,
  );
  const words = new Set(latest.match(/\.?[\w$]+/g));
  const isUsed = ([owner, name]) => words.has(`.${name}`) || (!owner && words.has(name));
  const styles = text.match(/(?<=(css|_CSS) = `)[^`]*/g) ?? [];
  return [
    ...(old === latest ? [] : ["new syntax"]),
    ...new Set(NAMES.filter(isUsed).map(([, name]) => name)),
    ...styles.flatMap(stylesIn),
  ];
}

test("the source uses nothing that a supported browser lacks", () => {
  const found = FOLDERS.flatMap((folder) =>
    readdirSync(new URL(folder, ROOT), { recursive: true }).map((name) => `${folder}/${name}`),
  )
    .filter((name) => /\.(js|css)$/.test(name) && !NOT_FOR_PAGES.test(name))
    .flatMap((name) =>
      findings(name, readFileSync(new URL(name, ROOT), "utf8")).map(
        (what) => `${name.split("/").pop()}: ${what}`,
      ),
    );
  assert.deepEqual(
    [...new Set(found)].filter((line) => !ALLOWED.has(line) && !ALLOWED.has(line.split(": ")[1])),
    [],
  );
});

test("it finds each kind of thing that is too new", () => {
  for (const [name, text, expected] of [
    ["a.js", "text.isWellFormed()", "isWellFormed"],
    ["a.js", "node.ariaLabel = 1", "ariaLabel"],
    ["a.js", "new DecompressionStream('gzip')", "DecompressionStream"],
    ["a.js", "/(?<=a)b/.test(x)", "new syntax"],
    ["a.js", "class A { static { go() } }", "new syntax"],
    ["a.js", "const css = `a { color: color-mix(in srgb, red, blue) }`", "color-mix("],
    ["a.css", "a:has(b) { top: 0 }", ":has"],
    ["a.css", "a { & b { top: 0 } }", "new CSS syntax"],
    ["a.css", "a { text-wrap: balance }", "text-wrap:"],
  ]) {
    assert.deepEqual(findings(name, text), [expected]);
  }
});

test("links are unpacked as zlib packs them, and refused if damaged or too large", () => {
  const luck = sfc32("inflate");
  for (let round = 0; round < 120; round++) {
    const letters = luck.pick([1, 3, 40, 256]);
    const start = Uint8Array.from({ length: luck.pick([0, 5, 700, 30_000]) }, () =>
      luck.below(letters),
    );
    const bytes = Buffer.concat([start, start.subarray(luck.below(500))]);
    const packed = deflateSync(bytes, { level: round % 10, strategy: luck.below(5) });
    assert.ok(bytes.equals(inflate(packed, bytes.length)), `round ${round}`);
    assert.throws(() => inflate(packed.subarray(0, luck.below(packed.length)), 1 << 17), /damaged/);
    if (bytes.length) assert.throws(() => inflate(packed, bytes.length - 1), /too large/);
    packed[packed.length - 1] ^= 1;
    assert.throws(() => inflate(packed, 1 << 17), /damaged/);
  }
});
