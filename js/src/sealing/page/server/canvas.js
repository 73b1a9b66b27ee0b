// Canvases that draw nothing.

import { btoa } from "../../../polyfills/text.js";
import { define, ignore, recordsOf, window } from "../platform/patch.js";
import { pictureOfSize } from "./pictures.js";
import { measureText } from "./text-metrics.js";
import { createWebGl } from "./webgl.js";

/** @import { Side } from "../types.js" */

const PATH_METHODS =
  "arc arcTo bezierCurveTo closePath ellipse lineTo moveTo quadraticCurveTo rect roundRect";
const DRAWING_METHODS = `beginPath clearRect clip drawFocusIfNeeded drawImage fill fillRect fillText putImageData reset
  resetTransform rotate scale setLineDash setTransform stroke strokeRect strokeText transform translate`;

const DEFAULTS = {
  direction: "ltr",
  fillStyle: "#000000",
  filter: "none",
  font: "10px sans-serif",
  globalAlpha: 1,
  globalCompositeOperation: "source-over",
  imageSmoothingEnabled: true,
  imageSmoothingQuality: "low",
  letterSpacing: "0px",
  lineCap: "butt",
  lineDashOffset: 0,
  lineJoin: "miter",
  lineWidth: 1,
  miterLimit: 10,
  shadowBlur: 0,
  shadowColor: "rgba(0, 0, 0, 0)",
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  strokeStyle: "#000000",
  textAlign: "start",
  textBaseline: "alphabetic",
};

/** @param {string} names */
export const idleMethods = (names) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, ignore]));

class CanvasGradient {
  addColorStop() {}
}

class CanvasPattern {
  setTransform() {}
}

class ImageData {
  /** @param {any[]} values Its bytes or none, and then its width and height. */
  constructor(...values) {
    const data = typeof values[0] === "object" ? values.shift() : undefined;
    this.width = Math.abs(Math.trunc(values[0]));
    this.height = Math.abs(Math.trunc(values[1] ?? data.length / 4 / this.width));
    this.data = data ?? new Uint8ClampedArray(4 * this.width * this.height);
  }
}

class ImageBitmap {
  /** @param {number[]} size */
  constructor([width, height]) {
    this.width = width;
    this.height = height;
  }
  close() {}
}

/** @param {Side} side */
export function installCanvas(side) {
  class Path2D {}
  define(Path2D.prototype, idleMethods(`${PATH_METHODS} addPath`));

  class CanvasRenderingContext2D {
    /** What games read back after a `restore`. @type {[string, number, number][]} */
    #saved = [];
    font = DEFAULTS.font;
    globalAlpha = 1;
    lineWidth = 1;

    /** @param {any} canvas */
    constructor(canvas) {
      Object.assign(this, DEFAULTS);
      this.canvas = canvas;
    }
    save() {
      this.#saved.push([this.font, this.globalAlpha, this.lineWidth]);
    }
    restore() {
      const saved = this.#saved.pop();
      if (saved) [this.font, this.globalAlpha, this.lineWidth] = saved;
    }
    /** @param {unknown} text */
    measureText(text) {
      return measureText(`${text}`, this.font, side.reading("the size of a text", 1));
    }
    /** @type {(x: number, y: number, width: number, height: number) => ImageData} */
    getImageData(_x, _y, width, height) {
      const pixels = new ImageData(width, height);
      pixels.data.fill(side.reading("the pixels of a canvas", 0) ? 255 : 0);
      return pixels;
    }
    /** @type {(width: any, height: number) => ImageData} */
    createImageData(width, height) {
      return typeof width === "object"
        ? new ImageData(width.width, width.height)
        : new ImageData(width, height);
    }
    getTransform() {
      return new window.DOMMatrix();
    }
    getLineDash() {
      return [];
    }
    getContextAttributes() {
      return { alpha: true };
    }
    createPattern() {
      return new CanvasPattern();
    }
  }
  define(CanvasRenderingContext2D.prototype, idleMethods(`${PATH_METHODS} ${DRAWING_METHODS}`));
  for (const shape of ["Conic", "Linear", "Radial"]) {
    define(CanvasRenderingContext2D.prototype, {
      [`create${shape}Gradient`]: () => new CanvasGradient(),
    });
  }

  const webGl = createWebGl(side);
  /** @type {Record<string, any>} */
  const contextClasses = {
    "2d": CanvasRenderingContext2D,
    webgl: webGl.WebGLRenderingContext,
    "experimental-webgl": webGl.WebGLRenderingContext,
    webgl2: webGl.WebGL2RenderingContext,
  };
  const contextOf = recordsOf(() => /** @type {{value?: object}} */ ({}));
  /** @this {any} @param {string} kind @param {object} [settings] */
  function getContext(kind, settings) {
    if (!Object.hasOwn(contextClasses, kind)) return null;
    const context = contextOf(this);
    context.value ??= new contextClasses[kind](this, settings);
    return context.value instanceof contextClasses[kind] ? context.value : null;
  }

  class OffscreenCanvas extends window.EventTarget {
    getContext = getContext;
    /** @param {number} width @param {number} height */
    constructor(width, height) {
      super();
      this.width = width;
      this.height = height;
    }
    transferToImageBitmap() {
      return new ImageBitmap([this.width, this.height]);
    }
  }

  define(window.HTMLCanvasElement.prototype, {
    getContext,
    toDataURL(type = "image/png") {
      return `data:${type};base64,${btoa(String.fromCharCode(...pictureOfSize([this.width, this.height])))}`;
    },
  });
  define(window, {
    ...webGl,
    CanvasGradient,
    CanvasPattern,
    CanvasRenderingContext2D,
    ImageBitmap,
    ImageData,
    OffscreenCanvas,
    OffscreenCanvasRenderingContext2D: CanvasRenderingContext2D,
    Path2D,
  });
}
