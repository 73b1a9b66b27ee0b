// What the site says above a page: a fault, or a run that was lost.

import { h } from "./dom.js";

/** @param {...(Node | string)} parts */
export function tell(...parts) {
  document.querySelector("main")?.prepend(h("p.alert", { role: "alert" }, ...parts));
}

/**
 * Says that the page's address names a game that it does not have.
 * @type {(id: string, kind: string) => void}
 */
export const tellUnknown = (id, kind) => tell(`There is no ${kind} “${id}” here.`);

/** A browser remembers that a script has failed to load, so only a reload tries it again. */
export const reloadButton = () =>
  h("button.quiet", { type: "button", onclick: () => location.reload() }, "Try again");

/** Takes away the words that a page shows until its script has something better. */
export const endLoading = () => document.getElementById("loading")?.remove();
