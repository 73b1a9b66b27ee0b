// The methods of `Uint8Array` for base64 and hexadecimal text.

import { atob, btoa } from "./text.js";

/** @typedef {{alphabet?: string, omitPadding?: boolean}} Base64Options */

export const newerByteMethods = {
  statics: {
    /** @type {(text: string, options?: Base64Options) => Uint8Array} */
    fromBase64(text, { alphabet } = {}) {
      const isForUrls = alphabet === "base64url";
      try {
        if (isForUrls && /[+/]/.test(text)) throw new RangeError("another alphabet");
        const binary = atob(isForUrls ? text.replaceAll("-", "+").replaceAll("_", "/") : text);
        return Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
      } catch {
        throw new SyntaxError("this is not base64");
      }
    },
    /** @param {string} text */
    fromHex(text) {
      if (text.length % 2 || /[^0-9a-f]/i.test(text))
        throw new SyntaxError("this is not hexadecimal");
      return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
    },
  },
  instance: {
    /** @type {(this: Uint8Array, options?: Base64Options) => string} */
    toBase64({ alphabet, omitPadding } = {}) {
      const padded = btoa(Array.from(this, (byte) => String.fromCharCode(byte)).join(""));
      const text = omitPadding ? padded.replace(/=+$/, "") : padded;
      return alphabet === "base64url" ? text.replaceAll("+", "-").replaceAll("/", "_") : text;
    },
    /** @this {Uint8Array} */
    toHex() {
      return Array.from(this, (byte) => byte.toString(16).padStart(2, "0")).join("");
    },
  },
};
