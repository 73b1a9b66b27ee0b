// Reads the scopes of bundled rules, and leads each global that they name to their realm.

import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { parse } from "acorn";
import { simple as walk } from "acorn-walk";
import { analyze } from "eslint-scope";
import MagicString from "magic-string";
import { SHARED_GLOBALS } from "../sealed/names.js";

/** @import { Mapped } from "./bundler.js" */

/** The names under which the code finds its realm, and that realm's `global` and `scope`. */
export const REALM = "__sameluckRealm";
export const GLOBAL = "$G$";
export const SCOPE = "$S$";

/** These are variables of the function around the code, since a look-up would slow every step. */
export const LOCAL_GLOBALS = ["Math", "Promise"];
/** Every realm has these, so they need no test for whether they are missing. */
const BUSY_GLOBALS = ["Date", "performance", "console", "globalThis", "self"];

/**
 * @param {Mapped} bundle One async arrow function, whose body is the bundled modules.
 * @param {(source: string) => string} labelOf A source's name in messages.
 * @returns {Mapped} With a map that leads back to `bundle`.
 */
export function bindToRealm(bundle, labelOf) {
  const ecmaVersion = 2022;
  const program = parse(bundle.code, { ecmaVersion: "latest", ranges: true, locations: true });
  const scopes = analyze(/** @type {any} */ (program), {
    ecmaVersion,
    impliedStrict: true,
    ignoreEval: true,
  });

  /** @type {Set<unknown>} */
  const operandsOfTypeof = new Set();
  /** @type {Set<number>} */
  const shorthands = new Set();
  /** @param {import("acorn").ObjectExpression | import("acorn").ObjectPattern} object */
  const noteShorthands = ({ properties }) => {
    for (const property of properties) {
      if (property.type === "Property" && property.shorthand) shorthands.add(property.start);
    }
  };
  const code = new MagicString(bundle.code);
  walk(program, {
    // esbuild names the function around a lazy module after its path, which varies with the folder.
    CallExpression({ callee, arguments: [wrapper] }) {
      if (callee.type !== "Identifier" || !/^__(commonJS|esm)$/.test(callee.name)) return;
      const [{ key }] = /** @type {any} */ (wrapper).properties;
      code.update(key.start, key.end, "module");
    },
    UnaryExpression({ operator, argument }) {
      if (operator === "typeof") operandsOfTypeof.add(argument);
    },
    ObjectExpression: noteShorthands,
    ObjectPattern: noteShorthands,
  });

  const kept = new Set([...SHARED_GLOBALS, ...LOCAL_GLOBALS, REALM]);
  const uses = new Set(scopes.globalScope?.through.map((reference) => reference.identifier));
  for (const use of uses) {
    if (kept.has(use.name)) continue;
    const [start] = /** @type {number[]} */ (use.range);
    const owner = operandsOfTypeof.has(use) || BUSY_GLOBALS.includes(use.name) ? GLOBAL : SCOPE;
    const key = shorthands.has(start) ? `${use.name}: ` : "";
    code.prependRight(start, `${key}${owner}.`);
  }

  const modules = scopes.scopes[1];
  const [, bodyEnd] = /** @type {any} */ (modules.block).body.range;
  const variables = variablesOf(modules, new TraceMap(bundle.map), labelOf);
  code.appendLeft(bodyEnd - 1, `${REALM}.variables = () => ({${variables}});`);
  return { code: code.toString(), map: code.generateMap({ hires: "boundary" }).toString() };
}

/**
 * The top-level variables in which a game may keep state, as the entries of an object. Those are all of
 * its own, and those of its packages that get a new value somewhere.
 * @param {import("eslint-scope").Scope} modules
 * @param {TraceMap} map
 * @param {(source: string) => string} labelOf
 */
function variablesOf(modules, map, labelOf) {
  return modules.variables.flatMap(({ name, defs, references }) => {
    const [definition] = defs;
    if (definition?.type !== "Variable") return [];
    const { start } = /** @type {any} */ (definition.name).loc;
    const original = originalPositionFor(map, start);
    // What has no source is a helper of the bundler's.
    if (!original.source) return [];
    const label = labelOf(original.source);
    const isReassigned = references.some((reference) => reference.isWrite() && !reference.init);
    const isPackage = label.startsWith("node_modules/");
    if (label.startsWith("node_modules/sameluck/") || (isPackage && !isReassigned)) return [];
    const isBundlers = /^(import_|require_|init_)|_(default|exports)\d*$/.test(name);
    return isBundlers ? [] : [`${JSON.stringify(`${label}: ${original.name ?? name}`)}: ${name}`];
  });
}
