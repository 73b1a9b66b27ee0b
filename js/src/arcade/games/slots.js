import { h } from "../../elements/dom.js";
import { define } from "../shell/element.js";
import { isPress } from "../shell/keys.js";
import { CasinoElement, fill } from "./casino/element.js";
import { SLOTS_RETURN } from "./casino/returns.js";
import { symbolPicture } from "./slots/symbols.js";

/** @typedef {{strips: string[][], pays: [string[], number][], stops: number[] | null, net: number | null}} View */
/** @typedef {import("../../elements/types.js").Frame<View, unknown, string>} Frame */

/** Where the reels stand before the first spin: on a line that wins nothing. */
const FIRST_STOPS = [0, 4, 6];

/** The height of a stop on its reel. */
const CELL = 112;

const en = {
  title: "Slots",
  help: "Spin with Enter or Space.",
  spin: "Spin",
  welcome: "One credit a spin",
  hint: "The middle line counts, from the left",
  paid: "Paid # for your stake of 1",
  table: "Pay table",
  /** @type {Record<string, string>} */
  symbols: {
    cherry: "cherry",
    lemon: "lemon",
    plum: "plum",
    bell: "bell",
    bar: "bar",
    seven: "seven",
  },
};

/** @type {typeof en} */
const de = {
  title: "Spielautomat",
  help: "Drehe mit Enter oder der Leertaste.",
  spin: "Drehen",
  welcome: "Ein Chip pro Spiel",
  hint: "Die mittlere Reihe zählt, von links",
  paid: "# ausgezahlt bei 1 Einsatz",
  table: "Gewinnplan",
  symbols: {
    cherry: "Kirsche",
    lemon: "Zitrone",
    plum: "Pflaume",
    bell: "Glocke",
    bar: "Bar",
    seven: "Sieben",
  },
};

const css = `
.felt { --cloth: light-dark(#8f1c2e, #611421); --shade: light-dark(#520c19, #30070e); display: grid; grid: "machine pays" 340px "message pays" 1fr "spin return" 72px / 1fr 290px; gap: 8px 24px; padding: 22px 24px; border-color: light-dark(#c99b3f, #8d6b29); align-items: center }
.upright .felt { grid: "pays" 200px "return" 32px "machine" 340px "message" 1fr "spin" 84px / 1fr; padding: 18px }
.machine { grid-area: machine; position: relative; display: grid; grid: 100% / repeat(3, 1fr); gap: 8px; height: 100%; padding: 26px; border-radius: 24px; background: #22070c; box-shadow: 0 0 0 3px #d9b25f }
.machine::before { content: ""; position: absolute; inset: 8px; border: 9px dotted #b98e35; border-radius: 18px }
.machine.won::before { border-color: #fff0b8; filter: drop-shadow(0 0 6px #ffd978); animation: blink .5s 4 }
@keyframes blink { 50% { opacity: .3 } }
.machine::after { content: ""; position: absolute; inset: calc(50% - 58px) 21px; border: 4px solid #dc1f36; border-radius: 12px }
.machine.won::after { border-color: #f0bc45; box-shadow: 0 0 18px #ffd978, inset 0 0 18px #ffd978 }
.reel { position: relative; border-radius: 10px; background: #fffdf6; overflow: clip }
.reel::after { content: ""; position: absolute; inset: 0; background: linear-gradient(#000a, #0000 30% 70%, #000a) }
.reel div { margin-top: -${CELL + 24}px }
.reel svg { height: ${CELL}px; padding: 8px }
.message { grid-area: message }
.felt .primary { grid-area: spin; height: 100% }
.return { grid-area: return; text-align: center }
.stage:not(.upright) .return b { display: block; font-size: 20px }
.pays { grid-area: pays; display: grid; gap: 5px; height: 100%; padding: 0 }
.upright .pays { grid: repeat(4, 1fr) / 1fr 1fr; grid-auto-flow: column; column-gap: 10px }
.pays li { display: flex; align-items: center; gap: 6px; padding: 0 16px 0 12px; border-radius: 10px; background: #fbf0d2; color: #3a1208 }
.pays svg { width: 40px; height: 40px }
.pays b { margin-left: auto; font-size: 24px }
.pays .hit { background: #ffd24d; box-shadow: 0 0 0 3px #fff }
`;

/** `<sameluck-slots>` @extends {CasinoElement<typeof en, Frame>} */
export class SlotsElement extends CasinoElement {
  #reels = FIRST_STOPS.map(() => h("div"));
  #stops = FIRST_STOPS;
  /** @type {Record<string, HTMLElement>} */
  #parts = {};

  constructor() {
    super({ id: "slots", texts: { en, de }, css });
  }

  /** @type {(board: HTMLElement, tools: HTMLElement) => void} */
  build(board, tools) {
    const reels = this.#reels.map((reel) => h("div.reel", {}, reel));
    this.#parts = {
      machine: h("div.machine", { role: "img" }, ...reels),
      message: h("p.message"),
      spin: h("button.primary", { onclick: () => this.choose("spin") }, this.text.spin),
      pays: h("ul.pays", { "aria-label": this.text.table }),
      odds: h("p.return", {}, ...this.returnOf(SLOTS_RETURN)),
    };
    board.append(h("div.felt", {}, ...Object.values(this.#parts)));
    tools.append(this.purse());
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { machine, message, spin, pays } = this.#parts;
    const { view, scores } = frame;
    this.#stops = view.stops ?? this.kept.stops ?? FIRST_STOPS;
    for (const [reel, stop] of this.#stops.entries()) this.#fill(reel, view.strips[reel], stop, 0);
    const line = lineAt(view, this.#stops);
    const hit =
      scores && view.pays.find(([start]) => start.every((symbol, n) => symbol === line[n]));
    machine.setAttribute("aria-label", this.#names(line));
    machine.classList.toggle("won", (view.net ?? 0) > 0);
    pays.replaceChildren(
      ...view.pays.map((row) => {
        const [symbols, credits] = row;
        const words = h("span.spoken", {}, `${this.#names(symbols)}: `);
        const content = [...symbols.map(symbolPicture), words, h("b", {}, `${credits}`)];
        return h(row === hit ? "li.hit" : "li", {}, ...content);
      }),
    );
    this.tell(message, this.#lines(view), view.net);
    spin.toggleAttribute("disabled", !!scores && !this.offersNewGame);
    this.drawPurse(frame);
  }

  /** @param {Frame} frame */
  async react({ view }) {
    const stops = view.stops ?? [];
    this.tell(this.#parts.message, []);
    this.drawPurse({ scores: null }, 1);
    const turning = stops.map((stop, reel) => {
      const strip = view.strips[reel];
      const distance = strip.length + ((this.#stops[reel] - stop + strip.length) % strip.length);
      this.#fill(reel, strip, stop, distance);
      const path = [
        { translate: `0 ${-distance * CELL}px`, easing: "cubic-bezier(.3, .1, .5, .9)" },
        { translate: "0 18px", offset: 0.9 },
        { translate: "0 0" },
      ];
      return this.move(this.#reels[reel], path, 1100 + 400 * reel, "linear");
    });
    await Promise.all(turning);
    this.announce(this.#names(lineAt(view, stops)), ...this.#lines(view));
  }

  /** @param {Frame} frame */
  ended(frame) {
    super.ended(frame);
    this.kept.stops = frame.view.stops;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (isPress(event)) this.choose("spin");
    return isPress(event);
  }

  /**
   * Puts `stop` on the line, with two stops above it, and below it two and `extra` more.
   * @type {(reel: number, strip: string[], stop: number, extra: number) => void}
   */
  #fill(reel, strip, stop, extra) {
    const symbols = Array.from(
      { length: 5 + extra },
      (_, cell) => strip[(stop - 2 + cell + strip.length) % strip.length],
    );
    this.#reels[reel].replaceChildren(...symbols.map(symbolPicture));
  }

  /** @param {string[]} symbols */
  #names(symbols) {
    return symbols.map((symbol) => this.text.symbols[symbol]).join(", ");
  }

  /** @param {View} view */
  #lines({ net }) {
    if (net === null) return [this.text.welcome, this.text.hint];
    return this.outcome(net, net > 0 ? fill(this.text.paid, net + 1) : "");
  }
}

/** @type {(view: View, stops: number[]) => string[]} */
const lineAt = ({ strips }, stops) => stops.map((stop, reel) => strips[reel][stop]);

define("slots", SlotsElement);
