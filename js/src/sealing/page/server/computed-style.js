// The server's answers to `getComputedStyle`, which come from what the styles declare.

/** @import { Styles } from "../platform/styles.js" */
/** @import { Side } from "../types.js" */

/** The computed styles that come from the layout or from an animation in progress. */
const MEASURED = /^(left|top|right|bottom|transform|opacity|font-size|line-height)$/;

/** @type {Record<string, string>} */
const DEFAULTS = {
  display: "block",
  visibility: "visible",
  position: "static",
  opacity: "1",
  transform: "none",
  "font-size": "16px",
};

/**
 * @param {Side} side
 * @param {Styles} styles
 * @param {any} element
 * @param {string} name The property's.
 */
export function estimateStyle(side, styles, element, name) {
  const isInherited = /^(--|color|font|visibility)/.test(name);
  const declared =
    styles.valueOf(element, name) || (isInherited ? styles.inherited(element, name) : "");
  if (name === "display" && !declared && !styles.isDisplayed(element)) return "none";
  const isMeasured = MEASURED.test(name);
  const isLength = isMeasured || /^margin-\w+$/.test(name);
  const value = declared || DEFAULTS[name] || (isLength ? "0px" : "");
  return isMeasured ? side.reading(`the computed ${name} of an element`, value) : value;
}
