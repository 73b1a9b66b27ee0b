// Plays whole games by chance, in a way that can be repeated with other items of the same kinds.

import { sfc32 } from "/sameluck/rng/sfc32.js";
import { copyOf } from "./copies.js";
import { arrange, kindsOf, removeAll, swapRemove } from "./decks.js";
import { indexOfShare } from "./fork.js";

/** @import { Draws } from "/sameluck/game/luck.js" */
/** @import { PlainHost } from "/sameluck/game/plain-host.js" */
/** @import { Key, Regroup } from "./decks.js" */
/** @import { Plan } from "./plan.js" */

/**
 * Which item of a kind is dealt, and how the rest is left.
 * - `real`: any, and as real play leaves it.
 * - `sorted`: any, and sorted.
 * - `first`, `last`: always that one, and sorted. Exact odds deal the first.
 * @typedef {"real" | "sorted" | "first" | "last"} Style
 */

const MAX_STEPS = 300;
const MAX_DRAWS = 10_000;
/** What a step costs, counted in looks at an item. */
const STEP_WORK = 40;

export class Rehearsal {
  /** About how much has been computed. */
  work = 0;
  /** Each item that this game has dealt, as JSON. @type {string[]} */
  dealt = [];
  /** Is told each key that the rules deal by. @type {((key: Key | undefined, deck: any[]) => void) | undefined} */
  onKey;
  #random = sfc32(0, 0, 0, 0);
  #number = 0;
  #draws = 0;
  /** A hash of the odds of this game's draws so far. */
  #odds = 0;
  /** @type {(index: number) => Style} */
  #styleOf = () => "real";
  /** @type {Regroup} */
  #regroup = (key) => key;
  /** The last key by which each list was dealt from. @type {Map<unknown, Key | undefined>} */
  #decks = new Map();

  /**
   * @param {PlainHost} host
   * @param {any} game
   */
  constructor(host, game) {
    this.host = host;
    this.game = game;
    /** @type {Draws} */
    const draws = {
      int: (_, low, high) => low + this.#below(high - low + 1),
      belowUnbiased: (count) => this.#below(count),
      float: (_, low, high) => low + this.#next() * (high - low),
      chance: (chance) => this.#hits(chance),
      ratio: (times, outOf) => this.#hits(times / outOf),
      weighted: (weights) => this.#weighted(weights),
      pick: (list) => this.#pick(list),
      take: (list, key) => this.#take(list, key),
      deal: (deck, count, key) => Array.from({ length: count }, () => this.#take(deck, key)),
      seed: () => "",
      stream: () => draws,
    };
    this.chance = { draws };
  }

  /**
   * Starts the chance of game `number`. Two games in three take every possible outcome of a draw equally
   * often, so that rare cases come up.
   * @param {number} number
   * @param {(index: number) => Style} styleOf For each item that is dealt.
   * @param {Regroup} regroup
   */
  seed(number, styleOf = () => "real", regroup = (key) => key) {
    this.#random = sfc32(`rehearsal ${number}`);
    this.#number = number;
    this.#styleOf = styleOf;
    this.#regroup = regroup;
    this.#draws = 0;
    this.#odds = 0;
    this.#decks.clear();
    this.dealt = [];
  }

  /**
   * Plays a game, and gives a text that differs if it takes another course.
   * @param {Plan} plan
   * @param {(action: any, actions: any[], events: any[]) => void} [beforeStep]
   */
  play({ options, policy }, beforeStep) {
    const { host, chance } = this;
    let course = "";
    try {
      /** @type {any[]} */
      let events = [];
      host.setup(options, chance, events);
      for (let step = 0; step < MAX_STEPS && !host.scores(); step++) {
        this.work += STEP_WORK;
        const actions = host.actions();
        if (actions.length === 0) break;
        const action =
          typeof policy === "string"
            ? actions[this.#below(actions.length)]
            : host.bot(policy.bot, chance);
        course += host.turn();
        beforeStep?.(action, actions, events);
        events = [];
        host.step(action, chance, events);
      }
      return `${course} ${this.#odds} ${host.scores()}`;
    } catch {
      // If exact odds come to this fault too, they report it with its place.
      return `${course} failed`;
    } finally {
      this.work += STEP_WORK;
    }
  }

  get #evensOut() {
    return this.#number % 3 > 0;
  }

  #next() {
    if (++this.#draws > MAX_DRAWS) throw new RangeError("the game draws too often");
    this.work++;
    return this.#random.next();
  }

  /** @param {number} count */
  #note(count) {
    this.#odds = (Math.imul(this.#odds, 0x9e3779b1) + count + 1) | 0;
  }

  /** @param {number} count */
  #below(count) {
    this.#note(count);
    return Math.floor(this.#next() * count);
  }

  /** @param {number} chance */
  #hits(chance) {
    this.#note(Math.round(chance * 1e9));
    return this.#next() < (this.#evensOut && chance > 0 && chance < 1 ? 0.5 : chance);
  }

  /** @param {number[]} weights */
  #weighted(weights) {
    for (const weight of weights) this.#note(weight);
    const shares = this.#evensOut ? weights.map(Math.sign) : weights;
    return indexOfShare(shares, this.#next() * shares.reduce((sum, share) => sum + share, 0));
  }

  /**
   * Draws a kind, and a place within it. One game in three always draws the same place, and one in four
   * the same kind, since hands of one suit or of one rank are rare and win the prizes.
   * @param {any[]} list
   * @param {Key | undefined} key
   */
  #drawItem(list, key) {
    this.work += list.length;
    const kinds = kindsOf(list, key);
    const { starts } = kinds;
    const anyKind = this.#weighted(starts.slice(1).map((end, index) => end - starts[index]));
    const kind =
      this.#number % 4 === 3 ? Math.floor(this.#number / 4) % (starts.length - 1) : anyKind;
    const size = starts[kind + 1] - starts[kind];
    const anyMember = Math.floor(this.#next() * size);
    const member = this.#number % 3 === 2 ? Math.floor(this.#number / 3) % size : anyMember;
    return { kinds, first: starts[kind], last: starts[kind + 1] - 1, place: starts[kind] + member };
  }

  /** A pick from a deck goes by kinds, since it does not depend on the deck's order. @param {any[]} list */
  #pick(list) {
    if (!this.#decks.has(list)) return list[this.#below(list.length)];
    const { kinds, place } = this.#drawItem(list, this.#decks.get(list));
    return list[kinds.order?.[place] ?? place];
  }

  /** @type {(list: any[], ownKey: Key | undefined) => any} */
  #take(list, ownKey) {
    this.onKey?.(ownKey, list);
    const key = this.#regroup(ownKey);
    this.#decks.set(list, key);
    const { kinds, first, last, place } = this.#drawItem(list, key);
    const style = this.#styleOf(this.dealt.length);
    let item;
    if (style === "real") item = swapRemove(list, kinds.order?.[place] ?? place);
    else {
      arrange(list, kinds);
      const given = { sorted: place, first, last }[style];
      const removed = { sorted: place, first: last, last: first }[style];
      if (!key) item = list[removed];
      else item = given === removed ? list[given] : copyOf(list[given]);
      removeAll(list, [removed]);
    }
    this.dealt.push(JSON.stringify(item));
    return item;
  }
}
