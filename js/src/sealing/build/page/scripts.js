// Makes a page's scripts into classic ones that act alike in every engine. A script that needs no change
// stays as it is, byte for byte.

import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { parse } from "acorn";
import { simple as walk } from "acorn-walk";
import { build, transform } from "esbuild";
import MagicString from "magic-string";
import { EVAL_GUARD } from "../../page/platform/code.js";
import { HOME } from "../../page/platform/files.js";
import { BUNDLING, joinMaps, mappedOf, REWRITTEN_SYNTAX } from "../bundler.js";

/** @import { Plugin } from "esbuild" */
/** @import { Folder } from "./folder.js" */

/** @typedef {{code: string, map?: string}} Script */

/** What is newer than this is rewritten, since a server's Node may lack it. */
const TARGET = "es2022";
/** Lines as long as this on average are a minifier's work. */
const MINIFIED_LINE = 200;

/** @param {string} text */
const isMinified = (text) => text.length / text.split("\n").length > MINIFIED_LINE;

/**
 * Passes what is given to `eval` through the platform's guard, which leaves its scope as it is. No line moves.
 * @param {string} text
 * @param {"script" | "module"} sourceType
 */
function guardEvals(text, sourceType) {
  if (!/\beval\b/.test(text)) return text;
  const code = new MagicString(text);
  walk(parse(text, { ecmaVersion: "latest", sourceType }), {
    CallExpression(/** @type {any} */ { callee, arguments: [first] }) {
      const named = callee.expressions?.at(-1) ?? callee.property ?? callee;
      if ((named.name ?? named.value) !== "eval" || !first || first.type === "SpreadElement")
        return;
      code.appendLeft(first.start, `${EVAL_GUARD}((`).prependRight(first.end, "))");
    },
  });
  return code.toString();
}

/** The source map that a bundler has left beside a script. @type {(folder: Folder, path: string, text: string) => string | undefined} */
function ownMapOf(folder, path, text) {
  const address = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(
    text.slice(text.lastIndexOf("//# sourceMappingURL=")),
  )?.[1];
  try {
    const map = address?.startsWith("data:")
      ? Buffer.from(address.slice(address.indexOf(",") + 1), "base64").toString()
      : readFileSync(join(folder.root, dirname(path), `${address}`), "utf8");
    return JSON.parse(map).mappings ? map : undefined;
  } catch {
    // Libraries often name a map that is not shipped.
    return undefined;
  }
}

/** A source's name in messages, which is the same wherever the project lies. @param {string} source */
const labelOf = (source) =>
  source.replace(/^webpack:\/\/[^/]*\/|^page:/, "").replace(/^.*(?=node_modules\/)|^(\.+\/)+/, "");

/**
 * @param {Folder} folder
 * @param {string} path
 * @param {string} text
 * @returns {Promise<Script>}
 */
export async function sealScript(folder, path, text) {
  const own = ownMapOf(folder, path, text);
  const settings = {
    sourcefile: path,
    logLevel: /** @type {const} */ ("silent"),
    minifyWhitespace: true,
    legalComments: /** @type {const} */ ("inline"),
  };
  // This also finds a syntax error, and says where.
  const asWritten = await transform(text, settings);
  const guarded = guardEvals(text, "script");
  const lowered = await transform(guarded, {
    ...settings,
    target: TARGET,
    supported: REWRITTEN_SYNTAX,
    sourcemap: "external",
    sourcesContent: false,
  });
  if (lowered.code === asWritten.code) return { code: text, map: own && joinMaps([own], labelOf) };
  const isOwnRead = own && /sourceMappingURL=data:/.test(text);
  return {
    code: lowered.code,
    map: joinMaps(own && !isOwnRead ? [lowered.map, own] : [lowered.map], labelOf),
  };
}

/** Gives a module its own `import.meta`, and guards its `eval`. @type {(text: string, path: string) => string} */
function prepareModule(text, path) {
  if (!/\beval\b|\bimport\.meta\b/.test(text)) return text;
  const url = JSON.stringify(new URL(path, HOME).href);
  try {
    const code = new MagicString(guardEvals(text, "module"));
    walk(parse(code.original, { ecmaVersion: "latest", sourceType: "module" }), {
      MetaProperty({ meta, start, end }) {
        if (meta.name === "import") code.update(start, end, "$ownMeta$()");
      },
    });
    // The call is as long as what it replaces, and the declaration comes last, so that no column moves.
    return code.append(`\n;function $ownMeta$() { return { url: ${url} }; }`).toString();
  } catch {
    // esbuild reads it next, and says what is wrong.
    return text;
  }
}

/**
 * Resolves imports as a browser would, within the page's folder.
 * @param {Folder} folder
 * @param {Map<string, string>} inline The text of each inline module, by a name of its own.
 * @param {Record<string, string>} importMap
 * @param {Set<string>} used Gets the path of each module.
 * @returns {Plugin}
 */
const asInABrowser = (folder, inline, importMap, used) => ({
  name: "page",
  setup(bundler) {
    /** @param {string} file */
    const pathOf = (file) => relative(folder.root, file).split(sep).join("/");
    bundler.onResolve({ filter: /./ }, ({ path: specifier, importer, kind, namespace }) => {
      if (inline.has(specifier)) return { path: specifier, namespace: "page" };
      const prefix = Object.keys(importMap).findLast(
        (key) => key === specifier || (key.endsWith("/") && specifier.startsWith(key)),
      );
      const address = prefix ? importMap[prefix] + specifier.slice(prefix.length) : specifier;
      const isPath = prefix !== undefined || /^\.{0,2}\//.test(address);
      const url = new URL(
        address,
        new URL(
          prefix || namespace !== "file" || importer.startsWith("<") ? "" : pathOf(importer),
          HOME,
        ),
      );
      const path = decodeURIComponent(url.pathname.slice(1));
      if (isPath && url.href.startsWith(HOME) && folder.take(path))
        return { path: join(folder.root, path) };
      // As in a browser, an import() that fails does so only if it is reached.
      if (kind === "dynamic-import" || kind === "require-call")
        return { path: specifier, external: true };
      let cause = "there is no such file in the page's folder";
      if (!isPath)
        cause =
          "a browser would not find a package by its name: give sealPage the page that your bundler writes";
      if (!url.href.startsWith(HOME))
        cause =
          "it comes from another site: copy it into the page's folder, and import it from there";
      return { errors: [{ text: `cannot import "${specifier}": ${cause}` }] };
    });
    bundler.onLoad({ filter: /./ }, ({ path: file, namespace }) => {
      const path = namespace === "page" ? file : pathOf(file);
      const text = inline.get(path) ?? folder.textOf(path);
      used.add(path);
      if (path.endsWith(".json")) return { contents: text, loader: "json" };
      return { contents: prepareModule(text, path), loader: "js" };
    });
  },
});

/**
 * Bundles the page's modules, which share what they import, into one classic script.
 * @param {Folder} folder
 * @param {{address: string, text?: string}[]} modules In the page's order. One with a text is inline.
 * @param {Record<string, string>} importMap
 * @returns {Promise<Script & {used: Set<string>}>}
 */
export async function bundleModules(folder, modules, importMap) {
  const inline = new Map(
    modules.flatMap(({ address, text }) => (text === undefined ? [] : [[address, text]])),
  );
  /** @type {Set<string>} */
  const used = new Set();
  const contents = modules.map(({ address }) => `import ${JSON.stringify(address)};`).join("");
  // A game may read the names of its classes, unless a minifier has already taken them.
  const keepNames = modules.some(
    ({ address, text }) => !isMinified(text ?? folder.textOf(address.slice(1))),
  );
  const { outputFiles } = await build({
    ...BUNDLING,
    absWorkingDir: folder.root,
    stdin: { contents },
    banner: { js: '(async () => { "use strict";' },
    footer: { js: "})();" },
    format: "esm",
    plugins: [asInABrowser(folder, inline, importMap, used)],
    tsconfigRaw: {},
    // A browser runs every module, whatever a package says of its side effects.
    treeShaking: false,
    ignoreAnnotations: true,
    keepNames,
    legalComments: "inline",
    sourcemap: "external",
    sourcesContent: false,
  });
  const bundle = mappedOf(outputFiles);
  const { code, map } = await transform(bundle.code, {
    target: TARGET,
    supported: REWRITTEN_SYNTAX,
    format: "iife",
    minify: true,
    charset: "utf8",
    legalComments: "inline",
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "silent",
  });
  return {
    code,
    map: joinMaps([map, bundle.map], (source) => labelOf(source).replace(/#\d+$/, "")),
    used,
  };
}
