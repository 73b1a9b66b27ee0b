import { h } from "../../elements/dom.js";
import { define } from "../shell/element.js";
import { isPress } from "../shell/keys.js";
import { CasinoElement, chip, fill } from "./casino/element.js";
import { formatReturn, rouletteOdds } from "./casino/returns.js";
import { colorOf, Layout, PAINT } from "./roulette/layout.js";
import { WHEEL_CSS, Wheel } from "./roulette/wheel.js";

/** @import { Spot } from "./roulette/layout.js" */
/** @typedef {{wheel: string, bet: string, spin: {spot: string, pocket: string, net: number} | null}} View */
/** @typedef {import("../../elements/types.js").Frame<View, unknown, string>} Frame */

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const en = {
  title: "Roulette",
  help: "Move the chip with the arrow keys, and spin with Enter or Space.",
  wheel: "Wheel",
  european: "European",
  american: "American",
  bet: "Your bet",
  spin: "Spin",
  place: "Place your chip",
  hint: "On a field, a line or a corner",
  rolling: "No more bets",
  /** @type {Record<string, string>} */
  names: {
    straight: "Number",
    split: "Split",
    street: "Street",
    corner: "Corner",
    "top-line": "Top line",
    "six-line": "Six line",
    dozen: "Dozen",
    column: "Column",
    red: "Red",
    black: "Black",
    green: "Green",
    odd: "Odd",
    even: "Even",
    low: "1–18",
    high: "19–36",
  },
};

/** @type {typeof en} */
const de = {
  title: "Roulette",
  help: "Verschiebe den Chip mit den Pfeiltasten und drehe mit Enter oder der Leertaste.",
  wheel: "Kessel",
  european: "Europäisch",
  american: "Amerikanisch",
  bet: "Dein Einsatz",
  spin: "Drehen",
  place: "Setze deinen Chip",
  hint: "Auf ein Feld, eine Linie oder eine Ecke",
  rolling: "Nichts geht mehr",
  names: {
    ...en.names,
    straight: "Zahl",
    split: "Cheval",
    street: "Querreihe",
    corner: "Carré",
    "top-line": "Kopfreihe",
    "six-line": "Sechser",
    dozen: "Dutzend",
    column: "Kolonne",
    red: "Rot",
    black: "Schwarz",
    green: "Grün",
    odd: "Ungerade",
    even: "Gerade",
  },
};

const css = `${WHEEL_CSS}
.felt { display: grid; grid: "wheel recent recent" 34px "wheel message message" 1fr "wheel bet spin" 60px "wheel return return" 28px "layout layout layout" auto / 262px 1fr 190px; gap: 8px 16px; padding: 14px 22px 16px; align-items: center }
.upright .felt { grid: "layout wheel" auto "layout recent" 34px "layout message" 1fr "layout bet" auto "layout return" 112px "layout spin" 96px / auto minmax(0, 1fr); gap: 12px 14px; padding: 20px 14px }
.wheel { grid-area: wheel; z-index: 2; margin-right: 6px; transition: scale .5s, box-shadow .5s; transform-origin: 100% 0 }
.upright .wheel { margin: 0 }
.upright .spinning .wheel { scale: 2.38; box-shadow: 0 0 0 200px #0007 }
.message { grid-area: message }
.upright .message { font-size: 25px }
.felt select { grid-area: bet; width: 100%; min-width: 0; height: 100%; padding: 0 12px; text-overflow: ellipsis }
.upright .felt select { padding: 0 6px; font-size: 20px }
.felt .primary { grid-area: spin; height: 100% }
.return { grid-area: return }
.return span::after { content: " · " }
.upright .return { text-align: center; font-size: 19px }
.upright .return span { display: block; margin-bottom: 6px; font-size: 22px; font-weight: 700 }
.upright .return span::after { content: none }
.upright .return b { display: block }
.recent { grid-area: recent; display: flex; justify-content: center; gap: 5px }
.recent b { width: 38px; border: 1px solid #fff6; border-radius: 8px; font-size: 19px; line-height: 32px; text-align: center }
.layout { grid-area: layout; position: relative; margin-top: 4px; cursor: pointer }
.upright .layout { margin: 0 }
.layout svg { overflow: visible }
.layout .chip { position: absolute; left: -20px; top: -20px; width: 40px; height: 40px; pointer-events: none; transition: translate .15s }
.mark { fill: none }
.covered .mark { fill: #ffffff14; stroke: #fff; stroke-width: 2 }
.hit .mark { stroke: var(--gold); stroke-width: 6 }
`;

/** `<sameluck-roulette>` @extends {CasinoElement<typeof en, Frame>} */
export class RouletteElement extends CasinoElement {
  linked = ["spot"];
  #wheel = new Wheel();
  #layout = new Layout("european", false);
  /** What the layout and the list of bets were last made for. */
  #madeFor = "";
  #spot = this.#layout.spots[0];
  /** @type {Record<string, HTMLElement>} */
  #parts = {};

  constructor() {
    super({ id: "roulette", texts: { en, de }, css });
  }

  /** @type {(board: HTMLElement, tools: HTMLElement) => void} */
  build(board, tools) {
    const { text } = this;
    /** @param {Event} event */
    const chosen = (event) => /** @type {HTMLSelectElement} */ (event.target).value;
    /** @param {Event} event */
    const changeWheel = (event) => this.newGame({ wheel: chosen(event) });
    /** @param {Event} event */
    const changeBet = (event) => this.#place(this.#layout.spots[+chosen(event)]);
    const parts = {
      kind: h(
        "select",
        { "aria-label": text.wheel, onchange: changeWheel },
        h("option", { value: "european" }, text.european),
        h("option", { value: "american" }, text.american),
      ),
      recent: h("p.recent", { "aria-hidden": true }),
      message: h("p.message"),
      bet: h("select", { "aria-label": text.bet, onchange: changeBet }),
      odds: h("p.return"),
      spin: h("button.primary", { onclick: () => this.#spin() }, text.spin),
      // The list of bets does for screen readers what the layout does for the eye.
      layout: h("div.layout", { "aria-hidden": true }),
      stake: chip(1),
      felt: h("div.felt"),
    };
    this.#parts = parts;
    this.#madeFor = "";
    const { kind, recent, message, bet, odds, spin, layout, felt } = parts;
    layout.onclick = ({ clientX, clientY }) => {
      const { left, top, width } = layout.getBoundingClientRect();
      const scale = this.#layout.size[0] / width;
      this.#place(this.#layout.at((clientX - left) * scale, (clientY - top) * scale));
    };
    felt.append(this.#wheel.node, recent, message, bet, odds, spin, layout);
    board.append(felt);
    tools.append(kind, this.purse());
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { kind, recent, message, spin, felt } = this.#parts;
    const { text, kept } = this;
    const { view } = frame;
    this.#makeLayout(view.wheel);
    const { spots } = this.#layout;
    const [bet, name] = kept.spot ?? [view.bet, view.spin?.spot];
    const own = spots.find((spot) => spot.bet === bet && spot.name === name);
    this.#drawBet(own ?? spots.find((spot) => spot.bet === view.bet) ?? spots[0], view);

    this.#wheel.draw(view.wheel, view.spin?.pocket);
    felt.classList.remove("spinning");
    const isResult = view.spin && view.bet === this.#spot.bet && view.spin.spot === this.#spot.name;
    if (view.spin && isResult) this.tell(message, this.#result(view.spin), view.spin.net);
    else this.tell(message, this.watching ? [] : [text.place, text.hint]);
    /** @type {string[]} */
    const pockets = (kept.recent ?? []).slice(this.upright ? -5 : -12);
    recent.replaceChildren(
      ...pockets.map((pocket) => {
        const tile = h("b", {}, pocket);
        tile.style.background = PAINT[colorOf(pocket)];
        return tile;
      }),
    );
    Object.assign(kind, { value: view.wheel, hidden: !this.offersNewGame });
    spin.toggleAttribute("disabled", !!frame.scores && !this.offersNewGame);
    this.drawPurse(frame);
  }

  /** @param {Frame} frame */
  async react({ view }) {
    if (!view.spin) return;
    const { message, felt } = this.#parts;
    const { spot: name, pocket } = view.spin;
    const spot = this.#layout.spots.find((spot) => spot.bet === view.bet && spot.name === name);
    this.#drawBet(spot ?? this.#spot, { ...view, spin: null });
    this.tell(message, [this.text.rolling]);
    this.drawPurse({ scores: null }, 1);
    felt.classList.add("spinning");
    await this.#wheel.spin(pocket, this);
    this.#wheel.draw(view.wheel, pocket);
    await this.wait(this.upright ? 600 : 100);
    this.announce(this.#pocketName(pocket), ...this.outcome(view.spin.net));
  }

  /** @param {Frame} frame */
  ended(frame) {
    super.ended(frame);
    this.kept.recent = [...(this.kept.recent ?? []).slice(-11), frame.view.spin?.pocket];
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const arrow = ARROWS[event.key];
    if (arrow) this.#place(this.#layout.beside(this.#spot, arrow));
    else if (isPress(event)) this.#spin();
    return !!arrow || isPress(event);
  }

  #spin() {
    const { bet, name } = this.#spot;
    this.#place(this.#spot);
    this.choose(name, { bet });
  }

  /** @param {Spot} [spot] */
  #place(spot) {
    if (this.busy || !spot || !(this.offersNewGame || spot.bet === this.frame.view.bet)) {
      Object.assign(this.#parts.bet, { value: this.#layout.spots.indexOf(this.#spot) });
      return;
    }
    this.kept.spot = [spot.bet, spot.name];
    this.save();
    this.redraw();
    this.announce(this.#name(spot), ...this.#odds(spot.bet, this.frame.view.wheel));
  }

  /** @param {string} wheel */
  #makeLayout(wheel) {
    if (this.#madeFor === `${wheel} ${this.upright}`) return;
    this.#madeFor = `${wheel} ${this.upright}`;
    this.#layout = new Layout(wheel, this.upright);
    const { layout, stake, bet: list } = this.#parts;
    const { spots, size } = this.#layout;
    const picture = this.#layout.picture(({ bet, name, pockets }) => {
      if (bet === "dozen") return `${pockets[0]}–${pockets.at(-1)}`;
      return { straight: name, column: "2:1" }[bet] ?? this.text.names[bet];
    });
    layout.replaceChildren(picture, stake);
    Object.assign(layout.style, { width: `${size[0]}px`, height: `${size[1]}px` });
    /** @type {Record<string, HTMLElement>} */
    const groups = {};
    for (const [value, spot] of spots.entries()) {
      const label = this.#odds(spot.bet, wheel).join(" · ");
      groups[label] ??= h("optgroup", { label });
      groups[label].append(h("option", { value }, this.#name(spot)));
    }
    list.replaceChildren(...Object.values(groups));
  }

  /** @type {(spot: Spot, view: View) => void} */
  #drawBet(spot, { wheel, spin }) {
    const { layout, stake, bet, odds } = this.#parts;
    this.#spot = spot;
    Object.assign(bet, { value: this.#layout.spots.indexOf(spot) });
    const [x, y] = this.#layout.centre(spot);
    stake.style.translate = `${x}px ${y}px`;
    for (const field of layout.querySelectorAll("[data-pocket]")) {
      const pocket = `${field.getAttribute("data-pocket")}`;
      field.classList.toggle("covered", spot.pockets.includes(pocket));
      field.classList.toggle("hit", pocket === spin?.pocket);
    }
    const { pays, returns } = rouletteOdds(wheel, spot.bet);
    odds.replaceChildren(h("span", {}, fill(this.text.pays, pays)), ...this.returnOf(returns));
  }

  /** @type {(bet: string, wheel: string) => string[]} */
  #odds(bet, wheel) {
    const { pays, returns } = rouletteOdds(wheel, bet);
    const { text, language } = this;
    return [fill(text.pays, pays), `${text.returns} ${formatReturn(returns, language)}`];
  }

  /** @param {Spot} spot */
  #name({ bet, name, pockets }) {
    const kind = this.text.names[bet];
    if (bet === name) return kind;
    if (bet === "column") return `${kind} ${pockets[0]}`;
    if (bet === "top-line") return `${kind} 0–3`;
    if (bet === "corner") return `${kind} ${pockets[0]}/${pockets[3]}`;
    const isRun = pockets.length > 2 && +pockets[0] > 0;
    return `${kind} ${isRun ? `${pockets[0]}–${pockets.at(-1)}` : pockets.join("/")}`;
  }

  /** @param {string} pocket */
  #pocketName(pocket) {
    return `${pocket}, ${this.text.names[colorOf(pocket)]}`;
  }

  /** @param {{pocket: string, net: number}} spin */
  #result({ pocket, net }) {
    return this.outcome(net, this.#pocketName(pocket));
  }
}

define("roulette", RouletteElement);
