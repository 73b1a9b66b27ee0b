// HTML's drag and drop, as it follows from the mouse's moves.

import { ignore } from "../platform/patch.js";
import { placeOf } from "./spot.js";

/** @import { Page } from "../types.js" */
/** @import { Spot } from "./spot.js" */

/** A press becomes a drag once the mouse has moved this far. */
const THRESHOLD = 4;

export class Drag {
  #page;
  #source;
  #start;
  /** @type {"pressed" | "dragging" | "refused"} */
  #stage = "pressed";
  /** @type {any} */
  #over = null;
  #mayDrop = false;
  #data = new Map();
  #dataTransfer = {
    dropEffect: "move",
    effectAllowed: "all",
    files: [],
    setData: (/** @type {string} */ type, /** @type {unknown} */ text) =>
      void this.#data.set(formatOf(type), `${text}`),
    getData: (/** @type {string} */ type) => this.#data.get(formatOf(type)) ?? "",
    clearData: () => this.#data.clear(),
    setDragImage: ignore,
  };

  /** A drag that may come of a press here. @type {(page: Page, spot: Spot) => Drag | undefined} */
  static from(page, spot) {
    const isWanted = page.events.heard.has("dragstart") || spot.target.hasAttribute("ondragstart");
    const source = spot.target.closest(
      isWanted ? '[draggable="true"], img:not([draggable])' : '[draggable="true"]',
    );
    return source ? new Drag(page, source, spot) : undefined;
  }

  /**
   * @param {Page} page
   * @param {any} source
   * @param {Spot} start
   */
  constructor(page, source, start) {
    this.#page = page;
    this.#source = source;
    this.#start = start;
  }

  /** Says whether the drag has taken the move. @param {Spot} spot */
  move(spot) {
    const distance = Math.abs(spot.x - this.#start.x) + Math.abs(spot.y - this.#start.y);
    if (this.#stage === "pressed" && distance >= THRESHOLD) {
      this.#stage = this.#raise(this.#source, "dragstart", this.#start) ? "dragging" : "refused";
    }
    if (this.#stage !== "dragging") return false;
    this.#raise(this.#source, "drag", spot);
    if (spot.target !== this.#over) {
      this.#raise(spot.target, "dragenter", spot);
      if (this.#over) this.#raise(this.#over, "dragleave", spot);
      this.#over = spot.target;
    }
    this.#mayDrop = !this.#raise(spot.target, "dragover", spot);
    return true;
  }

  /** Says whether the drag has taken the release. @param {Spot} spot */
  drop(spot) {
    if (!this.move(spot)) return false;
    this.#raise(spot.target, this.#mayDrop ? "drop" : "dragleave", spot);
    this.#raise(this.#source, "dragend", spot);
    return true;
  }

  /** @type {(target: any, type: string, spot: Spot) => boolean} */
  #raise(target, type, spot) {
    return this.#page.events.fireInput(
      target,
      type,
      { ...placeOf(spot), dataTransfer: this.#dataTransfer },
      "DragEvent",
    );
  }
}

/** @param {string} type */
const formatOf = (type) => type.toLowerCase().replace(/^text$/, "text/plain");
