// The imports of sealed rules that esbuild does not know by itself.

import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { SOURCES } from "./bundler.js";

/** @import { OnResolveArgs, Plugin, PluginBuild } from "esbuild" */

/** Importing one lets the rules' own `createGenerator` name it. */
const GENERATORS = ["seedrandom", "alea", "python", "java"];

/** @type {Record<string, string>} */
const ENTRIES = {
  sameluck: "index.js",
  "sameluck/chacha20": "chacha20.js",
  ...Object.fromEntries(GENERATORS.map((name) => [`sameluck/${name}`, `${name}.js`])),
  "sameluck/math": "math/index.js",
  "sameluck/sealed": "sealed.js",
  "sameluck/page": "page.js",
};

/**
 * This package's own files, from beside the builder and under names that hold no folder.
 * @param {string} realm The name under which the code finds its realm.
 * @returns {Plugin}
 */
export const ownPackage = (realm) => ({
  name: "sameluck",
  setup(build) {
    /** @param {string} path */
    const own = (path) => ({
      path,
      namespace: "sameluck",
      sideEffects: GENERATORS.some((name) => path === `${name}.js`),
    });
    build.onResolve({ filter: /^sameluck:/ }, ({ path }) => own(path.slice("sameluck:".length)));
    build.onResolve({ filter: /^sameluck(\/|$)/ }, ({ path }) => {
      if (Object.hasOwn(ENTRIES, path)) return own(ENTRIES[path]);
      const known = Object.keys(ENTRIES).join(", ");
      return {
        errors: [{ text: `cannot import "${path}": of that package, rules can use ${known}` }],
      };
    });
    build.onResolve({ filter: /^\./, namespace: "sameluck" }, ({ path, importer }) =>
      own(posix.join(posix.dirname(importer), path)),
    );
    /** Outside a build these two only throw. @type {Record<string, string>} */
    const replaced = {
      "sealed.js": `export const sealGame = ${realm}.sealGame;`,
      "page.js": "export const sealPage = (game) => game;",
    };
    build.onLoad({ filter: /./, namespace: "sameluck" }, ({ path }) => ({
      contents: replaced[path] ?? readFileSync(join(SOURCES, path), "utf8"),
    }));
  },
});

/**
 * Packages for both worlds import Node's modules, and use them only where they find Node.
 * @type {Plugin}
 */
export const nodeModules = {
  name: "node",
  setup(build) {
    build.onResolve({ filter: /^(node:|[a-z][a-z0-9_/]*$)/ }, async (request) => {
      const { path, importer, pluginData } = request;
      if (pluginData === nodeModules || !isBuiltin(path)) return undefined;
      // A package of the same name, such as `events`, wins as it does in a page.
      if ((await resolveAgain(build, path, request, nodeModules)).errors.length === 0)
        return undefined;
      if (/[\\/]node_modules[\\/]/.test(importer)) return { path, namespace: "absent" };
      return {
        errors: [{ text: `cannot import "${path}": it is a part of Node, which rules cannot use` }],
      };
    });
    build.onLoad({ filter: /./, namespace: "absent" }, () => ({
      contents: "module.exports = {};",
    }));
  },
};

/** @type {(build: PluginBuild, path: string, request: OnResolveArgs, by: Plugin) => ReturnType<PluginBuild["resolve"]>} */
const resolveAgain = (build, path, { kind, importer, resolveDir }, by) =>
  build.resolve(path, { kind, importer, resolveDir, pluginData: by });

/**
 * A `.wasm` file's default export is its bytes, and its named exports are those of an instance, as
 * wasm-bindgen's glue expects. `?init` and `?raw` mean what they do to Vite.
 * @type {Plugin}
 */
export const assets = {
  name: "assets",
  setup(build) {
    build.onResolve({ filter: /\?(bytes|init|instance|raw)$/ }, async (request) => {
      const [, path, suffix] = request.path.split(/^(.*)(\?\w+)$/);
      const found = await resolveAgain(build, path, request, assets);
      return found.errors.length > 0 ? found : { path: found.path, suffix, sideEffects: false };
    });
    build.onLoad({ filter: /./, namespace: "file" }, async ({ path, suffix }) => {
      if (suffix === "?raw") {
        return { contents: readFileSync(path, "utf8").replaceAll("\r\n", "\n"), loader: "text" };
      }
      if (suffix === "?bytes") return { contents: readFileSync(path), loader: "binary" };
      if (!path.endsWith(".wasm")) return undefined;
      return { contents: await webAssemblyModule(build, path, suffix), loader: "js" };
    });
  },
};

/**
 * @param {PluginBuild} build
 * @param {string} path
 * @param {string} suffix
 */
async function webAssemblyModule(build, path, suffix) {
  const quoted = JSON.stringify;
  const bytes = `import bytes from ${quoted(`${path}?bytes`)};`;
  if (suffix === "?init") {
    return `${bytes} export default async (imports) => (await WebAssembly.instantiate(bytes, imports)).instance;`;
  }
  const module = new WebAssembly.Module(readFileSync(path));
  const wanted = [...new Set(WebAssembly.Module.imports(module).map((it) => it.module))];
  if (suffix !== "?instance") {
    const from = { kind: /** @type {const} */ ("import-statement"), resolveDir: join(path, "..") };
    const found = await Promise.all(wanted.map((name) => build.resolve(name, from)));
    // A module that wants "env", or the like, is given its imports by glue that takes its bytes.
    const isLinkable = found.every(({ errors }) => errors.length === 0);
    const instance = isLinkable ? `export * from ${quoted(`${path}?instance`)};` : "";
    return `${bytes} export default bytes; ${instance}`;
  }
  const exported = WebAssembly.Module.exports(module).map(({ name }) => quoted(name));
  return [
    bytes,
    ...wanted.map((name, i) => `import * as import${i} from ${quoted(name)};`),
    `const imports = {${wanted.map((name, i) => `${quoted(name)}: import${i}`)}};`,
    "const made = (await WebAssembly.instantiate(bytes, imports)).instance.exports;",
    ...exported.map(
      (name, i) => `const export${i} = made[${name}]; export { export${i} as ${name} };`,
    ),
  ].join("\n");
}
