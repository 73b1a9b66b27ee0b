import { h } from "../../elements/dom.js";
import { define } from "../shell/element.js";
import { isPress } from "../shell/keys.js";
import { isNatural, roundOf, STAKE, stakedOn } from "./blackjack/round.js";
import { CARD_CSS, CardLayer } from "./casino/card-layer.js";
import { cardName } from "./casino/cards.js";
import { CasinoElement, chip, fill } from "./casino/element.js";
import { BLACKJACK_RETURNS } from "./casino/returns.js";

/** @import { Event, Hand, Round } from "./blackjack/round.js" */
/** @import { Placed } from "./casino/card-layer.js" */
/** @typedef {import("../../elements/types.js").Frame<unknown, Event, string>} Frame */

const CHOICES = /** @type {const} */ (["hit", "stand", "double", "split"]);

const en = {
  title: "Blackjack",
  help: "Enter deals. H hits, S stands, D doubles and P splits.",
  keys: "hsdp",
  deal: "Deal for # credits",
  hit: "Hit",
  stand: "Stand",
  double: "Double",
  split: "Split",
  dealer: "Dealer",
  you: "You",
  stake: "Stake #, total",
  hand: "Hand #",
  soft: "soft #",
  bust: "bust",
  motto: "Blackjack pays 3 to 2",
  rule: "Dealer stands on all 17s",
  best: " with best play",
};

/** @type {typeof en} */
const de = {
  title: "Blackjack",
  help: "Enter gibt. K nimmt eine Karte, H hält, D verdoppelt und T teilt.",
  keys: "khdt",
  deal: "Geben für # Chips",
  hit: "Karte",
  stand: "Halten",
  double: "Doppeln",
  split: "Teilen",
  dealer: "Bank",
  you: "Du",
  stake: "Einsatz #, Summe",
  hand: "Hand #",
  soft: "weiche #",
  bust: "zu viel",
  motto: "Blackjack zahlt 3 zu 2",
  rule: "Die Bank hält bei jeder 17",
  best: " bei bestem Spiel",
};

/** The felt's width, where the shoe stands, and the heights of the two rows of cards. */
const LANDSCAPE = { width: 912, shoe: [830, 84], dealer: 84, player: 310 };
const UPRIGHT = { width: 560, shoe: [500, 76], dealer: 160, player: 466 };

const css = `${CARD_CSS}
.felt::before { content: ""; position: absolute; left: -15%; right: -15%; top: -210px; height: 440px; border: 3px double #f3e6c066; border-radius: 50% }
.upright .felt::before { left: -40%; right: -40%; top: -74px }
.felt > p, .controls, .tag, .spot { position: absolute }
.message { inset: 158px 0 auto; height: 66px; display: grid; align-content: center }
.upright .message { top: 262px; font-size: 28px }
.message.motto { color: #f3e6c0; font: 700 24px Georgia, serif; font-variant-numeric: lining-nums; letter-spacing: .08em; text-transform: uppercase }
.message.motto small { color: inherit; letter-spacing: .03em; text-transform: none }
.spot { width: 108px; height: 148px; translate: -50% -50%; border: 2px solid #f3e6c066; border-radius: 12px }
.tag { display: flex; align-items: center; gap: 6px; translate: -50% -50%; white-space: nowrap; font-weight: 700 }
.tag .chip { width: 44px; height: 44px }
.tag b { padding: 4px 12px; border-radius: 20px; background: #072b1c }
.tag .active { background: var(--gold); color: #2a1c00 }
.tag .bust { background: #9c2233 }
.return { inset: auto 0 8px; text-align: center }
.upright .return { bottom: 12px; font-size: 19px; padding: 0 10px }
.controls { inset: auto 110px 40px; display: grid; grid: 58px / repeat(4, 1fr); gap: 10px }
.upright .controls { inset: auto 18px 66px; grid: 70px 70px / 1fr 1fr }
.controls button { padding: 0 }
.controls .primary { grid-area: 1 / 2 / -1 / 4 }
.upright .controls .primary { grid-column: 1 / -1; align-self: center; height: 84px }
kbd { margin-left: 10px; padding: 1px 6px; border: 1px solid #fff8; border-radius: 5px; font: 400 14px system-ui; vertical-align: 2px }
@media (hover: none) { kbd { display: none } }
`;

/** `<sameluck-blackjack>` @extends {CasinoElement<typeof en, Frame>} */
export class BlackjackElement extends CasinoElement {
  #cards = new CardLayer(this);
  /** What has been announced since the player last acted. @type {string[]} */
  #announced = [];
  /** @type {Record<string, HTMLElement>} */
  #parts = {};

  constructor() {
    super({ id: "blackjack", texts: { en, de }, css, stake: STAKE });
  }

  /** @type {(board: HTMLElement, tools: HTMLElement) => void} */
  build(board, tools) {
    const { text } = this;
    const choices = CHOICES.map((action, index) => {
      const key = text.keys[index].toUpperCase();
      const attributes = { onclick: () => this.#decide(action), "aria-keyshortcuts": key };
      return h("button", attributes, text[action], h("kbd", { "aria-hidden": true }, key));
    });
    const parts = {
      marks: h("div"),
      message: h("p.message"),
      deal: h("button.primary", { onclick: () => this.#decide("deal") }, fill(text.deal, STAKE)),
      controls: h("div.controls", {}, ...choices),
      odds: h("p.return"),
    };
    this.#parts = parts;
    this.#cards = new CardLayer(this);
    const { marks, message, deal, controls, odds } = parts;
    controls.append(deal);
    board.append(h("div.felt", {}, message, this.#cards.node, marks, controls, odds));
    tools.append(this.purse());
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { history, options, step, scores } = frame;
    this.#drawRound(roundOf(history, this.seed));
    this.#drawControls(this.#affordable(frame), scores ? this.offersNewGame : !step);
    const odds = this.returnOf(BLACKJACK_RETURNS[`${options.hands}`]);
    this.#parts.odds.replaceChildren(...odds, this.text.best);
    if (scores) this.drawPurse(frame);
  }

  /** @param {Frame} frame */
  async react({ history, events, scores }) {
    const { text, language } = this;
    // The buttons are disabled while cards are dealt, and a disabled one would lose the focus.
    if (this.#parts.controls.matches(":focus-within")) this.focus();
    this.#drawControls([], false);
    if (this.watching) this.#announced = [];
    for (const [index, event] of events.entries()) {
      if (event.type !== "card" && event.type !== "split") continue;
      const round = roundOf(
        history.slice(0, history.length - events.length + index + 1),
        this.seed,
      );
      this.#drawRound(round);
      if (event.type === "card") {
        const hand = event.to === "dealer" ? round.dealer : round.hands[round.active];
        const card = cardName(hand.cards[hand.cards.length - 1].card, language);
        this.#announced.push(`${this.#owner(hand, round)}: ${card}, ${this.#total(hand, round)}`);
      } else this.#announced.push(text.split);
      await this.wait(history.length === events.length ? 330 : 560);
    }
    this.announce(...this.#announced, ...(scores ? this.outcome(scores[0]) : []));
  }

  /** @param {Frame} frame */
  automatic({ step, actions }) {
    if (step && actions[0] === "deal") return "deal";
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const choice = CHOICES[[...this.text.keys].indexOf(event.key.toLowerCase())];
    const action = isPress(event) ? "deal" : choice;
    if (action && !event.repeat) this.#decide(action);
    return !!action;
  }

  /** @param {string} action */
  #decide(action) {
    const offered = this.frame.scores ? ["deal"] : this.#affordable(this.frame);
    if (this.busy || !offered.includes(action)) return;
    this.#announced = [];
    this.choose(action);
  }

  /**
   * The legal actions that the player can pay for, since the rules know nothing of credits.
   * @param {Frame} frame
   */
  #affordable({ history, actions }) {
    const mayRaise = this.canAfford(stakedOn(roundOf(history, this.seed)) + STAKE);
    return actions.filter((action) => mayRaise || (action !== "double" && action !== "split"));
  }

  /** @type {(actions: string[], offersDeal: boolean) => void} */
  #drawControls(actions, offersDeal) {
    const { controls, deal } = this.#parts;
    for (const [index, action] of CHOICES.entries()) {
      const state = { hidden: offersDeal, disabled: !actions.includes(action) };
      Object.assign(controls.children[index], state);
    }
    deal.hidden = !offersDeal;
    controls.hidden = this.watching;
  }

  /** @param {Round} round */
  #drawRound(round) {
    const { dealer, hands, active, net } = round;
    const { marks, message } = this.#parts;
    const place = this.upright ? UPRIGHT : LANDSCAPE;
    const { width, shoe } = place;
    /** @type {Placed[]} */
    const cards = [0, 1, 2].map((n) => ({
      key: `shoe ${n}`,
      x: shoe[0] - 3 * n,
      y: shoe[1] - 2 * n,
      scale: 0.7,
    }));
    marks.replaceChildren();
    /** @type {(node: HTMLElement, x: number, y: number) => void} */
    const mark = (node, x, y) => {
      Object.assign(marks.appendChild(node).style, { left: `${x}px`, top: `${y}px` });
    };
    /** @type {(hand: Hand, held: {key: string, card?: string}[], x: number, y: number, room: number) => number} */
    const spread = (hand, held, x, y, room) => {
      const gaps = Math.max(1, held.length - 1);
      const right = Math.min(hand === dealer ? 60 : 44, (room - 112) / gaps);
      // Where there is no room side by side, the cards overlap downwards to show their corners.
      const down = right < 24 ? Math.min(28, 56 / gaps) : 0;
      for (const [index, card] of held.entries()) {
        const offset = index - (held.length - 1) / 2;
        const at = { x: x + offset * right, y: y + (index - gaps) * down };
        cards.push({ ...card, ...at, from: shoe, owner: this.#owner(hand, round) });
      }
      if (!held.length) mark(h("div.spot"), x, y);
      return x - ((held.length - 1) * right) / 2 - 50;
    };

    const hasHoleCard = dealer.cards.length === 1 && hands.flatMap((hand) => hand.cards).length > 1;
    const held = [...dealer.cards, ...(hasHoleCard ? [{ key: "dealer 1" }] : [])];
    const left = spread(dealer, held, width / 2, place.dealer, this.upright ? 370 : 400);
    if (held.length) {
      const tag = h("p.tag", {}, this.text.dealer, this.#badge(dealer, round, false));
      if (this.upright) mark(tag, width / 2, place.dealer - 102);
      else mark(tag, left - 120, place.dealer);
    }
    const room = Math.min(380, (width - 16) / hands.length);
    for (const [index, hand] of hands.entries()) {
      const x = width / 2 + (index - (hands.length - 1) / 2) * room;
      spread(hand, hand.cards, x, place.player, room);
      const isActive = index === active && net === undefined;
      const stake = h("span.spoken", {}, fill(this.text.stake, hand.bet));
      const badge = hand.cards.length
        ? [stake, this.#badge(hand, round, isActive, room < 220)]
        : [];
      mark(h("p.tag", {}, chip(hand.bet), ...badge), x, place.player + (this.upright ? 104 : 98));
    }
    this.#cards.lay(cards);

    message.classList.toggle("motto", net === undefined);
    this.tell(
      message,
      net === undefined ? [this.text.motto, this.text.rule] : this.outcome(net),
      net,
    );
    this.drawPurse({ scores: null }, net === undefined ? stakedOn(round) : 0);
  }

  /** @type {(hand: Hand, round: Round, isActive: boolean, isBrief?: boolean) => HTMLElement} */
  #badge(hand, round, isActive, isBrief) {
    const name = hand.total > 21 ? "b.bust" : isActive ? "b.active" : "b";
    return h(name, {}, isBrief ? `${hand.total}` : this.#total(hand, round));
  }

  /** @type {(hand: Hand, round: Round) => string} */
  #total(hand, round) {
    const { total, soft, cards } = hand;
    if (isNatural(hand, round)) return "Blackjack";
    if (total > 21) return `${total}, ${this.text.bust}`;
    return soft && total < 21 && cards.length > 1 ? fill(this.text.soft, total) : `${total}`;
  }

  /** @type {(hand: Hand, round: Round) => string} */
  #owner(hand, { dealer, hands }) {
    if (hand === dealer) return this.text.dealer;
    return hands.length > 1 ? fill(this.text.hand, hands.indexOf(hand) + 1) : this.text.you;
  }
}

define("blackjack", BlackjackElement);
