import { h } from "../../elements/dom.js";
import { define, GameElement } from "../shell/element.js";

/** @typedef {{guess: number, answer: "too-low" | "too-high" | "right"}} Answered */
/** @typedef {{max: number, low: number, high: number, guesses: number, solved: boolean}} View */
/** @typedef {import("../../elements/types.js").Frame<View, Answered, number>} Frame */

const en = {
  title: "Guess the number",
  help: "Type a number and press Enter. Escape clears it.",
  clear: "Clear",
  guess: "Guess",
  "too-low": "Too low",
  "too-high": "Too high",
  right: "Right!",
  ask: "A number from 1 to #",
  outside: "Only 1 to #",
  possible: "Still possible",
  guesses: "Your guesses",
  won: "Found in # guesses",
  wonAtOnce: "Found at the first try",
};

/** @type {typeof en} */
const de = {
  title: "Zahlenraten",
  help: "Tippe eine Zahl und drücke Enter. Escape löscht sie.",
  clear: "Löschen",
  guess: "Raten",
  "too-low": "Zu klein",
  "too-high": "Zu groß",
  right: "Richtig!",
  ask: "Eine Zahl von 1 bis #",
  outside: "Nur 1 bis #",
  possible: "Noch möglich",
  guesses: "Deine Versuche",
  won: "Mit # Versuchen gefunden",
  wonAtOnce: "Beim ersten Versuch gefunden",
};

/** An arrow points to where the number lies. */
const ARROWS = { "too-low": "↑", "too-high": "↓", right: "✓" };

const css = `
.board { display: grid; grid: "display pad" 264px "range pad" auto "tiles pad" minmax(0, 1fr) / 1fr 380px; gap: 20px 28px; padding: 4px 28px 28px }
.upright .board { grid: "display" 216px "range" auto "tiles" minmax(0, 1fr) "pad" 390px / 1fr; gap: 14px; padding-bottom: 10px }
.display, .tiles li { background: light-dark(#f0f1f1, #262f2a) }
.board .too-low { --tone: light-dark(#1559b7, #8fc0ff); background: light-dark(#eaf0f9, #253132) }
.board .too-high { --tone: light-dark(#ad4300, #ffb077); background: light-dark(#f8eee8, #2f3026) }
.board .right { --tone: var(--accent); background: light-dark(#eaf3ef, #203329) }
.board .outside { --tone: var(--danger); background: light-dark(#f8ebeb, #2f2e28) }
.display { display: grid; place-content: center; border-radius: 18px; text-align: center }
.number { font-size: 120px; font-weight: 800; line-height: 1.05; color: var(--tone) }
.answer { font-size: 30px; font-weight: 600; color: var(--tone, var(--muted)) }
.range p { display: flex; justify-content: space-between }
.bar { height: 20px; margin-top: 8px; border-radius: 10px; background: var(--line); overflow: hidden }
.bar div { height: 100%; min-width: 6px; border-radius: 10px; background: var(--accent); transition: .4s }
.tiles { display: grid; grid-template-columns: repeat(5, 1fr); grid-auto-rows: 54px; gap: 8px; padding: 0; overflow: hidden auto }
.tiles li { display: flex; place-content: center; align-items: center; gap: 4px; position: relative; border-radius: 12px; color: var(--tone); font-size: 22px; font-weight: 700 }
.tiles .free { border: 2px dashed var(--line); background: none; opacity: .6 }
.tiles .new { animation: pop .3s }
.pad, .won { grid-area: pad; display: grid; gap: 12px }
.pad { grid: repeat(4, 1fr) / repeat(3, 1fr) }
.pad button { padding: 0; font-size: 40px }
.pad .word { font-size: 1.06em }
.won { place-content: center; gap: 24px; padding: 24px; border-radius: 18px; background: var(--wash); text-align: center; font-size: 28px; font-weight: 700 }
.won b { font-size: 96px; line-height: 1; color: var(--accent); animation: pop .5s }
.won button { min-height: 76px }
`;

/** `<sameluck-guess>` @extends {GameElement<typeof en, Frame>} */
export class GuessElement extends GameElement {
  #typed = "";
  #isOutside = false;
  #tileCount = 0;
  /** @type {Record<string, HTMLElement>} */
  #parts = {};

  constructor() {
    super({ id: "guess", texts: { en, de }, css });
  }

  /** @param {HTMLElement} board */
  build(board) {
    const { text } = this;
    /** @param {string} digit */
    const key = (digit) =>
      h("button.repeats", { onclick: () => this.#type(this.#typed + digit) }, digit);
    const parts = {
      display: h("div"),
      number: h("p.number"),
      answer: h("p.answer"),
      bounds: h("b"),
      fill: h("div"),
      tiles: h("ol.tiles", { "aria-label": text.guesses }),
      pad: h(
        "div.pad",
        {},
        ...[..."123456789"].map(key),
        h("button.word", { onclick: () => this.#type("") }, text.clear),
        key("0"),
        h("button.word.primary", { onclick: () => this.#submit() }, text.guess),
      ),
      result: h("p"),
      again: h("button.primary", { onclick: () => this.newGame() }, text.newGame),
      won: h("div.won", {}, h("b", { "aria-hidden": true }, "★")),
    };
    this.#parts = parts;
    parts.display.append(parts.number, parts.answer);
    parts.won.append(parts.result, parts.again);
    const label = h("p", {}, h("span.muted", {}, text.possible), parts.bounds);
    const range = h("div.range", {}, label, h("div.bar", {}, parts.fill));
    board.append(parts.display, range, parts.tiles, parts.pad, parts.won);
  }

  /** @param {Frame} frame */
  draw({ view, history }) {
    const { display, number, answer, bounds, fill, tiles, pad, result, again, won } = this.#parts;
    const { max, low, high, solved } = view;
    if (solved) this.#typed = "";
    const last = this.#typed ? undefined : history.at(-1);
    const tone = this.#isOutside ? "outside" : last?.answer;
    display.className = `display ${tone ?? ""}`;
    number.textContent = this.#typed || `${last?.guess ?? "?"}`;
    answer.textContent = this.text[tone ?? "ask"].replace("#", `${max}`);

    bounds.textContent = low === high ? `${low}` : `${low} – ${high}`;
    fill.style.marginLeft = `min(${((low - 1) / max) * 100}%, 100% - 6px)`;
    fill.style.width = `${((high - low + 1) / max) * 100}%`;

    tiles.replaceChildren(...history.map((event) => this.#tile(event)));
    if (history.length === this.#tileCount + 1) tiles.lastElementChild?.classList.add("new");
    this.#tileCount = history.length;
    while (tiles.children.length < (this.upright ? 10 : 15)) {
      tiles.append(h("li.free", { "aria-hidden": true }));
    }
    tiles.tabIndex = tiles.scrollHeight > tiles.clientHeight ? 0 : -1;
    tiles.scrollTop = tiles.scrollHeight;

    pad.hidden = solved;
    won.hidden = !solved;
    again.hidden = !this.offersNewGame;
    result.textContent = this.#result(view);
  }

  /** @param {Frame} frame */
  react({ view, events: [{ guess, answer }] }) {
    const { text } = this;
    const rest = view.solved ? this.#result(view) : `${text.possible}: ${view.low} – ${view.high}`;
    this.say(`${guess}: ${text[answer]} – ${rest}`);
  }

  /** @param {KeyboardEvent} event */
  onKey({ key }) {
    if (key === "Enter") this.frame.scores ? this.newGame() : this.#submit();
    // With nothing to clear, Escape is left to a dialog around the game.
    else if (key === "Escape" && this.#typed) this.#type("");
    else if (key === "Backspace") this.#type(this.#typed.slice(0, -1));
    else if (/^[\d.,-]$/.test(key)) this.#type(this.#typed + key);
    else return false;
    // The focus leaves the pad, so that Enter submits the guess and does not press a digit again.
    this.focus();
    return true;
  }

  /** @param {string} digits */
  #type(digits) {
    // After a number that was refused, a digit starts the next.
    const typed = this.#isOutside && digits.length > this.#typed.length ? digits.slice(-1) : digits;
    // One extra digit is allowed, so that a number which is too long is refused and not cut.
    if (typed.length > `${this.frame.view.max}`.length + 1) return;
    this.#typed = typed.replace(/^0(?=\d)/, "");
    this.#isOutside = false;
    this.redraw();
  }

  #submit() {
    if (!this.#typed) return;
    const guess = +this.#typed;
    this.#isOutside = /\D/.test(this.#typed) || guess < 1 || guess > this.frame.view.max;
    if (this.#isOutside) {
      this.redraw();
      this.say(`${this.#parts.answer.textContent}`);
    } else {
      this.#typed = "";
      this.act(guess);
    }
  }

  /** @param {Answered} event */
  #tile({ guess, answer }) {
    const arrow = h("span", { "aria-hidden": true }, ARROWS[answer]);
    return h(`li.${answer}`, {}, `${guess}`, arrow, h("span.spoken", {}, this.text[answer]));
  }

  /** @param {View} view */
  #result({ guesses }) {
    return guesses === 1 ? this.text.wonAtOnce : this.text.won.replace("#", `${guesses}`);
  }
}

define("guess", GuessElement);
