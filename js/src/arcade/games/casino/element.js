// What the five tables share: the felt, the credits, and the words for a result and a return.

import { h, svg } from "../../../elements/dom.js";
import { GameElement } from "../../shell/element.js";
import { formatReturn } from "./returns.js";
import { CASINO_CSS } from "./style.js";

/** @import { Json, JsonObject } from "../../../game/json.js" */
/** @import { Frame } from "../../../elements/types.js" */

const en = {
  credits: "Credits",
  virtual: "Virtual credits, which are worth nothing",
  winOne: "You win 1\u00a0credit",
  win: "You win #\u00a0credits",
  loseOne: "You lose 1\u00a0credit",
  lose: "You lose #\u00a0credits",
  push: "You keep your stake",
  refill: "Out of credits: here are # more",
  short: "Too few credits left: you start again with #",
  pays: "Pays # to 1",
  returns: "Return",
};

/** @type {typeof en} */
const de = {
  credits: "Guthaben",
  virtual: "Virtuelle Chips ohne Geldwert",
  winOne: "Du gewinnst 1\u00a0Chip",
  win: "Du gewinnst #\u00a0Chips",
  loseOne: "Du verlierst 1\u00a0Chip",
  lose: "Du verlierst #\u00a0Chips",
  push: "Du behältst deinen Einsatz",
  refill: "Alles verspielt: Hier sind # neue Chips",
  short: "Zu wenige Chips übrig: Du beginnst wieder mit #",
  pays: "Zahlt # zu 1",
  returns: "Auszahlungsquote",
};

/** Puts `value` in the place of a text's `#`. @type {(text: string, value: unknown) => string} */
export const fill = (text, value) => text.replace("#", `${value}`);

/** @param {number} [credits] */
export function chip(credits) {
  const face = `<circle r="24" fill="#1f5fc4"/>
    <circle r="20.5" fill="none" stroke="#fff" stroke-width="7" pathLength="24" stroke-dasharray="1.4 2.6"/>
    <circle r="14.5" fill="#fffdf6" stroke="#1f5fc4" stroke-width="1.5"/>
    ${credits ? `<text font-size="19" fill="#123a7a">${credits}</text>` : '<circle r="8" fill="#1f5fc4"/>'}`;
  return h("span.chip", {}, svg("-24 -24 48 48", face));
}

/**
 * @template {{title: string, help: string}} Texts
 * @template {Frame} F
 * @extends {GameElement<Texts & typeof en, F>}
 */
export class CasinoElement extends GameElement {
  shared = ["credits"];
  #grant;
  #stake;
  #purse = h("p");
  #count = h("b");
  /** The credits before the result that is being animated. @type {number | undefined} */
  #unsettled;

  /**
   * `grant` is the credits to start with, and to go on with once they no longer cover `stake`.
   * @param {{id: string, texts: {en: Texts, de: Texts}, css: string, grant?: number, stake?: number}} game
   */
  constructor({ id, texts, css, grant = 100, stake = 1 }) {
    super({
      id,
      texts: { en: { ...en, ...texts.en }, de: { ...de, ...texts.de } },
      css: CASINO_CSS + css,
    });
    this.#grant = grant;
    this.#stake = stake;
  }

  /** The credits, for the tools. */
  purse() {
    const label = h("span.muted", {}, this.text.credits);
    this.#purse = h("p.purse", { title: this.text.virtual }, chip(), label, this.#count);
    return this.#purse;
  }

  /** @type {(frame: Pick<Frame, "scores">, staked?: number) => void} */
  drawPurse({ scores }, staked = 0) {
    if (scores) this.#unsettled = undefined;
    const credits = (this.#unsettled ?? this.#credits) - (scores ? 0 : staked);
    this.#count.textContent = credits.toLocaleString(this.language).replace("-", "−");
    this.#purse.hidden = !this.offersNewGame;
  }

  /**
   * Whether the player has so many credits. A game that stands alone has no purse.
   * @param {number} credits
   */
  canAfford(credits) {
    return !this.offersNewGame || credits <= this.#credits;
  }

  /** @param {F} frame */
  ended({ scores }) {
    this.#unsettled = this.#credits;
    const left = this.#credits + (scores?.[0] ?? 0);
    this.kept.refilled = left < this.#stake && (left > 0 ? "short" : true);
    this.kept.credits = this.kept.refilled ? this.#grant : left;
  }

  /**
   * Plays `action`, in a new round if the last one is over or had other options. Input during an
   * animation is dropped, so that a double click does not bet twice.
   * @type {(action: Json, options?: JsonObject) => void}
   */
  choose(action, options = {}) {
    if (this.busy) return;
    const differs = Object.keys(options).some((name) => options[name] !== this.frame.options[name]);
    if (this.frame.scores || differs) this.newGame(options);
    this.act(action);
  }

  /** A round's result, and then `detail`. @type {(net: number, detail?: string) => string[]} */
  outcome(net, detail = "") {
    const { text } = this;
    const one = net > 0 ? text.winOne : text.loseOne;
    const many = net > 0 ? text.win : text.lose;
    const result = net ? fill(Math.abs(net) === 1 ? one : many, Math.abs(net)) : text.push;
    const { refilled } = this.kept;
    const refill = refilled === "short" ? text.short : text.refill;
    return [result, refilled ? fill(refill, this.#grant) : detail];
  }

  /**
   * Fills a `.message`.
   * @type {(node: HTMLElement, lines: string[], net?: number | null) => void}
   */
  tell(node, [headline = "", detail = ""], net) {
    node.replaceChildren(headline, h("small", {}, detail));
    node.classList.toggle("won", (net ?? 0) > 0);
  }

  /** @param {...(string | undefined)} sentences */
  announce(...sentences) {
    this.say(sentences.filter(Boolean).join(". "));
  }

  /** The words for a bet's return. @param {string | number} value */
  returnOf(value) {
    return [`${this.text.returns} `, h("b", {}, formatReturn(value, this.language))];
  }

  /**
   * Animates `node`, which then falls back to its own style.
   * @type {(node: Element, keyframes: Keyframe[], ms: number, easing?: string) => Promise<void>}
   */
  move(node, keyframes, ms, easing = "ease-out") {
    if (!this.reducedMotion) node.animate(keyframes, { duration: ms / this.speed, easing });
    return this.wait(ms);
  }

  /** @returns {number} */
  get #credits() {
    return Number.isSafeInteger(this.kept.credits) ? this.kept.credits : this.#grant;
  }
}
