// What happy-dom imports from Node. A page's realm has none of it, and the page's platform replaces all
// that would use it, so nearly everything here only has to exist.

import { URL, URLSearchParams } from "whatwg-url";

export { TextDecoder, TextEncoder } from "../../../polyfills/text.js";
export { Buffer } from "./node-globals.js";
export { URL, URLSearchParams };

class Unused {}

export {
  Unused as PerformanceEntry,
  Unused as PerformanceObserver,
  Unused as ReadableStream,
  Unused as Script,
};
export const Blob = Unused;
export const webcrypto = {};
export const isIP = () => 0;
export const domainToASCII = (/** @type {string} */ domain) => domain;
export const toASCII = domainToASCII;

export default { Readable: Unused, Writable: Unused, Transform: Unused };
