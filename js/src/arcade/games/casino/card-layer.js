// The cards on a felt. A card keeps its node from one frame to the next, so it slides to its place.

import { h } from "../../../elements/dom.js";
import { cardName, cardPicture } from "./cards.js";

/**
 * @typedef {object} Placed
 * @property {string} key Names the card across frames.
 * @property {string} [card] None while it lies face down.
 * @property {number} x Of its centre.
 * @property {number} y
 * @property {number} [tilt] In degrees.
 * @property {number} [scale]
 * @property {number[]} [from] Where it flies in from, if it is new.
 * @property {string} [owner] Screen readers hear this and the card; without it they hear nothing.
 * @property {() => void} [onclick] Makes it a button.
 * @property {boolean} [disabled]
 */

export const CARD_CSS = `
.felt .card {
  position: absolute; left: -50px; top: -70px; width: 100px; height: 140px; padding: 0; border: 0; border-radius: 9px;
  background: #fffdf6; box-shadow: 0 0 0 1px #0004, 0 2px 6px #0006; opacity: 1; transition: transform .3s, filter .3s
}
.felt button.card:focus-visible { outline: 5px solid var(--gold); outline-offset: 0 }
`;

export class CardLayer {
  node = h("div");
  /** @type {Map<string, HTMLElement>} */
  #nodes = new Map();
  /** @type {Placed[]} */
  #laid = [];
  #table;

  /** @param {import("./element.js").CasinoElement<any, any>} table */
  constructor(table) {
    this.#table = table;
  }

  /** Where the card with this key lies now. @param {string} key */
  centre(key) {
    const card = this.#laid.find((card) => card.key === key);
    return card && [card.x, card.y];
  }

  /** @param {string} key */
  focus(key) {
    this.#nodes.get(key)?.focus({ preventScroll: true });
  }

  /** Shows these cards and no others, the later on top. @param {Placed[]} cards */
  lay(cards) {
    this.#laid = cards;
    for (const [key, node] of this.#nodes) {
      if (cards.some((card) => card.key === key)) continue;
      node.remove();
      this.#nodes.delete(key);
    }
    for (const [index, card] of cards.entries()) this.#place(card, index);
  }

  /** @type {(placed: Placed, index: number) => void} */
  #place({ key, card, x, y, tilt = 0, scale = 1, from, owner, onclick, disabled }, index) {
    const table = this.#table;
    const known = this.#nodes.get(key);
    const node = known ?? h(onclick ? "button.card" : "div.card", { onclick });
    this.#nodes.set(key, node);
    // The order of the nodes is the order for the Tab key and for screen readers.
    const present = this.node.children[index] ?? null;
    if (present !== node) this.node.insertBefore(node, present);

    const transform = `translate(${x}px, ${y}px) rotate(${tilt}deg) scale(${scale})`;
    const before =
      node.style.transform || (from && `translate(${from[0]}px, ${from[1]}px) scale(.7)`);
    node.style.transform = transform;
    if (before && present !== node) table.move(node, [{ transform: before }, { transform }], 320);
    if (node.dataset.card !== (card ?? "")) {
      node.dataset.card = card ?? "";
      node.replaceChildren(cardPicture(card, table.language), h("span.spoken"));
      if (known) table.move(node, [{ transform: `${transform} scaleX(0)` }, { transform }], 250);
    }
    const name = card && owner ? `${owner}: ${cardName(card, table.language)}` : "";
    node.lastElementChild?.replaceChildren(name);
    node.toggleAttribute("disabled", !!disabled);
  }
}
