// The browser's own functions, taken before the page's platform replaces them.

import { window } from "../platform/patch.js";

const { addEventListener } = EventTarget.prototype;
const parent = window.parent;

export const browser = {
  Blob,
  Promise,
  createObjectURL: URL.createObjectURL,
  revokeObjectURL: URL.revokeObjectURL,
  fetch: fetch.bind(window),
  setTimeout: setTimeout.bind(window),
  requestAnimationFrame: requestAnimationFrame.bind(window),
  now: performance.now.bind(performance),
  getGamepads: navigator.getGamepads?.bind(navigator),
  elementFromPoint: document.elementFromPoint.bind(document),
  createElement: document.createElement.bind(document),
  exitPointerLock: document.exitPointerLock?.bind(document),
  isCoarse: matchMedia("(pointer: coarse)").matches,
  logError: console.error.bind(console),
  parent,
  /** Gives a method or a getter as a function of its object. @type {(owner: any, name: string) => (object: any, ...values: any[]) => any} */
  unbound(owner, name) {
    const member = owner.__lookupGetter__(name) ?? owner[name];
    return (object, ...values) => member?.apply(object, values);
  },
  /** @type {(target: any, type: string, listener: (event: any) => void) => void} */
  listen: (target, type, listener) =>
    addEventListener.call(target, type, listener, { capture: true, passive: false }),
  /** Tells the page around the frame. @param {object} message */
  post: (message) => parent.postMessage(message, "*"),
};
