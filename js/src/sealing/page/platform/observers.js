// The observers of the document. A browser would call them between ticks.

import { define, ignore, window } from "./patch.js";

/** @import { Page } from "../types.js" */

/** @param {Page} page */
export function installObservers({ changes, loop }) {
  /** Each gives what is new for one observer to its callback. @type {Set<() => void>} */
  const ofMutations = new Set();
  /** @type {Set<() => void>} */
  const ofSizes = new Set();

  class MutationObserver extends window.MutationObserver {
    #notify;
    /** @param {Function} callback */
    constructor(callback) {
      super(ignore);
      this.#notify = () => {
        const records = this.takeRecords();
        if (records.length > 0) callback.call(this, records, this);
      };
    }
    /** @type {(target: unknown, options: unknown) => void} */
    observe(target, options) {
      super.observe(target, options);
      ofMutations.add(this.#notify);
    }
    disconnect() {
      super.disconnect();
      ofMutations.delete(this.#notify);
    }
  }

  class ResizeObserver {
    /** The size that was last reported for each element. @type {Map<any, string>} */
    #sizes = new Map();
    #notify;
    /** @param {Function} callback */
    constructor(callback) {
      this.#notify = () => {
        const entries = [...this.#sizes.keys()].flatMap((target) => this.#entryIfResized(target));
        if (entries.length > 0) callback.call(this, entries, this);
      };
    }
    /** @param {any} target */
    #entryIfResized(target) {
      const { clientWidth: width, clientHeight: height } = target;
      if (this.#sizes.get(target) === `${width} ${height}`) return [];
      this.#sizes.set(target, `${width} ${height}`);
      const sizes = [{ inlineSize: width, blockSize: height }];
      const contentRect = new window.DOMRect(0, 0, width, height);
      return [{ target, contentRect, contentBoxSize: sizes, borderBoxSize: sizes }];
    }
    /** @param {unknown} target */
    observe(target) {
      this.#sizes.set(target, "");
      ofSizes.add(this.#notify);
      changes.note();
    }
    /** @param {unknown} target */
    unobserve(target) {
      this.#sizes.delete(target);
    }
    disconnect() {
      this.#sizes.clear();
      ofSizes.delete(this.#notify);
    }
  }

  /** It finds everything in view, once. */
  class IntersectionObserver {
    #callback;
    unobserve = ignore;
    disconnect = ignore;
    /** @param {Function} callback */
    constructor(callback) {
      this.#callback = callback;
    }
    /** @param {unknown} target */
    observe(target) {
      loop.post(() =>
        this.#callback([{ target, isIntersecting: true, intersectionRatio: 1 }], this),
      );
    }
  }

  /** @param {Set<() => void>} observers */
  const notifyAll = (observers) => {
    for (const notify of [...observers]) loop.call(notify);
  };
  loop.afterTask.push(() => ofMutations.size > 0 && notifyAll(ofMutations));
  loop.afterTick.push(changes.lazily("looks", () => notifyAll(ofSizes)));
  define(window, { MutationObserver, ResizeObserver, IntersectionObserver });
}
