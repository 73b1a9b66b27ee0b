// Which element a key is for, on a page that may hold several and other things too.

/** The element that gets the keys while nothing has the focus. @type {Element | undefined} */
let lastUsed;

/** Enter or Space. @param {{key: string}} event */
export const isPress = ({ key }) => key === "Enter" || key === " ";

/** @param {Element} element */
export function noteUse(element) {
  lastUsed = element;
}

/**
 * Whether the player can see it at one of these shares of its height.
 * @type {(element: Element, shares: number[]) => boolean}
 */
function isInView(element, shares) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const root = /** @type {Document} */ (element.getRootNode());
  const isSeenAt = (/** @type {number} */ share) =>
    root.elementFromPoint(left + width / 2, top + height * share) === element;
  return element.isConnected && shares.some(isSeenAt);
}

/** @type {(element: Element, event: KeyboardEvent) => boolean} */
export function isKeyFor(element, event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return false;
  const path = event.composedPath();
  if (path[0] === element.ownerDocument.body) {
    const hasRival = lastUsed && lastUsed !== element && isInView(lastUsed, [0.5]);
    return isInView(element, [0.5]) && !hasRival;
  }
  if (!path.includes(element)) return false;
  if (isInView(element, [0.25, 0.5, 0.75])) return true;
  // The game is out of view, so a focused button loses the focus before the key can press it.
  if (isPress(event)) /** @type {HTMLElement} */ (path[0]).blur();
  return false;
}
