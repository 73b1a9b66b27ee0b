// What an address leads to: a file of the page's folder, bytes that the game has made, or nothing.

import { atob, TextDecoder, TextEncoder } from "../../../polyfills/text.js";
import { define, window } from "./patch.js";

/** @import { Manifest, Resource, Side } from "../types.js" */
/** @import { Loop } from "./loop.js" */

/** Where the game is told that its files are, wherever they really come from. */
export const HOME = "https://game.invalid/";

/** @type {Record<string, string>} */
const TYPES = {
  css: "text/css",
  gif: "image/gif",
  html: "text/html",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  js: "text/javascript",
  json: "application/json",
  png: "image/png",
  svg: "image/svg+xml",
  txt: "text/plain",
  wasm: "application/wasm",
  webp: "image/webp",
  xml: "application/xml",
};

/** @param {Uint8Array} bytes */
export const textOf = (bytes) => new TextDecoder().decode(bytes);

/** @param {Uint8Array} bytes */
export const bufferOf = (bytes) => bytes.slice().buffer;

/** @param {string} binary */
export function bytesOfBinary(binary) {
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export class Files {
  #manifest;
  #side;
  #URL = window.URL;
  #realHome = new this.#URL(".", window.location.href);
  /** @type {WeakMap<object, Uint8Array>} */
  #contents = new WeakMap();
  /** By address. @type {Map<string, Resource>} */
  #blobs = new Map();

  /**
   * @param {Manifest} manifest
   * @param {Side} side
   * @param {Loop} loop
   */
  constructor(manifest, side, loop) {
    this.#manifest = manifest;
    this.#side = side;
    this.Blob = this.#createBlobClass(loop);
    define(window, { Blob: this.Blob });
    define(window.URL, {
      createObjectURL: (/** @type {any} */ blob) => {
        const bytes = this.bytesOf(blob);
        const address = side.addressOf(bytes, blob.type);
        this.#blobs.set(address, { bytes, type: blob.type });
        return address;
      },
      revokeObjectURL: (/** @type {string} */ address) => {
        // A load that has begun goes on, so the frame keeps the address until the next tick.
        if (this.#blobs.delete(address))
          loop.load(
            () => {},
            () => side.revoke(address),
          );
      },
    });
    const href = this.absolute(manifest.page);
    define(document, { baseURI: href, URL: href, documentURI: href, referrer: "" });
  }

  /** The address as the game would read it back from `src`. @param {unknown} address */
  absolute(address) {
    const text = `${address}`.trim();
    if (/^(data|blob):/i.test(text)) return text;
    const { href, origin } = this.#realHome;
    // An address that the game has made from `location` leads to the same files.
    const ours = text.replace(href, HOME).replace(`${origin}/`, HOME);
    try {
      return new this.#URL(ours, HOME).href;
    } catch {
      return text;
    }
  }

  /** The address under which the frame's browser finds it too. @param {unknown} address */
  relative(address) {
    const text = `${address}`;
    if (!/^(\/|\.\.|https?:)/i.test(text)) return text;
    const absolute = this.absolute(text);
    return absolute.startsWith(HOME) ? absolute.slice(HOME.length) : text;
  }

  /**
   * @param {unknown} address
   * @returns {Resource | undefined}
   */
  find(address) {
    const absolute = this.absolute(address);
    const data = /^data:([^,]*?)(;base64)?,/i.exec(absolute);
    try {
      if (data) {
        const text = absolute.slice(data[0].length);
        const binary = data[2]
          ? atob(unescape(text))
          : unescape(encodeURI(text).replaceAll("%25", "%"));
        return { bytes: bytesOfBinary(binary), type: data[1] };
      }
      if (!absolute.startsWith(HOME)) return this.#blobs.get(absolute);
      const path = decodeURIComponent(absolute.slice(HOME.length).replace(/[?#].*/, ""))
        .replace(/\/+/g, "/")
        .replace(/^\//, "");
      if (!Object.hasOwn(this.#manifest.files, path)) return undefined;
      return {
        path,
        type: TYPES[path.replace(/.*\./, "").toLowerCase()] ?? "application/octet-stream",
      };
    } catch {
      return undefined;
    }
  }

  /** Call this only within `loop.load`, since the frame answers with a promise. @param {Resource} resource */
  read({ path, bytes }) {
    return bytes ?? this.#side.read(`${path}`);
  }

  /** Call this only within `loop.load`, since the frame answers with a promise. @param {Resource} resource */
  readText({ path, bytes }) {
    return bytes ? textOf(bytes) : this.#side.readText(`${path}`);
  }

  /** The seconds that a sound lasts. The server lacks a sound's bytes, so it is looked up by its size. @param {Resource} resource */
  secondsOf({ path, bytes }) {
    const length = bytes?.length ?? this.#manifest.soundBytes[`${path}`] ?? 0;
    if (Object.hasOwn(this.#manifest.sounds, length)) return this.#manifest.sounds[length];
    // What the game has made itself is nearly always a WAV file. The rest is taken for 128 kbit/s.
    if (!bytes || length <= 44 || textOf(bytes.subarray(0, 4)) !== "RIFF") return length / 16_000;
    return (length - 44) / (new DataView(bytes.buffer, bytes.byteOffset).getUint32(28, true) || 1);
  }

  /**
   * @param {any} part A blob, a buffer, a view of one, or text.
   * @returns {Uint8Array}
   */
  bytesOf(part) {
    if (part instanceof ArrayBuffer) return new Uint8Array(part);
    if (ArrayBuffer.isView(part))
      return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
    return this.#contents.get(part) ?? new TextEncoder().encode(`${part}`);
  }

  /** A browser's own blob gives its bytes only after an unknown time. @param {Loop} loop */
  #createBlobClass(loop) {
    const files = this;
    return class Blob {
      /** @param {unknown[]} parts */
      constructor(parts = [], { type = "" } = {}) {
        const pieces = Array.from(parts, (part) => files.bytesOf(part));
        const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
        let filled = 0;
        for (const piece of pieces) {
          bytes.set(piece, filled);
          filled += piece.length;
        }
        files.#contents.set(this, bytes);
        this.size = bytes.length;
        this.type = type;
      }
      arrayBuffer() {
        return loop.Promise.resolve(bufferOf(files.bytesOf(this)));
      }
      text() {
        return loop.Promise.resolve(textOf(files.bytesOf(this)));
      }
      /** @type {(start?: number, end?: number, type?: string) => Blob} */
      slice(start, end, type) {
        return new Blob([files.bytesOf(this).subarray(start, end)], { type });
      }
    };
  }
}
