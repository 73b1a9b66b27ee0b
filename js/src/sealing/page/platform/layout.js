// What the game can measure of its elements. A canvas and the elements around it are measured by our model
// on both sides, and so is any size that the styles fix. The rest is real only in the frame.

import { Boxes } from "./boxes.js";
import { accessorOf, define, lineageOf, window } from "./patch.js";

/** @import { Page } from "../types.js" */
/** @import { Styles } from "./styles.js" */

export class Layout {
  /** While a pointer's event is heard: its target, and where that must be to fit the recorded offset. @type {{target: any, corner: number[]} | undefined} */
  pointed;
  #page;
  #styles;
  #boxes;
  #updateAnimations;

  /**
   * @param {Page} page
   * @param {Styles} styles
   * @param {() => void} updateAnimations Games restart an animation by measuring between two changes.
   */
  constructor(page, styles, updateAnimations) {
    this.#page = page;
    this.#styles = styles;
    this.#boxes = new Boxes(styles, page.game.size);
    this.#updateAnimations = updateAnimations;
    this.#replaceMeasures();
    this.#replaceComputedStyle();
  }

  /**
   * The size by the model. It is whole, since the sides round an inline style differently.
   * @param {any} element
   * @param {number} axis 0 for the width, and 1 for the height.
   */
  extent(element, axis) {
    if (!this.#styles.isDisplayed(element)) return { pixels: 0, isCertain: true };
    const { pixels, isCertain } =
      axis === 0 ? this.#boxes.width(element) : this.#boxes.height(element);
    return { pixels: Math.round(pixels) || 0, isCertain: isCertain || holdsCanvas(element) };
  }

  /** @type {(element: any, axis: number, measure: () => number) => number} */
  #size(element, axis, measure) {
    this.#updateAnimations();
    const { side } = this.#page;
    // The frame measures even where the model answers, which is what restarts an animation there.
    const real = side.hasLayout && !holdsCanvas(element) ? measure() : undefined;
    const { pixels, isCertain } = this.extent(element, axis);
    if (isCertain) return pixels;
    return real ?? side.reading("the size of an element", pixels);
  }

  /** @type {(element: any, axis: number, ancestors: any[], measure: () => number) => number} */
  #place(element, axis, ancestors, measure) {
    const { side } = this.#page;
    // A pointer's place is recorded from the corner of its canvas.
    if (holdsCanvas(element)) return 0;
    if (side.hasLayout) return measure();
    const pixels = ancestors.reduce((sum, at) => sum + this.#boxes.offset(at, axis), 0);
    return side.reading("the place of an element", pixels);
  }

  #replaceMeasures() {
    const layout = this;
    const { Element, HTMLElement, DOMRect } = window;
    const { size } = this.#page.game;
    const measureRect = Element.prototype.getBoundingClientRect;
    /** @type {(name: string, answer: (element: any, measure: () => number) => number) => void} */
    const replace = (name, answer) => {
      const { get } = accessorOf(HTMLElement.prototype, name);
      Object.defineProperty(HTMLElement.prototype, name, {
        configurable: true,
        get() {
          return answer(this, () => get(this));
        },
      });
    };

    ["Width", "Height"].forEach((dimension, axis) => {
      for (const kind of ["client", "offset", "scroll"]) {
        replace(kind + dimension, (element, measure) => {
          const isWindow =
            element === document.documentElement ||
            (element === document.body && !document.doctype);
          return isWindow && kind === "client" ? size[axis] : this.#size(element, axis, measure);
        });
      }
    });
    ["Left", "Top"].forEach((edge, axis) => {
      replace(`offset${edge}`, (element, measure) =>
        this.#place(element, axis, [element], measure),
      );
      replace(`client${edge}`, () => 0);
    });
    replace("offsetParent", (element, measure) => {
      if (this.#page.side.hasLayout && !holdsCanvas(element)) return measure();
      return element === document.body || !this.#styles.isDisplayed(element)
        ? null
        : /** @type {any} */ (document.body);
    });

    define(Element.prototype, {
      getBoundingClientRect() {
        /** @type {(name: string) => () => number} */
        const real = (name) => () => measureRect.call(this)[name];
        const { pointed } = layout;
        const [left, top] =
          pointed && pointed.target === this && !holdsCanvas(this)
            ? pointed.corner
            : ["left", "top"].map((name, axis) =>
                layout.#place(this, axis, lineageOf(this), real(name)),
              );
        return new DOMRect(
          left,
          top,
          layout.#size(this, 0, real("width")),
          layout.#size(this, 1, real("height")),
        );
      },
      getClientRects() {
        return layout.#styles.isDisplayed(this) ? [this.getBoundingClientRect()] : [];
      },
    });
  }

  #replaceComputedStyle() {
    const { side } = this.#page;
    const computeOnSide = window.getComputedStyle.bind(window);

    /** @type {(element: any, name: string, real: any) => string | undefined} */
    const computed = (element, name, real) => {
      const measure = () => Number.parseFloat(real.getPropertyValue(name)) || 0;
      const edge = /^(padding|margin)-(\w+)$/.exec(name);
      if (name === "width" || name === "height")
        return `${this.#size(element, name === "width" ? 0 : 1, measure)}px`;
      if (edge && (edge[1] === "padding" || holdsCanvas(element)))
        return `${this.#boxes.edge(element, edge[1], edge[2])}px`;
      if (/^border.*width$/.test(name) && holdsCanvas(element)) return "0px";
      return real ? real.getPropertyValue(name) : side.estimateStyle?.(this.#styles, element, name);
    };

    /** @type {(element: any, pseudo?: string) => object} */
    const getComputedStyle = (element, pseudo) => {
      this.#updateAnimations();
      const real = side.hasLayout ? computeOnSide(element, pseudo) : undefined;
      const methods = {
        getPropertyValue: (/** @type {string} */ name) => computed(element, name, real),
      };
      return new Proxy(methods, {
        get(target, key) {
          if (typeof key === "symbol" || key in target) return Reflect.get(target, key);
          return computed(
            element,
            key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`),
            real,
          );
        },
      });
    };
    define(window, { getComputedStyle });
  }
}

/** @param {any} element */
const holdsCanvas = (element) =>
  /^(canvas|html|body)$/.test(element.localName) || element.querySelector("canvas") !== null;
