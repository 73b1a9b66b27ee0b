// How a replay names an element: `#board/2/0` is the first child of the third child of the element with
// that id. Without an id the path starts at the root, and `s` enters a shadow tree.

const PATH = /^(?:#([\w-]+))?((?:\/(?:\d+|s))*)$/;

/** @type {(node: any) => string} */
export function nameOf(node) {
  if (node === document.documentElement) return "";
  if (node.host && node.nodeType === 11) return `${nameOf(node.host)}/s`;
  const id = node.getAttribute("id") ?? "";
  if (/^[\w-]+$/.test(id) && document.getElementById(id) === node) return `#${id}`;
  return `${nameOf(node.parentNode)}/${[...node.parentNode.children].indexOf(node)}`;
}

/**
 * @param {unknown} name
 * @returns {any} The element, if there is one.
 */
export function elementNamed(name) {
  const [, id, steps] = (typeof name === "string" && PATH.exec(name)) || [];
  if (steps === undefined) return undefined;
  /** @type {any} */
  let node = id ? document.getElementById(id) : document.documentElement;
  for (const step of steps.split("/").slice(1)) {
    node = step === "s" ? node?.shadowRoot : node?.children[Number(step)];
  }
  return node?.nodeType === 1 ? node : undefined;
}
