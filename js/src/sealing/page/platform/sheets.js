// Reads style sheets into rules.

import { compile } from "stylis";
import { matchesMedia } from "./media-queries.js";

/** @import { Page } from "../types.js" */

/**
 * @typedef {object} Rule
 * @property {string} selector
 * @property {string} key The id, class or tag that an element must have to match, or `*`.
 * @property {number} specificity
 * @property {boolean} isCertain False if it hangs on what the sides may not agree on, such as `:hover`.
 * @property {[name: string, value: string, isImportant: boolean][]} declarations
 */

/** The pseudo-classes that depend on the document alone. */
const CERTAIN =
  /^:(not|is|where|has|root|checked|disabled|enabled|(first|last|only)-(child|of-type)|nth-(last-)?(child|of-type))$/;
const PSEUDO_CLASS = /(?<!\\):[\w-]+/g;
const PSEUDO_ELEMENT = /::|(?<!\\):(before|after|first-line|first-letter)/;

/**
 * @param {string} written
 * @param {Rule["declarations"]} declarations
 * @param {boolean} isCertain
 * @returns {Rule}
 */
function ruleOf(written, declarations, isCertain) {
  const selector = written.replace(PSEUDO_CLASS, (name) =>
    CERTAIN.test(name) ? name : ":not(sameluck)",
  );
  const bare = written
    .replace(/\\./g, "_")
    .replace(/:where\(.*?\)|:(not|is|has)\b/g, "")
    .replace(/\[.*?\]/g, "[");
  /** @param {RegExp} pattern */
  const count = (pattern) => bare.match(pattern)?.length ?? 0;
  const lastCompound = /[^\s>+~]*$/.exec(written.replace(/(?<!\\)(\(.*\)|\[.*\])/, ""))?.[0] ?? "";
  const key =
    /[#.]?(?:[\w-]|\\\W)+(?=$|[#.:])/y.exec(lastCompound)?.[0].replaceAll("\\", "") ?? "*";
  return {
    selector,
    key: /^[#.]/.test(key) ? key : key.toLowerCase(),
    specificity: count(/#/g) * 1e6 + count(/[.[:]/g) * 1e3 + count(/(^|[\s>+~(])[a-z]/gi),
    isCertain: isCertain && selector === written,
    declarations,
  };
}

/**
 * @param {string} text
 * @param {Page} page
 * @returns {(Rule | string)[]} A text is the address of a sheet that is imported at that place.
 */
export function readSheet(text, page) {
  /** @type {(nodes: any[], isCertain: boolean) => (Rule | string)[]} */
  const read = (nodes, isCertain) =>
    nodes.flatMap(({ type, props, children, value }) => {
      if (type === "@import") return /["'(]([^"'()]+)["')]/.exec(value)?.[1] ?? [];
      if (type === "@media")
        return matchesMedia(value.slice(type.length), page) ? read(children, isCertain) : [];
      if (type === "@layer") return read(children, isCertain);
      if (type === "@supports") return /\bnot\b/.test(value) ? [] : read(children, isCertain);
      if (type === "@container") return read(children, false);
      if (type !== "rule") return [];
      const declarations = children
        .filter((/** @type {any} */ child) => child.type === "decl")
        .map((/** @type {any} */ child) => {
          const value = child.children.replace(/\s*!\s*important$/, "");
          return [child.props.replace(/^-webkit-/, ""), value, value !== child.children];
        });
      return props
        .filter((/** @type {string} */ selector) => !PSEUDO_ELEMENT.test(selector))
        .map((/** @type {string} */ selector) => ruleOf(selector, declarations, isCertain));
    });
  return read(compile(text), true);
}
