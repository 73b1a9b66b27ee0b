// What surrounds a game's board: the title, the seed, the intro, and the fit to the element's box.

import { dress, h } from "../../elements/dom.js";
import { DoublePresses } from "./double-presses.js";
import { SHELL_CSS, withColours } from "./style.js";

export class Stage {
  title = h("b.title");
  tools = h("div.tools");
  board = h("div.board");
  seed = h("p.seed");
  spoken = h("p.spoken", { role: "status" });
  node = h("div.stage", { tabindex: 0, role: "group" });
  doublePresses = new DoublePresses();
  #shownSeed = "";

  /**
   * @param {ShadowRoot} root
   * @param {string} css The game's own.
   * @param {() => void} onTurn Called when the layout changes.
   */
  constructor(root, css, onTurn) {
    this.dress = () => dress(root, withColours(SHELL_CSS + css));
    const { node } = this;
    const frame = h("div.frame", {}, node);
    root.append(h("div.box", {}, h("div.strut"), h("div.fit", {}, frame)));
    node.append(this.title, this.tools, this.board, this.seed, this.spoken);
    new ResizeObserver(([{ contentRect: box }]) => {
      const wide = Math.min(box.width / 960, box.height / 640);
      const tall = Math.min(box.width / 600, box.height / 960);
      node.style.scale = `${Math.max(wide, tall)}`;
      if (this.upright === tall > wide) return;
      node.classList.toggle("upright");
      onTurn();
    }).observe(frame);
    const dropDoubled = (/** @type {MouseEvent} */ click) =>
      this.doublePresses.isDoubledClick(click) && click.stopPropagation();
    node.addEventListener("click", dropDoubled, { capture: true });
    // A clicked button does not take the focus, or Enter would press it again.
    node.onmousedown = (event) => {
      if (/** @type {Element} */ (event.target).closest("a, select, input")) return;
      event.preventDefault();
      this.focus();
    };
  }

  get upright() {
    return this.node.classList.contains("upright");
  }

  focus() {
    this.node.focus(/** @type {FocusOptions} */ ({ preventScroll: true, focusVisible: false }));
  }

  /** Keeps the player from the controls. @param {boolean} isLocked */
  lock(isLocked) {
    for (const part of [this.board, this.tools]) part.toggleAttribute("inert", isLocked);
  }

  /** @type {(seed: string | undefined, link: Record<string, unknown>, after: string) => void} */
  showSeed(seed, link, after) {
    // To replace a link with an equal one would take the focus from it.
    const wanted = JSON.stringify([seed, link, after]);
    if (wanted === this.#shownSeed) return;
    this.#shownSeed = wanted;
    this.seed.replaceChildren(...(seed ? ["Seed", h("a", link, seed)] : []), after);
  }

  /**
   * Shows `message` from `delayMs` on.
   * @type {<T>(work: Promise<T>, message: string, delayMs: number) => Promise<T>}
   */
  async whileLoading(work, message, delayMs) {
    const cover = h("p.cover.muted", { role: "status" }, message);
    const timer = setTimeout(() => this.board.after(cover), delayMs);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      cover.remove();
    }
  }

  playIntro() {
    const letters = [...(this.title.textContent ?? "")].map((letter, index) => {
      const span = h("span", {}, letter);
      span.style.animationDelay = `${index * 35}ms`;
      return span;
    });
    const intro = h("div.cover.intro", { "aria-hidden": true }, h("p", {}, ...letters));
    intro.onclick = () => this.skipIntro();
    intro.onanimationend = (event) => event.animationName === "leave" && this.skipIntro();
    this.node.append(intro);
  }

  /** Gives whether it was playing. */
  skipIntro() {
    const intro = this.node.querySelector(".intro");
    intro?.remove();
    return intro !== null;
  }

  /**
   * Covers the board until the player asks to try again.
   * @type {(message: string, label: string) => Promise<void>}
   */
  askToRetry(message, label) {
    return new Promise((resolve) => {
      const onclick = () => resolve(cover.remove());
      const parts = [h("p", { role: "alert" }, message), h("button.primary", { onclick }, label)];
      const cover = this.node.appendChild(h("div.cover.fault", {}, ...parts));
    });
  }
}
