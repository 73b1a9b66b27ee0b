// Holds all that runs in a page to the oldest supported browsers.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { transformSync } from "esbuild";
import { missingFromStyles, missingNames, OLDEST } from "./browsers/missing.js";

const ROOT = new URL("../..", import.meta.url);
const FOLDERS = [
  "js/src",
  "crates/sameluck-arcade/web",
  "crates/sameluck-cli/templates/common",
  "examples",
];
const NOT_FOR_PAGES = /^js\/src\/sealing\/(build|vite|page\/server)|^examples\/(?![^/]*\/public)/;
const TARGET = Object.entries(OLDEST).map((browser) => browser.join(""));
const NAMES = missingNames();
const STYLES = missingFromStyles();

const ALLOWED = new Set([
  // The source's own names.
  ..."actions badge bytes conditions hand lock memory number tag take turn".split(" "),
  ..."address capture chunks cookies delay drop install isVisible readText revoke share side".split(
    " ",
  ),
  // This is the method of WebAssembly's memory, which all have.
  "wasm-memory.js: grow",
  // Each file supplies these itself, or only asks whether they are there.
  ...["getOrInsertComputed", "difference", "intersection"].map((name) => `newer.js: ${name}`),
  ...[
    "touches.js: TouchEvent",
    "event-classes.js: TouchEvent",
    "loop.js: GPU",
    "loop.js: WebTransport",
  ],
  // Each has a way round it, in that file.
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
    ["a.js", "new URLPattern({})", "URLPattern"],
    ["a.js", "/[a--b]/v.test(x)", "new syntax"],
    ["a.js", "const css = `a { color: color-mix(in srgb, red, blue) }`", "color-mix("],
    ["a.css", "a:has(b) { top: 0 }", ":has"],
    ["a.css", "a { & b { top: 0 } }", "new CSS syntax"],
    ["a.css", "a { text-wrap: balance }", "text-wrap:"],
  ]) {
    assert.deepEqual(findings(name, text), [expected]);
  }
});
