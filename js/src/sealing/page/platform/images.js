// Images. Each one arrives in the tick after it was asked for, with the size that the build has read.

import { define, domError, ignore, recordsOf, window, wrap } from "./patch.js";

/** @import { Page } from "../types.js" */

/** @typedef {{address: string | null, size: number[], isLoading: boolean, waiting: (() => void)[]}} ImageState */

export class Images {
  /** How many have yet to arrive. The window's `load` waits for them. */
  loading = 0;
  #page;
  /** @type {(image: any) => ImageState} */
  #stateOf = recordsOf(() => ({ address: null, size: [0, 0], isLoading: false, waiting: [] }));

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    const { files, loop } = page;
    const images = this;
    const { prototype } = window.HTMLImageElement;
    const setAttribute = window.Element.prototype.setAttribute;
    this.#setAttribute = (image, name, value) => setAttribute.call(image, name, value);

    wrap(prototype, "setAttribute", function (original, name, value) {
      if (name === "src") this.src = value;
      else if (name.toLowerCase() !== "crossorigin") original(name, value);
    });
    define(prototype, {
      get src() {
        const address = this.getAttribute("src");
        return address ? files.absolute(address) : "";
      },
      set src(address) {
        images.#load(this, files.relative(address));
      },
      get currentSrc() {
        return this.src;
      },
      // The frame always fetches pictures with CORS, or a canvas could not read them.
      get crossOrigin() {
        return "anonymous";
      },
      set crossOrigin(_) {},
      get complete() {
        return !images.#current(this).isLoading;
      },
      get naturalWidth() {
        return images.#current(this).size[0];
      },
      get naturalHeight() {
        return images.#current(this).size[1];
      },
      get width() {
        return images.sizeOf(this)[0];
      },
      set width(width) {
        this.setAttribute("width", Math.trunc(width));
      },
      get height() {
        return images.sizeOf(this)[1];
      },
      set height(height) {
        this.setAttribute("height", Math.trunc(height));
      },
      decode() {
        const state = images.#current(this);
        return new loop.Promise((resolve, reject) => {
          const settle = () =>
            state.size[0] > 0
              ? resolve(undefined)
              : reject(domError("EncodingError", "it is no image"));
          if (state.isLoading) state.waiting.push(settle);
          else settle();
        });
      },
    });

    define(window.HTMLCanvasElement.prototype, {
      /** @type {(callback: (blob: unknown) => void, type?: string) => void} */
      toBlob(callback, type) {
        const picture = files.find(this.toDataURL(type));
        loop.load(ignore, () =>
          loop.call(() => callback(new files.Blob([picture?.bytes ?? ""], picture))),
        );
      },
    });
  }

  /** @type {(image: any, name: string, value: string) => void} */
  #setAttribute;

  /** Starts to load the images that have come into the document as markup. */
  follow() {
    this.#page.changes.follow("structure", () => {
      for (const image of this.#page.changes.elements("img")) this.#current(image);
    })();
  }

  /** The size that its attributes give an image, or else its own. @param {any} image */
  sizeOf(image) {
    const [ownWidth, ownHeight] = this.#current(image).size;
    const width = Number.parseInt(image.getAttribute("width"), 10);
    const height = Number.parseInt(image.getAttribute("height"), 10);
    return [width >= 0 ? width : ownWidth, height >= 0 ? height : ownHeight];
  }

  /** @param {any} image */
  #current(image) {
    const state = this.#stateOf(image);
    const address = image.getAttribute("src");
    if (address !== null && address !== state.address)
      this.#load(image, this.#page.files.relative(address));
    return state;
  }

  /**
   * @param {any} image
   * @param {string} address
   */
  #load(image, address) {
    const { events, files, loop, manifest, side } = this.#page;
    const state = this.#stateOf(image);
    const resource = files.find(address);
    // Setting the same picture again is common in a game's loop, and must not stall it.
    const isShown = address === state.address && !state.isLoading && state.size[0] > 0;
    if (!isShown) {
      Object.assign(state, { address, isLoading: true });
      this.#setAttribute(image, "crossorigin", "anonymous");
      this.#setAttribute(image, "src", address);
    }

    /** @param {number[] | undefined} size */
    const arrive = (size) => {
      this.loading--;
      if (state.address !== address) return;
      Object.assign(state, { size: size ?? [0, 0], isLoading: false });
      events.fire(image, size ? "load" : "error");
      for (const settle of state.waiting.splice(0)) settle();
    };
    this.loading++;
    if (isShown) loop.load(ignore, () => arrive(state.size));
    else if (!resource) loop.load(ignore, () => arrive(undefined));
    else {
      // A file of the page's has the same outcome everywhere, even in a browser that cannot show it.
      const { path } = resource;
      const sizeOr = (/** @type {number[] | undefined} */ seen) =>
        path ? manifest.files[path].size : seen;
      loop.load(
        () => side.decodeImage(image, resource),
        (size) => arrive(sizeOr(size)),
        () => arrive(sizeOr(undefined)),
      );
    }
  }
}
