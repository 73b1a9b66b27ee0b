// Notices changes to the document, for the parts of the platform that follow it.

import { window } from "./patch.js";

/** @import { Loop } from "./loop.js" */

/**
 * Many games change a text or an inline style in every frame, which leaves the `structure` as it is: the
 * elements and their other attributes. A change of the structure is a change of the `looks` too.
 * @typedef {"structure" | "looks"} Aspect
 */

/** @param {MutationRecord} record */
function changesStructure({ type, target, attributeName, addedNodes, removedNodes }) {
  if (type === "attributes") return attributeName !== "style";
  const owner = type === "childList" ? target : target.parentNode;
  return (
    owner?.nodeName === "STYLE" ||
    [...addedNodes, ...removedNodes].some((node) => node.nodeType === 1)
  );
}

export class Changes {
  #observer = new window.MutationObserver(() => {});
  /**
   * A browser and the DOM library report different numbers of changes. So an `update` may be called when
   * nothing has changed, and must then have no effect.
   */
  #counts = { structure: 0, looks: 0 };
  /** @type {any[]} */
  #elements = [];
  #listElements = this.lazily("structure", () => {
    this.#elements = [...document.querySelectorAll("*")];
  });
  #loop;

  /** @param {Loop} loop */
  constructor(loop) {
    this.#loop = loop;
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    this.#observer.observe(document.documentElement, everything);
  }

  /** The document's elements in their order, or those with one of these tags. @param {string[]} tags */
  elements(...tags) {
    this.#listElements();
    return tags.length === 0
      ? this.#elements
      : this.#elements.filter((it) => tags.includes(it.localName));
  }

  /** Counts a change that no observer sees, such as a tick in a checkbox. */
  note() {
    this.#counts.structure++;
    this.#counts.looks++;
  }

  /**
   * Gives a function that calls `update` if the document has changed since it last did.
   * @param {Aspect} aspect
   * @param {() => void} update
   */
  lazily(aspect, update) {
    let seen = -1;
    return () => {
      const records = this.#observer.takeRecords();
      if (records.length > 0) this.#counts.looks++;
      if (records.some(changesStructure)) this.#counts.structure++;
      if (seen === this.#counts[aspect]) return;
      seen = this.#counts[aspect];
      update();
    };
  }

  /**
   * Like `lazily`, and also calls that function after each task.
   * @param {Aspect} aspect
   * @param {() => void} update
   */
  follow(aspect, update) {
    const updateIfChanged = this.lazily(aspect, update);
    this.#loop.afterTask.push(updateIfChanged);
    return updateIfChanged;
  }
}
