// A simple model of the page's layout: blocks that fill their parent, and sizes that the styles state.

import { pixelsOf } from "./lengths.js";

/** @import { Styles } from "./styles.js" */

/** A length in pixels, and whether a browser's layout is sure to give the same. @typedef {{pixels: number, isCertain: boolean}} Extent */

const SIDES = ["top", "right", "bottom", "left"];
const BLOCKS =
  /^(html|body|div|main|section|article|header|footer|nav|aside|form|center|p|h\d|ul|ol|li)$/;
const BODY_MARGIN = 8;
/** What a line of text and one of its characters are taken to measure. */
const LINE_HEIGHT = 18;
const CHARACTER_WIDTH = 8;

/** @param {any} element */
const isPicture = (element) => element.localName === "canvas" || element.localName === "img";

export class Boxes {
  #styles;
  #size;

  /**
   * @param {Styles} styles
   * @param {readonly number[]} size The window's.
   */
  constructor(styles, size) {
    this.#styles = styles;
    this.#size = size;
  }

  /** @type {(element: any, name: string, whole: number) => number} */
  length(element, name, whole) {
    return pixelsOf(this.#styles.valueOf(element, name), whole, this.#size);
  }

  /** One side's `margin` or `padding`. @type {(element: any, kind: string, side: string) => number} */
  edge(element, kind, side) {
    const parts = this.#styles.valueOf(element, kind).split(/\s+(?![^(]*\))/);
    const index = SIDES.indexOf(side);
    const text =
      this.#styles.valueOf(element, `${kind}-${side}`) ||
      (parts[index] ?? parts[index - 2] ?? parts[0]);
    if (text === "" && kind === "margin" && element.localName === "body") return BODY_MARGIN;
    return pixelsOf(text, this.#size[0], this.#size) || 0;
  }

  /** @type {(element: any, kind: string, axis: number) => number} */
  #edges(element, kind, axis) {
    return this.edge(element, kind, SIDES[1 - axis]) + this.edge(element, kind, SIDES[3 - axis]);
  }

  /** @param {any} element */
  #isOutOfFlow(element) {
    return /absolute|fixed/.test(this.#styles.valueOf(element, "position"));
  }

  /**
   * The room inside the element that percentages of this one refer to. Its pixels are NaN for a height
   * that depends on the content.
   * @param {any} element
   * @param {number} axis 0 for the width, and 1 for the height.
   * @returns {Extent}
   */
  #room(element, axis) {
    const position = this.#styles.valueOf(element, "position");
    let parent = position === "fixed" ? null : element.parentElement;
    while (
      parent &&
      position === "absolute" &&
      /^(static)?$/.test(this.#styles.valueOf(parent, "position"))
    ) {
      parent = parent.parentElement;
    }
    if (!parent) return { pixels: this.#size[axis], isCertain: true };
    const { pixels, isCertain } = axis === 0 ? this.width(parent) : this.#stated(parent, 1);
    return { pixels: pixels - this.#edges(parent, "padding", axis), isCertain };
  }

  /** The size with padding that the styles state. @type {(element: any, axis: number) => Extent} */
  #stated(element, axis) {
    const name = axis === 0 ? "width" : "height";
    const text = this.#styles.valueOf(element, name);
    const isRelative = text.includes("%");
    const room = isRelative || this.#isOutOfFlow(element) ? this.#room(element, axis) : undefined;
    const padding =
      this.#styles.valueOf(element, "box-sizing") === "border-box"
        ? 0
        : this.#edges(element, "padding", axis);
    let pixels = pixelsOf(text, room?.pixels ?? Number.NaN, this.#size) + padding;
    if (Number.isNaN(pixels) && room && !isPicture(element) && this.#isOutOfFlow(element)) {
      const inset = this.length(element, "inset", room.pixels);
      const start = this.length(element, SIDES[1 - axis], room.pixels);
      const end = this.length(element, SIDES[3 - axis], room.pixels);
      pixels = room.pixels - (Number.isNaN(inset) ? start + end : 2 * inset);
    }
    return {
      pixels: this.#clamp(element, axis, pixels),
      isCertain: !isRelative || Boolean(room?.isCertain),
    };
  }

  /** @type {(element: any, axis: number, pixels: number) => number} */
  #clamp(element, axis, pixels) {
    const name = axis === 0 ? "width" : "height";
    const [least, most] = [`min-${name}`, `max-${name}`].map((bound) => {
      const text = this.#styles.valueOf(element, bound);
      return pixelsOf(text, text.includes("%") ? this.#room(element, axis).pixels : 0, this.#size);
    });
    return Math.max(least || 0, Math.min(pixels, Number.isNaN(most) ? Infinity : most));
  }

  /** @param {any} element @returns {Extent} */
  width(element) {
    const stated = this.#stated(element, 0);
    if (!Number.isNaN(stated.pixels)) return stated;
    if (isPicture(element)) {
      const height = this.#stated(element, 1).pixels;
      const pixels = height >= 0 ? (height * element.width) / (element.height || 1) : element.width;
      return { pixels: this.#clamp(element, 0, pixels), isCertain: false };
    }

    const room = this.#room(element, 0);
    const filled = room.pixels - this.#edges(element, "margin", 0);
    const display = this.#styles.valueOf(element, "display");
    const isBlock = display ? /^(block|flex|grid)$/.test(display) : BLOCKS.test(element.localName);
    const parentDisplay = element.parentElement
      ? this.#styles.valueOf(element.parentElement, "display")
      : "";
    const isPlaced =
      /flex|grid/.test(parentDisplay) ||
      this.#isOutOfFlow(element) ||
      this.#styles.of(element).has("float");
    if (isBlock && !isPlaced)
      return { pixels: this.#clamp(element, 0, filled), isCertain: room.isCertain };

    // It is as wide as its content, unless it grows into the room that is left.
    const canvas = element.querySelector("canvas");
    const fitsCanvas =
      canvas && !this.#grows(element) && !this.#styles.valueOf(canvas, "width").includes("%");
    let content = isBlock ? filled : element.textContent.trim().length * CHARACTER_WIDTH;
    if (fitsCanvas) content = this.length(canvas, "width", 0) || canvas.width;
    return { pixels: this.#clamp(element, 0, Math.min(filled, content)), isCertain: false };
  }

  /** @param {any} element @returns {Extent} */
  height(element) {
    const stated = this.#stated(element, 1);
    if (!Number.isNaN(stated.pixels)) return stated;
    const [across, down = 1] = this.#styles.valueOf(element, "aspect-ratio").split("/").map(Number);
    const ratio = across / down || (isPicture(element) ? element.width / element.height : 0);
    if (ratio > 0)
      return {
        pixels: this.#clamp(element, 1, this.width(element).pixels / ratio),
        isCertain: false,
      };

    const room = this.#grows(element) ? this.#room(element, 1).pixels : Number.NaN;
    const children = [...element.children].filter(
      (child) => this.#styles.isDisplayed(child) && !this.#isOutOfFlow(child),
    );
    const hasText = children.length === 0 && element.textContent.trim() !== "";
    const content = children.reduce(
      (sum, child) => sum + this.height(child).pixels,
      hasText ? LINE_HEIGHT : 0,
    );
    const pixels = room >= 0 ? room : content + this.#edges(element, "padding", 1);
    return { pixels: this.#clamp(element, 1, pixels), isCertain: false };
  }

  /** @param {any} element */
  #grows(element) {
    return (
      Number.parseFloat(
        this.#styles.valueOf(element, "flex-grow") || this.#styles.valueOf(element, "flex"),
      ) > 0
    );
  }

  /** How far `left` or `top` moves the element. @type {(element: any, axis: number) => number} */
  offset(element, axis) {
    return this.length(element, axis === 0 ? "left" : "top", this.#room(element, axis).pixels) || 0;
  }
}
