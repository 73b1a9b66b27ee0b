/**
 * Makes an element, as in `h("button.key.wide", {onclick, "aria-label": text}, "7")`. A function is
 * a listener. Text among the children stays text.
 * @param {string} name A tag, and its classes after dots.
 * @param {Record<string, unknown>} [attributes] Those that are false or undefined are left out.
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(element, { [key]: value });
    else if (value !== false && value !== undefined) element.setAttribute(key, `${value}`);
  }
  element.append(...children);
  return element;
}

/**
 * A picture that screen readers pass over.
 * @param {string} viewBox
 * @param {string} markup Never text from outside. It may have classes but no `style`.
 */
export function svg(viewBox, markup) {
  const holder = h("div");
  holder.innerHTML = `<svg viewBox="${viewBox}" aria-hidden="true">${markup}</svg>`;
  return /** @type {SVGSVGElement} */ (holder.firstChild);
}

/** @type {(element: Element, message: string) => void} */
export const complain = (element, message) =>
  console.warn(`<${element.localName}>: ${message}; using the default`);

/** What an element extends. On a server there is none, and importing one must do no harm there. */
export const Base = /** @type {typeof HTMLElement} */ (globalThis.HTMLElement ?? Object);

/**
 * Registers `<sameluck-ID>`, unless another copy of this package has.
 * @type {(id: string, type: CustomElementConstructor) => void}
 */
export function define(id, type) {
  if (globalThis.customElements && !customElements.get(`sameluck-${id}`)) {
    customElements.define(`sameluck-${id}`, type);
  }
}

/**
 * Gives a shadow root its styles. A move to another document drops them, so call it on each connection.
 * @type {(root: ShadowRoot, css: string) => void}
 */
export function dress(root, css) {
  if (root.adoptedStyleSheets.length > 0) return;
  const sheet = new (root.ownerDocument.defaultView ?? window).CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
}
