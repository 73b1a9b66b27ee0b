// The rules keep only totals, so the cards on the table come from the events.

import { SUITS } from "../casino/cards.js";
import { cosmeticStream } from "../casino/cosmetics.js";

/**
 * @typedef {{type: "card", to: string, value: number, total: number, soft: boolean}
 *   | {type: "peeked", natural: boolean} | {type: "split"}
 *   | {type: "finished", total: number, bet: number} | {type: "settled", net: number}} Event
 * @typedef {{cards: {key: string, card: string, value: number}[], total: number, soft: boolean, bet: number}} Hand
 * @typedef {{dealer: Hand, hands: Hand[], active: number, net?: number}} Round
 */

export const STAKE = 2;

/** @type {(cards?: Hand["cards"]) => Hand} A hand of one card or none. */
function handOf(cards = []) {
  const value = cards[0]?.value ?? 0;
  return { cards, total: value === 1 ? 11 : value, soft: value === 1, bet: STAKE };
}

/** @type {(events: Event[], seed?: string) => Round} */
export function roundOf(events, seed) {
  const cosmetics = cosmeticStream(seed);
  /** @type {Round} */
  const round = { dealer: handOf(), hands: [handOf()], active: 0 };
  const { dealer, hands } = round;
  for (const [index, event] of events.entries()) {
    if (event.type === "card") {
      const { to, value, total, soft } = event;
      const hand = to === "dealer" ? dealer : hands[round.active];
      const rank = value === 10 ? cosmetics.pick(["10", "J", "Q", "K"]) : value === 1 ? "A" : value;
      const key = hand === dealer ? `dealer ${hand.cards.length}` : `player ${index}`;
      hand.cards.push({ key, card: `${rank}${cosmetics.pick(SUITS)}`, value });
      Object.assign(hand, { total, soft });
    } else if (event.type === "split") {
      hands.splice(round.active, 1, ...hands[round.active].cards.map((card) => handOf([card])));
    } else if (event.type === "finished") hands[round.active++].bet = event.bet;
    else if (event.type === "settled") round.net = event.net;
  }
  return round;
}

/** @type {(hand: Hand, round: Round) => boolean} */
export const isNatural = ({ cards, total }, { hands }) =>
  total === 21 &&
  cards.length === 2 &&
  (hands.length === 1 || !hands.some((hand) => hand.cards === cards));

/** @param {Round} round */
export const stakedOn = ({ hands }) =>
  hands.reduce((sum, hand) => sum + (hand.cards.length && hand.bet), 0);
