// What a build needs to know of the project around the rules.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";

/** @type {(folder: string, name: string) => string | undefined} */
function findUpward(folder, name) {
  if (existsSync(join(folder, name))) return join(folder, name);
  return dirname(folder) === folder ? undefined : findUpward(dirname(folder), name);
}

/** @param {string} path A tsconfig, which may have comments and trailing commas. */
function readConfig(path) {
  const text = readFileSync(path, "utf8").replace(/^\ufeff/, "");
  const bare = text.replace(/("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g, "$1");
  try {
    return JSON.parse(bare.replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])/g, "$1"));
  } catch {
    // esbuild reads it too, and says what is wrong.
    return {};
  }
}

/**
 * The tsconfigs that decide how `entry` is compiled. There are two where the nearest only refers to
 * others, as in Vite's templates, which esbuild does not follow by itself.
 * @param {string} entry
 */
export function tsconfigsOf(entry) {
  const nearest = findUpward(dirname(entry), "tsconfig.json");
  if (!nearest) return [];
  /** @type {{path: string}[]} */
  const references = readConfig(nearest).references ?? [];
  const referred = references
    .map(({ path }) => resolve(dirname(nearest), path))
    .filter(existsSync)
    .map((path) => (statSync(path).isDirectory() ? join(path, "tsconfig.json") : path))
    .find((path) => {
      const { files = [], include = files.length > 0 ? [] : ["."] } = readConfig(path);
      /** @param {string} pattern */
      const holds = (pattern) =>
        !relative(resolve(dirname(path), pattern.replace(/[^/]*\*.*/, "")), entry).startsWith("..");
      return [...files, ...include].some(holds);
    });
  return referred ? [nearest, referred] : [nearest];
}

/**
 * A file's name in messages, which is the same wherever the project and its packages lie.
 * @param {string} entry
 * @param {string} source Its path from the entry's folder, as esbuild gives it.
 */
export function labelOf(entry, source) {
  const made = /^(sameluck|absent|\(disabled\)):(.*)/.exec(source);
  if (made)
    return `node_modules/${made[1] === "sameluck" ? `sameluck/src/${made[2]}` : basename(made[2])}`;
  if (source.includes("node_modules/")) return source.slice(source.lastIndexOf("node_modules/"));
  const path = resolve(dirname(entry), source);
  const manifest = findUpward(dirname(path), "package.json");
  // A package that is linked from elsewhere.
  const name =
    manifest && relative(dirname(manifest), entry).startsWith("..") && readConfig(manifest).name;
  return name
    ? `node_modules/${name}/${relative(dirname(manifest), path).replaceAll("\\", "/")}`
    : source;
}
