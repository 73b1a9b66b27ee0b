// Bundles the code that a page game carries with it: the developer's rules, and our two sides.

import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { SHARED_GLOBALS } from "../../sealed/names.js";
import { BUNDLING, bundleRuntime, REWRITTEN_SYNTAX, SOURCES } from "../bundler.js";
import { ownPackage } from "../imports.js";

/** @import { Plugin } from "esbuild" */
/** @import { Manifest } from "../../page/types.js" */

const NODE_PARTS = join(SOURCES, "sealing/page/server/node-parts.js");
/** The packages that the DOM library uses only for the network and for pictures, which are ours. */
const UNUSED_PACKAGES = ["ws", "buffer-image-size", "tr46"];

/** Old games often call a class of their own `Map` or `Symbol`, so our code keeps the language's. */
const KEPT_GLOBALS = [...SHARED_GLOBALS, "Math", "Date", "Function"].filter(
  (name) => /^[A-Z]/.test(name) && !/^(NaN|Infinity|Iterator)$/.test(name),
);

/**
 * Properties that get short names in the frame. Each must be the frame's own: no part of the web platform,
 * of a message or of the manifest, never seen by a game, and never looked up by a computed name.
 */
const PRIVATE_PROPERTIES = `addHandlerProperties addressOf afterTask afterTick beforeTick bytesOf
  canFocus cancelFrame decodeImage decodeSound defaultOf denseSteps editOf fireInput focusAt
  forgetReadings hasLayout isCertain isCoarse isDisplayed isReachable isRemoved isSilent isSounding
  isTypingPrevented isVisible logError mayRun mergeAt mergeSmaller mergesAs movesMouse noteEdit
  noteTyped placeOf playRecorded recordedSteps releaseAll runScript secondsOf setPlaying setSilent
  sizeOf ticksDue toInput valuesBefore winsToGallop`.split(/\s+/);

/** An expression whose value is the exports of a bundle. @param {string} bundle */
const enclosed = (bundle) =>
  `(() => { "use strict"; const { ${KEPT_GLOBALS} } = globalThis; ${bundle}return exported; })()`;

/** @type {Plugin} */
const withoutNode = {
  name: "without Node",
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path }) =>
      isBuiltin(path) || UNUSED_PACKAGES.includes(path) ? { path: NODE_PARTS } : undefined,
    );
  },
};

/** A run installs `paths.js` only if its manifest `readsPaths`, so other games need not download it. @type {Plugin} */
const withoutPaths = {
  name: "without paths",
  setup(bundler) {
    bundler.onLoad({ filter: /platform[\\/]paths\.js$/ }, () => ({
      contents: "export let installPaths;",
    }));
  },
};

/** An expression whose value is what the rules give to `sealPage`. @param {string} entry */
export async function bundleDefinition(entry) {
  const { outputFiles } = await build({
    ...BUNDLING,
    absWorkingDir: dirname(entry),
    entryPoints: [entry],
    loader: { ".JS": "js", ".MJS": "js", ".TS": "ts", ".MTS": "ts" },
    format: "iife",
    globalName: "exported",
    plugins: [ownPackage("undefined")],
    supported: REWRITTEN_SYNTAX,
    minify: true,
  });
  return `(() => { "use strict"; ${outputFiles[0].text}return exported.default; })()`;
}

/**
 * Bundles a script that uses parts of this package. Unlike `bundleRuntime`, it adds no code for exports.
 * @param {string} contents
 * @param {Plugin[]} [plugins]
 */
async function bundleScript(contents, plugins) {
  const { outputFiles } = await build({
    ...BUNDLING,
    stdin: { contents, resolveDir: SOURCES },
    format: "iife",
    plugins,
    mangleProps: new RegExp(`^(${PRIVATE_PROPERTIES.join("|")})$`),
    tsconfigRaw: {},
    minify: true,
  });
  return outputFiles[0].text;
}

/** An expression whose value is the frame's `open`. @param {Manifest} manifest */
export async function bundleFrame({ readsPaths }) {
  const script = 'import { open } from "./sealing/page/frame/main.js"; exported = open;';
  const bundle = await bundleScript(script, readsPaths ? [] : [withoutPaths]);
  return enclosed(`let exported; ${bundle}`);
}

/** A script that adds the methods which an older browser lacks. */
export async function bundleNewer() {
  const script = 'import { fillNewerBuiltIns } from "./polyfills/newer.js"; fillNewerBuiltIns();';
  return enclosed(`let exported; ${await bundleScript(script)}`);
}

export const bundleServer = async () =>
  enclosed(
    await bundleRuntime("sealing/page/server/main.js", "exported", {
      plugins: [withoutNode],
      inject: [join(SOURCES, "sealing/page/server/node-globals.js")],
      // The library makes names of elements and of errors from those of its classes.
      keepNames: true,
    }),
  );

/** A script that declares `loader`. */
export const bundleLoader = () => bundleRuntime("sealing/page/server/loader.js", "loader");
