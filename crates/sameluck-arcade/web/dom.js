export { h } from "/sameluck/elements/dom.js";

/**
 * The element with this id, which the page must have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (element);
}

/**
 * The whole address of a page or file of the site, which may lie under any path.
 * @param {string} path
 */
export const siteUrl = (path) => new URL(path, location.href);
