// Text and bytes, which WebAssembly's glue needs. QuickJS, jsc and Node's bare contexts lack all four.

import { wellFormed } from "../game/json.js";

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @param {Uint8Array | Uint16Array} units */
function textOf(units) {
  let text = "";
  for (let at = 0; at < units.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, null, units.subarray(at, at + 8192));
  }
  return text;
}

/** @param {string} what */
const invalid = (what) => Object.assign(new Error(what), { name: "InvalidCharacterError" });

/** @param {unknown} base64 */
export function atob(base64) {
  let text = `${base64}`.replace(/[\t\n\f\r ]/g, "");
  if (text.length % 4 === 0 && text.endsWith("="))
    text = text.slice(0, text.endsWith("==") ? -2 : -1);
  if (text.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(text)) throw invalid("this is not base64");
  const values = new Uint8Array(128);
  for (let i = 0; i < 64; i++) values[DIGITS.charCodeAt(i)] = i;
  const bytes = new Uint8Array((text.length * 3) >>> 2);
  let at = 0;
  let bits = 0;
  for (let i = 0; i < text.length; i++) {
    bits = (bits << 6) | values[text.charCodeAt(i)];
    if (i % 4 > 0) bytes[at++] = bits >> (6 - 2 * (i % 4));
  }
  return textOf(bytes);
}

/** @param {unknown} binary */
export function btoa(binary) {
  if (/[\u0100-\uffff]/.test(`${binary}`)) throw invalid("btoa takes only Latin-1 text");
  return `${binary}`.replace(/.{1,3}/gs, (three) => {
    const bits = (three.charCodeAt(0) << 16) | (three.charCodeAt(1) << 8) | three.charCodeAt(2);
    const digits = [18, 12, 6, 0].map((shift) => DIGITS[(bits >> shift) & 63]);
    return digits
      .join("")
      .slice(0, three.length + 1)
      .padEnd(4, "=");
  });
}

export class TextEncoder {
  encoding = "utf-8";

  encode(text = "") {
    const binary = unescape(encodeURIComponent(wellFormed(`${text}`)));
    return Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
  }

  /**
   * @param {string} text
   * @param {Uint8Array} into
   */
  encodeInto(text, into) {
    let read = 0;
    let written = 0;
    for (const character of text) {
      const bytes = this.encode(character);
      if (written + bytes.length > into.length) break;
      into.set(bytes, written);
      read += character.length;
      written += bytes.length;
    }
    return { read, written };
  }
}

/** A whole UTF-8 character beyond ASCII or, failing that, the longest start of one. */
const UTF8_SEQUENCE =
  /([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]?|[\x80-\xff]/g;

/** What Windows-1252 has at the bytes from 0x80 to 0x9f. Its other bytes are Unicode's. */
const WINDOWS_SIGNS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** @type {Record<string, {labels: RegExp, decode: (bytes: Uint8Array, damaged: () => string) => string}>} */
const ENCODINGS = {
  "utf-8": {
    labels: /^utf-?8$/,
    decode: (bytes, damaged) =>
      textOf(bytes).replace(UTF8_SEQUENCE, (_, whole) =>
        whole ? decodeURIComponent(escape(whole)) : damaged(),
      ),
  },
  "utf-16le": {
    labels: /^utf-?16(le)?$/,
    decode(bytes, damaged) {
      const units = new Uint16Array(bytes.slice().buffer, 0, bytes.length >> 1);
      return (
        textOf(units).replace(/\p{Surrogate}/gu, damaged) + (bytes.length % 2 ? damaged() : "")
      );
    },
  },
  "windows-1252": {
    labels: /^(latin1|iso-8859-1|(us-)?ascii|windows-1252)$/,
    decode: (bytes) =>
      textOf(bytes).replace(/[\x80-\x9f]/g, (byte) => WINDOWS_SIGNS[byte.charCodeAt(0) - 0x80]),
  },
};

export class TextDecoder {
  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    const encoding = Object.keys(ENCODINGS).find((name) =>
      ENCODINGS[name].labels.test(label.trim().toLowerCase()),
    );
    if (!encoding)
      throw new RangeError(`sealed code can decode UTF-8, UTF-16LE and Latin-1, and not ${label}`);
    this.encoding = encoding;
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  /** @param {ArrayBuffer | ArrayBufferView} input */
  decode(input = new Uint8Array(), { stream = false } = {}) {
    if (stream) throw new RangeError("sealed code cannot decode a stream");
    const bytes = ArrayBuffer.isView(input)
      ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
      : new Uint8Array(input);
    const text = ENCODINGS[this.encoding].decode(bytes, () => {
      if (this.fatal) throw new TypeError(`the bytes are not ${this.encoding}`);
      return "\ufffd";
    });
    return this.ignoreBOM ? text : text.replace(/^\ufeff/, "");
  }
}
