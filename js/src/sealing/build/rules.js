// Builds sealed rules into one module. The bundle becomes the body of a function, so each call of the
// loader has fresh module state, and each global that it names is looked up in that call's realm.

import { basename, dirname, isAbsolute, resolve } from "node:path";
import { build, transform } from "esbuild";
import {
  BUNDLING,
  bundleRuntime,
  HEADER,
  joinMaps,
  mappedOf,
  REWRITTEN_SYNTAX,
} from "./bundler.js";
import { assets, nodeModules, ownPackage } from "./imports.js";
import { labelOf, tsconfigsOf } from "./project.js";
import { bindToRealm, GLOBAL, LOCAL_GLOBALS, REALM, SCOPE } from "./scopes.js";

/** @import { Mapped } from "./bundler.js" */

const RUNTIME = "__sameluckRuntime";
const MODULES = "__sameluckModules";

const META = {
  url: "file:///rules.js",
  env: { MODE: "production", PROD: true, DEV: false, SSR: false, BASE_URL: "/" },
};

const NODE_ENV = Object.fromEntries(
  ["", "globalThis.", "global.", "self."].map((on) => [
    `${on}process.env.NODE_ENV`,
    '"production"',
  ]),
);

/**
 * Bundles the rules and their imports into an async function, which gives their exports to the realm.
 * @param {string} entry
 */
export async function bundleRules(entry) {
  const folder = dirname(entry);
  const tsconfigs = tsconfigsOf(entry);
  const name = JSON.stringify(`./${basename(entry)}`);
  const { outputFiles, metafile, warnings } = await build({
    ...BUNDLING,
    absWorkingDir: folder,
    stdin: {
      contents: `import * as rules from ${name}; ${REALM}.exported = rules;`,
      resolveDir: folder,
    },
    banner: { js: `var ${MODULES} = async () => {` },
    footer: { js: "};" },
    format: "esm",
    plugins: [ownPackage(REALM), nodeModules, assets],
    conditions: ["module", "production"],
    resolveExtensions: [".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json"],
    tsconfig: tsconfigs[1],
    supported: { "dynamic-import": false },
    define: { "import.meta": JSON.stringify(META), ...NODE_ENV },
    loader: { ".css": "empty", ".JS": "js", ".MJS": "js", ".TS": "ts", ".MTS": "ts" },
    // Bundling and minifying both rename classes and functions, and a game may read those names.
    keepNames: true,
    legalComments: "inline",
    sourcemap: "external",
    sourcesContent: false,
    metafile: true,
  });
  // To esbuild a file without exports may be CommonJS, but it is far more often an old script.
  const errors = warnings.filter(({ text }) => text.endsWith("has no exports"));
  if (errors.length > 0) throw Object.assign(new Error("an import is missing"), { errors });
  const inputs = Object.keys(metafile.inputs);
  const files = inputs
    .filter((input) => isAbsolute(input) || !/^<|:/.test(input))
    .map((input) => resolve(folder, input.replace(/\?\w+$/, "")));
  return { bundle: mappedOf(outputFiles), inputs, files: [...files, ...tsconfigs] };
}

/**
 * @param {string} entry
 * @param {Mapped} bundle
 * @returns {Promise<Mapped>}
 */
export async function sealRules(entry, bundle) {
  /** @param {string} source */
  const label = (source) => labelOf(entry, decodeURI(source));
  const bound = bindToRealm(bundle, label);
  const minified = await transform(bound.code, {
    target: "es2022",
    supported: REWRITTEN_SYNTAX,
    minify: true,
    legalComments: "inline",
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "silent",
  });
  const runtime = await bundleRuntime("sealing/sealed/loader.js", RUNTIME);
  const head = `${HEADER}${runtime}export default ${RUNTIME}.loaderOf((${REALM}) => {
const { global: ${GLOBAL}, scope: ${SCOPE} } = ${REALM};
let { ${LOCAL_GLOBALS} } = ${GLOBAL};
`;
  const linesAbove = head.split("\n").length - 1;
  return {
    code: `${head}${minified.code}return ${MODULES}();\n});\n`,
    map: joinMaps([minified.map, bound.map, bundle.map], label, linesAbove),
  };
}
