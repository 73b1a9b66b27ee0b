// Fonts. They load in the next tick, and never fail, since only the frame can tell whether they would.

import { define, ignore, window } from "./patch.js";

/** @import { Page } from "../types.js" */

/** @param {Page} page */
export function installFonts({ files, loop }) {
  const SideFontFace = window.FontFace;
  const sideFonts = document.fonts;
  /** @type {<Value>(work: () => unknown, value: Value) => Promise<Value>} */
  const after = (work, value) =>
    loop.promise(work).then(
      () => value,
      () => value,
    );

  class FontFace {
    status = "unloaded";
    #face;
    /** @type {Promise<FontFace> | undefined} */
    #loaded;

    /** @param {string} family @param {any} source @param {object} [descriptors] */
    constructor(family, source, descriptors) {
      Object.assign(this, { style: "normal", weight: "normal" }, descriptors);
      this.family = family;
      const found =
        typeof source === "string"
          ? source.replace(/(?<=url\(\s*["']?)[^"')\s][^"')]*/g, (address) =>
              files.relative(address),
            )
          : source;
      this.#face = SideFontFace && new SideFontFace(family, found, descriptors);
    }

    get loaded() {
      return this.load();
    }

    load() {
      this.#loaded ??= after(() => this.#face?.load(), this).then(() =>
        Object.assign(this, { status: "loaded" }),
      );
      return this.#loaded;
    }

    /** @param {FontFace} font */
    static show(font) {
      sideFonts?.add(font.#face);
    }
  }

  const added = new Set();
  const fonts = Object.assign(added, {
    status: "loaded",
    add(/** @type {FontFace} */ font) {
      FontFace.show(font);
      return Set.prototype.add.call(added, font);
    },
    check: () => true,
    load: (/** @type {string} */ font, /** @type {string} */ text) =>
      after(() => sideFonts?.load(font, text), [{ status: "loaded" }]),
    addEventListener: ignore,
    removeEventListener: ignore,
  });
  define(fonts, {
    get ready() {
      return after(() => sideFonts?.ready, fonts);
    },
  });
  define(window, { FontFace });
  define(document, { fonts });
}
