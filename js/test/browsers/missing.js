// What the oldest supported browsers lack, by MDN's compatibility data.

import { createRequire } from "node:module";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

export const OLDEST = { safari: 16.4, chrome: 105, firefox: 113 };

const isSupported = ({ __compat }) =>
  Object.entries(OLDEST).every(([browser, oldest]) =>
    [__compat?.support[browser] ?? { version_added: "1" }]
      .flat()
      .some(
        ({ version_added: added, version_removed: removed, flags, prefix, alternative_name }) =>
          !(flags || prefix || alternative_name) &&
          Number(`${added}`.replace("≤", "")) <= oldest &&
          !(Number(removed) <= oldest),
      ),
  );

const partsOf = (feature) => Object.entries(feature).filter(([name]) => name !== "__compat");

/** Each global and each member as `[owner, name, isSupported, isStatic]`. A global has no owner. */
const SCRIPT_NAMES = [data.api, data.javascript.builtins]
  .flatMap(partsOf)
  .flatMap(([owner, feature]) => [
    ["", owner, isSupported(feature)],
    ...partsOf(feature)
      .filter(([name]) => name !== owner)
      .map(([name, member]) => [
        owner,
        name.replace(/_static$/, ""),
        isSupported(member),
        name.endsWith("_static"),
      ]),
  ]);

export const missingFromScripts = () => SCRIPT_NAMES.filter(([, , isThere]) => !isThere);

/** The names that nothing supported has. One that several classes share cannot be told apart in text. */
export function missingNames() {
  const present = new Set(SCRIPT_NAMES.filter(([, , isThere]) => isThere).map(([, name]) => name));
  const whole = new Set(missingFromScripts().flatMap(([owner, name]) => (owner ? [] : name)));
  // A class that is missing as a whole is found by its own name.
  const missing = missingFromScripts().filter(([owner]) => !whole.has(owner));
  return missing.filter(([, name]) => !present.has(name));
}

/** Patterns for the properties, functions, selectors, rules and units of CSS that are missing. */
export function missingFromStyles() {
  const lacking = (feature) =>
    partsOf(feature).flatMap(([name, part]) => (isSupported(part) ? [] : name));
  const { properties, types, selectors, "at-rules": rules } = data.css;
  const functions = [types, types.color, types.image].flatMap(lacking);
  return [
    `(?<![\\w-])(${lacking(properties).join("|")})\\s*:`,
    `(?<![\\w.-])(${functions.join("|")})\\(`,
    `:(${lacking(selectors).join("|")})(?![\\w-])`,
    `@(${lacking(rules).join("|")})\\b`,
    "\\d([sld]v(h|w|min|max)|r?lh)\\b",
  ].map((pattern) => new RegExp(pattern, "g"));
}
