import { h, svg } from "../../elements/dom.js";
import { define, GameElement } from "../shell/element.js";
import { isPress } from "../shell/keys.js";
import { NOTICE_CSS } from "../shell/notice.js";
import { PICTURES } from "./memory/pictures.js";

/** @typedef {{cards: (number | null)[], open: number[], moves: number}} View */
/** @typedef {{type: "turned", cell: number, pair: number} | {type: "matched" | "missed"}} Event */
/** @typedef {import("../../elements/types.js").Frame<View, Event, number>} Frame */

/** The upright layout shows the rules' rows as columns. */
const ROWS = 4;
const COLUMNS = 6;

/** @type {Record<string, [right: number, down: number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const en = {
  title: "Memory",
  help: "Move with the arrow keys, and turn a card with Enter or Space.",
  card: "Card",
  faceDown: "face down",
  matched: "a pair",
  missed: "no pair",
  moves: "Moves",
  pairs: "Pairs",
  won: "All pairs in # moves",
  dealer: "Dealer",
  shuffle: "Fair shuffle",
  probing: "Probing (Arduboy)",
};

/** @type {typeof en} */
const de = {
  title: "Memory",
  help: "Wähle mit den Pfeiltasten und decke mit Enter oder der Leertaste auf.",
  card: "Karte",
  faceDown: "verdeckt",
  matched: "ein Paar",
  missed: "kein Paar",
  moves: "Züge",
  pairs: "Paare",
  won: "Alle Paare in # Zügen",
  dealer: "Geber",
  shuffle: "Fair gemischt",
  probing: "Sondierend (Arduboy)",
};

const BACK = `<g fill="none" stroke="#fff" stroke-width="2" opacity=".35">
  <rect x="7" y="7" width="86" height="86" rx="8"/><path d="m50 24 26 26-26 26-26-26z"/></g>
  <path d="M44 50h0M56 50h0" stroke="#fff" stroke-width="8" opacity=".8"/>`;

const css = `${NOTICE_CSS}
.board { display: grid; grid: "cards counts" 1fr / 1fr 112px; gap: 14px; padding: 8px 24px 28px 28px }
.upright .board { grid: "counts" 52px "cards" 1fr / 1fr; padding: 0 28px 10px }
.cards { grid-area: cards; display: grid; grid: repeat(4, minmax(0, 1fr)) / repeat(6, minmax(0, 1fr)); gap: 10px }
.upright .cards { grid: repeat(6, minmax(0, 1fr)) / repeat(4, minmax(0, 1fr)); grid-auto-flow: column }
.card { position: relative; padding: 0; border: 0; background: none; perspective: 600px }
.card:focus-visible { outline: 5px solid light-dark(#1c2721, #ffd75e) }
.card span { position: absolute; inset: 0; border-radius: 14px; backface-visibility: hidden; transition: transform .3s, background .3s .3s, border-color .3s .3s }
.card svg { width: 100%; height: 100%; stroke-linecap: round; stroke-linejoin: round }
.back { background: linear-gradient(150deg, #218a5b, #12603d) }
.face { padding: 10px; border: 3px solid #cfd2c2; background: #fffdf6; transform: rotateY(-180deg) }
.up .back { transform: rotateY(180deg) }
.up .face { transform: none }
.matched .face { border-color: #58b987; background: #e2f3e8 }
.missed .face { border-color: #e8836f }
.card[aria-disabled=true] { cursor: default }
@media (hover) { .card:hover .back { filter: brightness(1.15) } }
.counts { grid-area: counts; display: grid; grid-auto-rows: 1fr; gap: 10px }
.counts p { display: flex; flex-direction: column; justify-content: center; align-items: center; border-radius: 14px; background: var(--wash) }
.counts b { font-size: 44px; font-variant-numeric: tabular-nums }
.upright .counts { grid: 1fr / 1fr 1fr }
.upright .counts p { flex-direction: row; gap: 14px }
.upright .counts b { font-size: 30px }
.tools select { max-width: 230px }
.upright .tools { padding-left: 10px }
.upright .tools select { max-width: 210px }
`;

/** `<sameluck-memory>` @extends {GameElement<typeof en, Frame>} */
export class MemoryElement extends GameElement {
  stepMs = 700;
  #cursor = 0;
  /** @type {HTMLElement[]} */
  #cards = [];
  /** @type {Record<string, HTMLElement>} */
  #parts = {};

  constructor() {
    super({ id: "memory", texts: { en, de }, css });
  }

  /** @type {GameElement["build"]} */
  build(board, tools) {
    const { text } = this;
    this.#cards = Array.from({ length: ROWS * COLUMNS }, (_, cell) => {
      const sides = [h("span.back", {}, svg("0 0 100 100", BACK)), h("span.face")];
      return h("button.card", { onclick: () => this.#turn(cell) }, ...sides);
    });
    const onchange = () => {
      this.newGame({ dealer: /** @type {HTMLSelectElement} */ (parts.dealer).value });
    };
    const parts = {
      moves: h("b"),
      pairs: h("b"),
      dealer: h(
        "select",
        { "aria-label": text.dealer, title: text.dealer, onchange },
        h("option", { value: "shuffle" }, text.shuffle),
        h("option", { value: "probing" }, text.probing),
      ),
      restart: h("button", { onclick: () => this.newGame() }, text.newGame),
      result: h("b"),
      notice: h("div.notice"),
    };
    this.#parts = parts;
    const again = h("button.primary", { onclick: () => this.newGame() }, text.newGame);
    parts.notice.append(parts.result, again);
    const counts = /** @type {const} */ (["moves", "pairs"]).map((name) =>
      h("p", {}, h("span.muted", {}, text[name]), parts[name]),
    );
    board.append(h("div.cards", {}, ...this.#cards), h("div.counts", {}, ...counts), parts.notice);
    tools.append(parts.dealer, parts.restart);
  }

  /** @param {Frame} frame */
  draw({ step, view, options, actions, scores }) {
    const { moves, pairs, dealer, restart, result, notice } = this.#parts;
    const { text } = this;
    for (const [cell, card] of this.#cards.entries()) {
      const pair = view.cards[cell];
      const isOpen = view.open.includes(cell);
      // A card that turns back keeps its picture, which shows for half of the turn.
      if (pair !== null && card.dataset.pair !== `${pair}`) {
        card.dataset.pair = `${pair}`;
        card.lastElementChild?.replaceChildren(svg("0 0 100 100", PICTURES[pair].markup));
      }
      card.classList.toggle("up", pair !== null);
      card.classList.toggle("matched", pair !== null && !isOpen);
      card.classList.toggle("missed", isOpen && view.open.length === 2);
      const name = pair === null ? text.faceDown : PICTURES[pair][this.language];
      card.setAttribute("aria-label", `${text.card} ${cell + 1}: ${name}`);
      card.setAttribute("aria-disabled", `${!actions.includes(cell)}`);
      card.tabIndex = cell === this.#cursor ? 0 : -1;
    }
    moves.textContent = `${view.moves}`;
    const faceUp = view.cards.filter((pair) => pair !== null).length;
    pairs.textContent = `${(faceUp - view.open.length) / 2}`;
    // A change of dealer starts a new game, and a stray arrow key could make one, so it is disabled
    // during play.
    Object.assign(dealer, { value: options.dealer, disabled: step > 0 && !scores });
    dealer.hidden = restart.hidden = !this.offersNewGame;
    notice.hidden = !scores || !this.offersNewGame;
    result.textContent = text.won.replace("#", `${view.moves}`);
  }

  /** @param {Frame} frame */
  react({ view, events, scores }) {
    const words = events.map((event) =>
      event.type === "turned" ? PICTURES[event.pair][this.language] : this.text[event.type],
    );
    if (scores) words.push(this.text.won.replace("#", `${view.moves}`));
    this.say(words.join(", "));
    if (scores) this.ignoreDoublePress();
  }

  /** @param {KeyboardEvent} event */
  onKey({ key }) {
    const arrow = ARROWS[key];
    if (arrow) {
      const across = this.upright ? arrow[1] : arrow[0];
      const down = this.upright ? arrow[0] : arrow[1];
      const column = ((this.#cursor % COLUMNS) + across + COLUMNS) % COLUMNS;
      const row = (Math.floor(this.#cursor / COLUMNS) + down + ROWS) % ROWS;
      this.#cursor = row * COLUMNS + column;
      this.redraw();
    } else if (isPress({ key })) this.#turn(this.#cursor, true);
    else return false;
    this.#cards[this.#cursor].focus({ preventScroll: true });
    return true;
  }

  /** @param {number} cell */
  #turn(cell, byKey = this.#cards[cell].matches(":focus")) {
    this.#cursor = cell;
    if (this.frame.scores && byKey) this.newGame();
    else this.act(cell);
  }
}

define("memory", MemoryElement);
