// What the builds of sealed rules and of page games ask of esbuild.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import remapping from "@jridgewell/remapping";
import { build } from "esbuild";

/** @import { BuildOptions, Message, OutputFile } from "esbuild" */

/** Code with its source map, as JSON text. @typedef {{code: string, map: string}} Mapped */

/** The first line of a built file is this, and the number of its format. */
export const HEADER_START = "// sameluck sealed ";
export const HEADER = `${HEADER_START}2\n`;

/** The package's own `src` folder. */
export const SOURCES = fileURLToPath(new URL("../..", import.meta.url));

/**
 * What every engine must run in the same way, and so is turned into calls of our `Math.pow` and `Promise`.
 * @type {Record<string, boolean>}
 */
export const REWRITTEN_SYNTAX = {
  "exponent-operator": false,
  "async-await": false,
  "async-generator": false,
  "for-await": false,
};

/** @type {BuildOptions & {write: false}} */
export const BUNDLING = {
  bundle: true,
  write: false,
  outfile: "bundle.js",
  platform: "browser",
  target: "es2022",
  logLevel: "silent",
};

/**
 * Bundles a part of this package into a script that declares the variable `name`.
 * @param {string} path From the package's `src`.
 * @param {string} name
 * @param {BuildOptions} [options]
 */
export async function bundleRuntime(path, name, options) {
  const { outputFiles } = await build({
    ...BUNDLING,
    entryPoints: [join(SOURCES, path)],
    format: "iife",
    globalName: name,
    tsconfigRaw: {},
    minify: true,
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

/** @type {(files: OutputFile[]) => Mapped} */
export function mappedOf(files) {
  /** @param {string} ending */
  const textOf = (ending) => files.find(({ path }) => path.endsWith(ending))?.text ?? "";
  return { code: textOf(".js"), map: textOf(".js.map") };
}

/**
 * One map for a chain of rewrites.
 * @param {string[]} maps From the last rewrite to the first.
 * @param {(source: string) => string} labelOf A source's name in messages.
 * @param {number} [linesAbove] How many lines are put before the code.
 */
export function joinMaps(maps, labelOf, linesAbove = 0) {
  const { sources, names, mappings } = remapping(maps, () => null, { excludeContent: true });
  return JSON.stringify({
    version: 3,
    sources: sources.map((source) => labelOf(source ?? "")),
    names,
    mappings: ";".repeat(linesAbove) + mappings,
  });
}

const FOR_A_SCRIPT_TAG =
  /has no exports|cannot be used (with the "esm"|in an ECMAScript module|in strict mode)/;

/**
 * Turns a failure of esbuild into an error that names the file, the line and the cure.
 * @param {string} folder What esbuild's paths start from.
 * @param {unknown} failure
 */
export function explained(folder, failure) {
  const { errors } = /** @type {{errors?: Message[]}} */ (failure);
  if (!errors) return failure;
  const lines = errors.slice(0, 5).map(({ text, location }) => {
    const isInFile = location && !/^<|^[\w-]{2,}:/.test(location.file);
    const place = isInFile
      ? `${join(folder, location.file)}:${location.line}:${location.column + 1}: `
      : "";
    return `${place}${text}${adviceOn(text)}`;
  });
  return new Error(lines.join("\n"));
}

/** @param {string} text */
function adviceOn(text) {
  const missing = /^Could not resolve "((?:@[^/"]+\/)?[\w][^/"]*)[^"]*"/.exec(text)?.[1];
  if (missing) return `: install it with \`npm install ${missing}\``;
  if (!FOR_A_SCRIPT_TAG.test(text)) return "";
  return '; a file that was written for a <script> tag needs sealPage from "sameluck/page"';
}
