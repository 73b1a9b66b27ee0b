// Every way in which the draws of one call can fall. As in `src/survey/branches.rs`, the draws form a
// tree, and each run of the call repeats the path so far and extends it to a leaf.

import { copyOf } from "./copies.js";
import { arrange, kindsOf, placesOfEach, removeAll, swapRemove } from "./decks.js";
import { Fork } from "./fork.js";
import { Sets } from "./sets.js";

/** @import { Draws } from "/sameluck/game/luck.js" */
/** @import { Key, Kinds, Regroup } from "./decks.js" */
/** @import { Odds } from "./fork.js" */

const MAX_DRAWS = 1000;
/** Dice with more sides are rolled one by one. */
const MAX_GATHERED_SIDES = 1000;

export class Branches {
  /** @type {Fork[]} */
  path = [];
  /** Why the call cannot be followed. It outlives a `catch` in the rules. @type {unknown} */
  obstacle;
  /** Whether a new draw falls by chance, and not on its first outcome. */
  isSampling = false;
  /** Whether a list has been left sorted, and whether a key has said which of its items are alike. */
  hasSorted = false;
  hasUsedKey = false;
  #depth = 0;
  #real;
  /** @type {Regroup | undefined} */
  #regroup;

  /** @param {Draws} real They refuse a bad draw, and give the chance for samples. */
  constructor(real) {
    this.#real = real;
    /** @type {Draws} */
    this.draws = {
      int: (kind, low, high) => {
        const count = high - low + 1;
        const known = this.#known(kind, count);
        if (known) return low + known.outcome;
        real.int(kind, low, high);
        return low + this.#add(kind, count, { count }).outcome;
      },
      belowUnbiased: (count) => this.draws.int("belowUnbiased", 0, count - 1),
      chance: (chance) => {
        if (chance <= 0 || chance >= 1) return chance >= 1;
        const fork = this.#known("chance", chance) ?? this.#add("chance", chance, { chance });
        return fork.outcome === 1;
      },
      ratio: (times, outOf) => {
        const hits = Math.min(Math.max(times, 0), outOf);
        const known = this.#known("ratio", hits / outOf);
        if (known) return known.outcome === 1;
        real.ratio(times, outOf);
        return this.#add("ratio", hits / outOf, { weights: [outOf - hits, hits] }).outcome === 1;
      },
      weighted: (weights) => {
        const sign = weights.reduce((sum, weight) => sum / 2 + weight, 0);
        const known = this.#known("weighted", sign);
        if (known) return known.outcome;
        real.weighted(weights);
        return this.#add("weighted", sign, { weights }).outcome;
      },
      // Only the very same object is alike, since the rules may change the one that they pick.
      pick: (list) => {
        let fork = this.#known("pick", list.length);
        if (!fork) {
          const kinds = [...placesOfEach(list).values()];
          fork = this.#add("pick", list.length, { weights: kinds.map((places) => places.length) });
          fork.detail = kinds.map((places) => places[0]);
        }
        return list[fork.detail[fork.outcome]];
      },
      take: (list, key) => this.#deal(key ? "take_by" : "take", list, 1, key)[0],
      deal: (deck, count, key) => this.#deal(key ? "deal_by" : "deal", deck, count, key),
      roll: (count, sides) => this.#roll(count, sides),
      float: (kind) => this.stop({ Continuous: kind }),
      seed: () => this.stop({ Continuous: "seed" }),
      stream: () => this.draws,
    };
  }

  /** Starts afresh. @param {Regroup | undefined} regroup Without it, items are dealt as in real play. */
  begin(regroup) {
    this.#regroup = regroup;
    this.path = [];
    this.obstacle = undefined;
    this.isSampling = false;
    this.hasSorted = false;
    this.hasUsedKey = false;
  }

  /** @type {(obstacle: unknown) => never} */
  stop(obstacle) {
    this.obstacle ??= obstacle;
    throw new RangeError("exact odds cannot follow this");
  }

  /** Runs `call` down the path, and extends the path to a leaf. @param {() => void} call */
  run(call) {
    this.#depth = 0;
    call();
    if (this.#depth < this.path.length) this.stop("Impure");
  }

  /** Moves to the next leaf. False, with an empty path, if there is none. */
  advance() {
    const { path } = this;
    while (path.length > 0) {
      if (path[path.length - 1].advance()) return true;
      path.pop();
    }
    return false;
  }

  /** The leaf's probability is `times` this unit. `src/survey/remote.rs` explains the text. */
  get unit() {
    return this.path.length > 0 ? this.path[this.path.length - 1].unit : "1";
  }

  get times() {
    return this.path.length > 0 ? this.path[this.path.length - 1].times : 1;
  }

  get outline() {
    return this.path.map(({ kind, count }) => [kind, count]);
  }

  get roughProbability() {
    return this.path.reduce((product, fork) => product * fork.roughProbability, 1);
  }

  /** @param {number} count */
  randomBelow = (count) => Math.floor(this.#real.float("next", 0, 1) * count);

  /** @type {(kind: string, sign: number) => Fork | undefined} */
  #known(kind, sign) {
    if (this.#depth === this.path.length) return undefined;
    const fork = this.path[this.#depth++];
    if (fork.kind !== kind || fork.sign !== sign) this.stop("Impure");
    return fork;
  }

  /** @type {(kind: string, sign: number, odds: Odds) => Fork} */
  #add(kind, sign, odds) {
    if (++this.#depth > MAX_DRAWS) this.stop({ Endless: this.outline });
    const fork = new Fork(kind, sign, odds, this.path.at(-1));
    if (this.isSampling) fork.draw(this.randomBelow);
    this.path.push(fork);
    return fork;
  }

  /** @type {(count: number, sides: number) => number[]} */
  #roll(count, sides) {
    if (sides > MAX_GATHERED_SIDES) {
      return Array.from({ length: count }, () => this.draws.int("roll", 1, sides));
    }
    /** @type {number[]} */
    const dice = [];
    while (dice.length < count) {
      const left = count - dice.length;
      const sign = left + sides / (sides + 1);
      const fork =
        this.#known("roll", sign) ?? this.#add("roll", sign, { sets: Sets.ofDice(left, sides) });
      for (const face of /** @type {Sets} */ (fork.sets).kinds) dice.push(face + 1);
    }
    return dice;
  }

  /**
   * Under a key it gives the first item of the kind, and removes the last. Otherwise a seat could tell
   * from its card how many others were dealt.
   * @type {(kind: string, deck: any[], count: number, ownKey: Key | undefined) => any[]}
   */
  #deal(kind, deck, count, ownKey) {
    if (!this.#regroup) {
      const take = () => swapRemove(deck, this.draws.int(kind, 0, deck.length - 1));
      return Array.from({ length: count }, take);
    }
    const key = this.#regroup(ownKey);
    const hand = [];
    while (hand.length < count) {
      const left = count - hand.length;
      const fork = this.#known(kind, deck.length) ?? this.#addDeal(kind, deck, left, key);
      const { kinds, places, starts } = /** @type {Sets} */ (fork.sets);
      arrange(deck, /** @type {Kinds} */ (fork.detail));
      for (let index = 0; index < kinds.length; index++) {
        const first = starts[kinds[index]];
        hand.push(key && places[index] !== first ? copyOf(deck[first]) : deck[places[index]]);
      }
      removeAll(deck, places);
    }
    return hand;
  }

  /** @type {(kind: string, deck: any[], count: number, key: Key | undefined) => Fork} */
  #addDeal(kind, deck, count, key) {
    const kinds = kindsOf(deck, key);
    const fork = this.#add(kind, deck.length, { sets: new Sets(kinds.starts, count, false) });
    fork.detail = kinds;
    this.hasSorted = true;
    if (key) this.hasUsedKey = true;
    return fork;
  }
}
