import { h } from "../../elements/dom.js";
import { define } from "../shell/element.js";
import { isPress } from "../shell/keys.js";
import { CARD_CSS, CardLayer } from "./casino/card-layer.js";
import { cardName, SUITS, suitName, suitPicture } from "./casino/cards.js";
import { cosmeticStream } from "./casino/cosmetics.js";
import { CasinoElement, fill } from "./casino/element.js";
import { handPlace, placesOf, seatPlace } from "./crazy-eights/places.js";
import { de, en } from "./crazy-eights/texts.js";

/** @import { Placed } from "./casino/card-layer.js" */
/** @typedef {{hand: string[], hand_sizes: number[], stock_size: number, pile: string[], suit: string}} View */
/** @typedef {{type: string, seat: number, card: string, suit: string}} Event Each type has some of these. */
/** @typedef {{type: string, card?: string, suit?: string}} Action */
/** @typedef {import("../../elements/types.js").Frame<View, Event, Action>} Frame */

const css = `${CARD_CSS}
.felt { --cloth: light-dark(#1a5a8c, #123c5e); --shade: light-dark(#0f3a5e, #0a2238) }
.felt > :is(p, button), .seat, .heap, .wish { position: absolute }
.heap { left: 332px; top: 162px; width: 104px; height: 144px }
.upright .heap { left: 116px; top: 236px }
.seat { top: 10px; translate: -50%; display: grid; justify-items: center; gap: 84px; white-space: nowrap; font-size: 17px }
.upright .seat { top: 16px; gap: 92px; font-size: 19px }
.seat b { padding: 3px 12px; border-radius: 20px; background: #0a2238 }
.seat .active { background: var(--gold); color: #2a1c00 }
.upright .seat span { max-width: 176px; white-space: normal; text-align: center; line-height: 1.15 }
.stock { left: 196px; top: 222px; width: 124px; text-align: right }
.upright .stock { left: 10px; top: 296px; width: 100px; font-size: 19px; text-align: center }
.suit { left: 596px; top: 202px; display: grid; justify-items: center; width: 110px; gap: 4px; text-transform: capitalize }
.upright .suit { left: 396px; top: 270px; width: 130px }
.felt .suit svg { width: 60px; height: 60px; padding: 11px; border-radius: 50%; background: #fffdf6 }
.message { inset: 314px 0 auto; font-size: 24px }
.upright .message { top: 398px; font-size: 28px }
.upright .message small { font-size: 20px }
.felt > .primary { right: 20px; top: 204px; width: 186px; height: 68px; padding: 0; font-size: 21px }
.upright .felt > .primary { right: 140px; top: 472px; width: 280px }
.return { left: 20px; top: 200px; width: 170px; font-size: 16px; color: #d7e6f3 }
.upright .return { inset: auto 0 6px; width: auto; font-size: 18px; text-align: center }
.felt .choosing button.card:disabled { filter: brightness(.76) }
.wish { inset: 0 0 172px; display: grid; grid: auto auto auto / repeat(4, 116px); place-content: center; gap: 18px 12px; background: #0a2238; text-align: center }
.upright .wish { bottom: 284px }
.wish > b { grid-column: 1 / -1; font-size: 28px }
.felt .wish button { display: grid; place-content: center; gap: 8px; padding: 16px 0; background: #fffdf6; color: #1b2230; font-size: 18px; text-transform: capitalize }
.felt .wish svg { height: 64px }
.felt .wish :focus-visible { outline-color: var(--gold) }
.felt .wish .cancel { grid-column: 2 / 4; padding: 0; background: none; color: #fff; font-size: 1em }
`;

/** `<sameluck-crazy-eights>` @extends {CasinoElement<typeof en, Frame>} */
export class CrazyEightsElement extends CasinoElement {
  #cards = new CardLayer(this);
  /** The eight whose suit is being chosen. */
  #eight = "";
  /** @type {Record<string, HTMLElement>} */
  #parts = {};

  constructor() {
    super({ id: "crazy-eights", texts: { en, de }, css, grant: 500 });
  }

  /** @type {(board: HTMLElement, tools: HTMLElement) => void} */
  build(board, tools) {
    const { text, language } = this;
    const suits = SUITS.map((suit) =>
      h(
        "button",
        { onclick: () => this.#chooseSuit(suit) },
        suitPicture(suit),
        suitName(suit, language),
      ),
    );
    const cancel = h("button.cancel", { onclick: () => this.#chooseSuit() }, text.cancel);
    const onchange = () => {
      this.newGame({ seats: +(/** @type {HTMLSelectElement} */ (parts.count).value) });
    };
    const counts = [2, 3, 4].map((value) => h("option", { value }, fill(text.players, value)));
    const parts = {
      count: h("select", { "aria-label": text.seats, onchange }, ...counts),
      seats: h("div"),
      stock: h("p.stock"),
      suit: h("p.suit"),
      message: h("p.message"),
      next: h("button.primary", { onclick: () => this.#proceed() }),
      wish: h(
        "div.wish",
        { role: "group", "aria-label": text.wish },
        h("b", {}, text.wish),
        ...suits,
        cancel,
      ),
    };
    this.#parts = parts;
    this.#cards = new CardLayer(this);
    const { count, seats, stock, suit, message, next, wish } = parts;
    const odds = h("p.return", {}, text.odds);
    // A click on the stock does what the button does, so keys and screen readers need not reach it.
    const heap = h("div.heap", { onclick: () => this.frame.scores || this.#proceed() });
    board.append(
      h("div.felt", {}, seats, stock, suit, message, odds, this.#cards.node, heap, next, wish),
    );
    tools.append(count, this.purse());
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { count, seats, stock, suit, message, next, wish } = this.#parts;
    const { view, actions, step, scores } = frame;
    const { text } = this;
    this.#layCards(frame);
    seats.replaceChildren(...view.hand_sizes.slice(1).map((_, bot) => this.#seat(bot + 1, frame)));
    stock.textContent = fill(text.stock, view.stock_size);
    suit.replaceChildren(suitPicture(view.suit), suitName(view.suit, this.language));
    this.tell(message, this.#lines(frame), scores?.[0]);

    const forced = actions.find(({ type }) => type !== "play");
    next.hidden = scores ? !this.offersNewGame : !forced || this.watching;
    next.textContent = scores ? text.newGame : forced?.type === "pass" ? text.pass : text.draw;
    if (!actions.some(({ card }) => card === this.#eight)) this.#eight = "";
    wish.hidden = !this.#eight;
    this.#cards.node.toggleAttribute("inert", !!this.#eight);
    // A change of seats starts a new round, so it is disabled while it would let a player escape a
    // loss.
    const disabled = step > 0 && !scores;
    Object.assign(count, { value: view.hand_sizes.length, hidden: !this.offersNewGame, disabled });
    this.drawPurse(frame);
  }

  /** @param {Frame} frame */
  async react(frame) {
    const { events, history, view } = frame;
    const [{ seat, type }] = events;
    if (seat) await this.wait(type === "drew" ? 380 : 800);
    const since = history.findLastIndex((event) => event.seat === 0);
    const bots = [...view.hand_sizes.keys()].filter(
      (bot) => bot && history.slice(since).some((event) => event.seat === bot),
    );
    const received = events.find((event) => event.type === "received");
    if (frame.scores) this.ignoreDoublePress();
    else if (frame.turn) return;
    this.announce(
      received && fill(this.text.received, cardName(received.card, this.language)),
      ...bots.map((bot) => `${this.#name(bot)} ${this.#lastTurn(bot, history, true)}`),
      ...this.#lines(frame),
    );
  }

  /** @param {Frame} frame */
  automatic({ turn }) {
    if (turn) return this.botAction("thrifty");
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const holder = this.#eight ? this.#parts.wish : this.#cards.node;
    const buttons = /** @type {HTMLElement[]} */ ([...holder.querySelectorAll("button:enabled")]);
    if (event.key === "Escape" && this.#eight) this.#chooseSuit();
    else if (isPress(event) && !buttons.length) this.#proceed();
    else if (isPress(event) || event.key.startsWith("Arrow")) {
      const focused = buttons.findIndex((button) => button.matches(":focus"));
      const target = /Left|Up/.test(event.key) ? Math.max(focused, 0) - 1 : focused + 1;
      buttons.at(target % buttons.length)?.focus({ preventScroll: true });
    } else return false;
    return true;
  }

  /** Does the one thing that is left to do, if there is only one. */
  #proceed() {
    const { scores, actions } = this.frame;
    if (this.busy) return;
    if (scores) this.newGame();
    else if (actions[0] && actions[0].type !== "play") this.act(actions[0]);
  }

  /** @param {string} card */
  #play(card) {
    const ways = this.frame.actions.filter((action) => action.card === card);
    if (this.busy || !ways.length) return;
    // The last card ends the round, whatever suit it asks for.
    if (ways.length === 1 || this.frame.view.hand.length === 1) return this.choose(ways[0]);
    const isByKey = this.#cards.node.matches(":focus-within");
    this.#eight = card;
    this.ignoreDoublePress();
    this.redraw();
    this.say(this.text.wish);
    if (isByKey) this.#parts.wish.querySelector("button")?.focus({ preventScroll: true });
  }

  /** Plays the eight, or without a suit takes it back. @param {string} [suit] */
  #chooseSuit(suit) {
    const card = this.#eight;
    this.#eight = "";
    if (suit) return this.choose({ type: "play", card, suit });
    const isByKey = this.#parts.wish.matches(":focus-within");
    this.ignoreDoublePress();
    this.redraw();
    if (isByKey) this.#cards.focus(card);
  }

  /** @param {Frame} frame */
  #layCards({ view, actions, history }) {
    const { upright, text } = this;
    const { hand, hand_sizes: sizes, pile } = view;
    const {
      stock,
      pile: [pileX, pileY],
    } = placesOf(upright);
    /** @type {Placed[]} */
    const cards = [];
    for (let n = 0; n < Math.min(3, view.stock_size); n++) {
      cards.push({ key: `stock ${n}`, x: stock[0] - 2 * n, y: stock[1] - 2 * n });
    }
    for (let seat = 1; seat < sizes.length; seat++) {
      const [x, y] = seatPlace(seat, sizes.length, upright);
      const gap = Math.min(22, (upright && sizes.length === 4 ? 104 : 180) / sizes[seat]);
      for (let n = 0; n < sizes[seat]; n++) {
        const offset = n - (sizes[seat] - 1) / 2;
        cards.push({ key: `seat ${seat} ${n}`, x: x + offset * gap, y, scale: 0.5, from: stock });
      }
    }
    const cosmetics = cosmeticStream(this.seed);
    const player = history.findLast((event) => event.type === "played")?.seat;
    const inHand = this.#cards.centre(pile[pile.length - 1]);
    const from = player ? seatPlace(player, sizes.length, upright) : (inHand ?? stock);
    const heap = pile.map((card, index) => {
      const owner = index === pile.length - 1 ? text.pile : undefined;
      return {
        key: `pile ${card}`,
        card,
        x: pileX,
        y: pileY,
        tilt: cosmetics.int(-9, 9),
        from,
        owner,
      };
    });
    cards.push(...heap.slice(-4));
    for (const [index, card] of hand.entries()) {
      const fits = actions.some((action) => action.card === card);
      const { x, y } = handPlace(index, hand.length, upright);
      const control = { owner: text.yourCard, onclick: () => this.#play(card), disabled: !fits };
      cards.push({ key: card, card, x, y: y - (fits ? 12 : 0), from: stock, ...control });
    }
    this.#cards.node.classList.toggle("choosing", actions.length > 0);
    this.#cards.lay(cards);
  }

  /** @type {(seat: number, frame: Frame) => HTMLElement} */
  #seat(seat, { view, history, turn, scores }) {
    const size = view.hand_sizes[seat];
    const label = h(turn === seat ? "b.active" : "b", {}, `${this.#name(seat)} · ${size}`);
    label.append(h("span.spoken", {}, ` ${this.text.cards}`));
    const net = scores?.[seat].toLocaleString(this.language, { signDisplay: "exceptZero" });
    const node = h(
      "p.seat",
      {},
      label,
      h("span", {}, net?.replace("-", "−") ?? this.#lastTurn(seat, history)),
    );
    node.style.left = `${seatPlace(seat, view.hand_sizes.length, this.upright)[0]}px`;
    return node;
  }

  /**
   * What a bot did in its latest turn.
   * @type {(seat: number, history: Event[], inFull?: boolean) => string}
   */
  #lastTurn(seat, history, inFull) {
    const { text, language } = this;
    const upTo = history.slice(0, history.findLastIndex((event) => event.seat === seat) + 1);
    const turn = upTo.slice(upTo.findLastIndex((event) => event.seat !== seat) + 1);
    const drawn = turn.filter(({ type }) => type === "drew").length;
    const played = turn.find(({ type }) => type === "played");
    const isEight = played?.card.startsWith("8");
    return [
      drawn && fill(text.drew, drawn),
      played && (inFull || !isEight) && fill(text.played, cardName(played.card, language)),
      played && isEight && fill(text.wished, suitName(played.suit, language)),
      turn.some(({ type }) => type === "passed") && text.passed,
    ]
      .filter(Boolean)
      .join(", ");
  }

  /** @param {Frame} frame */
  #lines({ view, actions, turn, scores }) {
    const { text } = this;
    if (scores) {
      const winner = view.hand_sizes.indexOf(0);
      const reason = winner > 0 ? fill(text.out, this.#name(winner)) : text.youOut;
      return this.outcome(scores[0], winner < 0 ? text.blocked : reason);
    }
    if (turn) return ["", fill(text.waiting, this.#name(turn))];
    const forced = { draw: text.mustDraw, pass: text.mustPass }[actions[0]?.type];
    return [text.turn, forced ?? fill(text.follow, suitName(view.suit, this.language))];
  }

  /** @param {number} seat */
  #name(seat) {
    return `Bot ${seat}`;
  }
}

define("crazy-eights", CrazyEightsElement);
