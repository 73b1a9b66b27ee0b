/// <reference types="node" />
// Builds sealed rules into one module. The `sameluck` command and the Vite plugin both run this.
//
// esbuild bundles the rules, and the bundle becomes the body of the loader, so each call has fresh
// module state. Every global that it names is then looked up in that call's realm.

import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { SHARED_GLOBALS } from "../sealed/names.js";
import { assets, nodeModules, ownPackage } from "./imports.js";
import { keepOnlyLines } from "./lines.js";
import { esbuildOf, labelOf, tsconfigsOf } from "./project.js";
import { sealSorts } from "./sorts.js";
import { isMember, tokenize } from "./tokens.js";

/** @import { BuildOptions, Message } from "esbuild" */
/** @import { Token } from "./tokens.js" */

/** The first line of a built file, with the number of its format. */
export const HEADER = "// sameluck sealed 1\n";

// The last two have one length, so that exchanging them moves no column of the source map.
const [RUNTIME, REALM, SCOPE, OWNED] = ["Runtime", "Realm", "Scope", "Owned"].map(
  (name) => `__sameluck${name}`,
);

const KEYWORDS =
  `arguments await break case catch class const continue debugger default delete do else
  enum export extends false finally for function if implements import in instanceof interface let new
  null package private protected public return static super switch this throw true try typeof var
  void while with yield`.split(/\s+/);

const META = {
  url: "file:///rules.js",
  env: { MODE: "production", PROD: true, DEV: false, SSR: false, BASE_URL: "/" },
};

/**
 * Throws an Error whose message names the file and the line.
 * @param {string} file
 * @returns {Promise<{code: string, files: string[]}>} The module, and the files that it was made of.
 */
export async function seal(file) {
  const entry = realpathSync(file);
  const esbuild = esbuildOf(entry);
  const [folder, tsconfigs] = [dirname(entry), tsconfigsOf(entry)];
  /** @type {BuildOptions & {write: false}} */
  const common = {
    absWorkingDir: folder,
    bundle: true,
    write: false,
    outfile: "sealed.js",
    target: "es2022",
    logLevel: "silent",
    plugins: [ownPackage(REALM), nodeModules, assets],
  };
  try {
    const rules = await esbuild.build({
      ...common,
      stdin: {
        contents: `import * as rules from ${JSON.stringify(`./${basename(entry)}`)}; ${REALM}.export(rules);`,
        resolveDir: folder,
      },
      format: "esm",
      platform: "browser",
      conditions: ["module", "production"],
      resolveExtensions: [".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json"],
      tsconfig: tsconfigs[1],
      supported: { "exponent-operator": false, "dynamic-import": false },
      define: {
        "import.meta": JSON.stringify(META),
        ...Object.fromEntries(
          ["", "globalThis.", "global.", "self."].map((on) => [
            `${on}process.env.NODE_ENV`,
            '"production"',
          ]),
        ),
      },
      loader: { ".css": "empty" },
      legalComments: "inline",
      sourcemap: "inline",
      sourcesContent: false,
      metafile: true,
    });
    const runtime = await esbuild.build({
      ...common,
      stdin: { contents: 'export * from "sameluck:sealed/realm.js";' },
      format: "iife",
      globalName: RUNTIME,
      tsconfigRaw: {},
      minify: true,
    });
    const inputs = Object.keys(rules.metafile.inputs);
    if (!inputs.includes("sameluck:sealed.js")) {
      throw new Error(
        `${file}: only sealed rules are built: import { sealGame } from "sameluck/sealed", and export default sealGame({ … })`,
      );
    }
    const files = inputs.filter((input) => isAbsolute(input) || !/^<|:/.test(input));
    return {
      code: await enclose(esbuild, entry, runtime.outputFiles[0].text, rules.outputFiles[0].text),
      files: [...files.map((input) => resolve(folder, input.replace(/\?\w+$/, ""))), ...tsconfigs],
    };
  } catch (error) {
    const { errors } = /** @type {{errors?: Message[]}} */ (error);
    if (!errors) throw error;
    throw new Error(
      errors
        .slice(0, 5)
        .map((it) => explain(dirname(file), it))
        .join("\n"),
    );
  }
}

/**
 * @param {typeof import("esbuild")} esbuild
 * @param {string} entry
 * @param {string} runtime
 * @param {string} bundle
 */
async function enclose(esbuild, entry, runtime, bundle) {
  // esbuild names each CommonJS module's function after its path, which varies with the folder.
  const code = bundle.replace(
    /^(var \S+ = __(?:commonJS|esm)\(\{\n +(?:async )?)"[^\n]*"\(/gm,
    '$1"module"(',
  );
  const tokens = tokenize(code);
  const scoped = await esbuild.transform(sealSorts(code, tokens, RUNTIME), {
    define: Object.fromEntries(namesToLookUp(tokens).map((name) => [name, `${SCOPE}.${name}`])),
    legalComments: "inline",
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "silent",
  });
  // `typeof window` must not throw.
  const body = scoped.code.replace(
    new RegExp(`typeof ${SCOPE}(?=\\.[\\w$]+(?![\\w$.([]))`, "g"),
    `typeof ${OWNED}`,
  );
  const head = `${HEADER}${runtime}export default async function __sameluckLoad() {
const ${REALM} = ${RUNTIME}.createRealm(__sameluckLoad);
const { global: ${OWNED}, scope: ${SCOPE} } = ${REALM};
let { Math } = ${OWNED};
await (async () => {
`;
  const { sources, mappings } = JSON.parse(scoped.map);
  const map = JSON.stringify({
    version: 3,
    sources: sources.map((/** @type {string} */ source) => labelOf(entry, decodeURI(source))),
    names: [],
    mappings: ";".repeat(head.split("\n").length - 1) + keepOnlyLines(mappings),
  });
  const url = `data:application/json;base64,${Buffer.from(map).toString("base64")}`;
  return `${head}${body}})();\nreturn ${REALM}.game();\n}\n//# sourceMappingURL=${url}\n`;
}

/**
 * Every name that may be a global. esbuild replaces one only where the code has not declared it.
 * `Math` is a local of the loader, since a look-up would slow every step.
 * @param {Token[]} tokens
 */
function namesToLookUp(tokens) {
  const kept = new Set([...KEYWORDS, ...SHARED_GLOBALS, "Math", REALM]);
  const names = tokens.filter(({ kind }, index) => kind === "name" && !isMember(tokens, index));
  return [...new Set(names.map(({ text }) => text))].filter(
    (name) => !kept.has(name) && !/[#\\]/.test(name),
  );
}

/**
 * @param {string} folder
 * @param {Message} message
 */
function explain(folder, { text, location }) {
  const missing = /^Could not resolve "((?:@[^/"]+\/)?[\w][^/"]*)[^"]*"/.exec(text)?.[1];
  const advice = missing ? `: install it with \`npm install ${missing}\`` : "";
  if (!location || /^<|:/.test(location.file)) return text + advice;
  return `${join(folder, location.file)}:${location.line}:${location.column + 1}: ${text}${advice}`;
}
