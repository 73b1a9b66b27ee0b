// Tests whether the rules notice how exact odds deal: one item for all of its kind, from a sorted list.
//
// Each game is played twice with the same kinds of item, once as exact odds deal and once as real play
// does. Rules that keep the promise take the same course in both.

/** @import { Key, Regroup } from "./decks.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Rehearsal, Style } from "./rehearsal.js" */

/** Rules that have dealt nothing in so many games get no more of them. */
const GAMES_WITHOUT_DEALING = 30;
const GAMES_FOR_KEYS = 100;
const MAX_KEYS = 16;
const MAX_SIGHTS = 5000;

/** @type {(key: Key, item: unknown) => unknown} */
function tryKey(key, item) {
  try {
    return key(item) ?? null;
  } catch {
    // The key was written for another list.
    return null;
  }
}

/**
 * For rules that deal from one list by several keys: items are alike only if all keys say so.
 * @type {(rehearsal: Rehearsal, plan: Plan) => Regroup}
 */
export function keysInUse(rehearsal, plan) {
  /** @type {Map<string, Key>} */
  const found = new Map();
  /** @type {unknown[] | undefined} */
  let examples;
  rehearsal.onKey = (key = (item) => item, deck) => {
    examples ??= deck.slice(0, 64);
    // A key is a new function each time, so it is known by its code and its results.
    const name = `${key} ${JSON.stringify(examples.map((item) => tryKey(key, item)))}`;
    if (found.size < MAX_KEYS && !found.has(name)) found.set(name, key);
  };
  for (let number = 0; number < GAMES_FOR_KEYS; number++) {
    rehearsal.seed(number);
    rehearsal.play(plan);
  }
  rehearsal.onKey = undefined;
  const keys = [...found.values()];
  return (key) => key && ((item) => [key(item), ...keys.map((other) => tryKey(other, item))]);
}

/** Notes that `one` goes with `other`. False if it went with something else before. */
function pairs(/** @type {Map<string, string>} */ known, one = "", other = "") {
  if (known.size < MAX_SIGHTS && !known.has(one)) known.set(one, other);
  return (known.get(one) ?? other) === other;
}

export class DealingTest {
  #games = 0;
  #hasDealt = false;
  /** @type {Map<string, string>[]} */
  #sights = [new Map(), new Map(), new Map()];
  #rehearsal;
  #plan;
  #regroup;

  /**
   * @param {Rehearsal} rehearsal
   * @param {Plan} plan
   * @param {Regroup} regroup
   */
  constructor(rehearsal, plan, regroup) {
    this.#rehearsal = rehearsal;
    this.#plan = plan;
    this.#regroup = regroup;
  }

  /** Plays on for about this much work, and gives a `Finding` of `src/dealing.rs`. @param {number} amount */
  work(amount) {
    const end = this.#rehearsal.work + amount;
    while (this.#rehearsal.work < end) {
      if (this.#games === GAMES_WITHOUT_DEALING && !this.#hasDealt) return '"DealsNothing"';
      const finding = this.#compare(this.#games++);
      if (finding) return JSON.stringify(finding);
    }
    return '"Nothing"';
  }

  /** @param {number} number */
  #compare(number) {
    const real = this.#play(number, () => "real");
    if (real.dealt.length === 0) return undefined;
    this.#hasDealt = true;
    const first = this.#play(number, () => "first");
    if (real.course !== first.course) return this.#explain(number, real.course);
    if (first.sights.length === 0) return undefined;
    // A seat must learn no more from the first item of a kind than from any, and as much as from the last.
    const last = this.#play(number, () => "last");
    if (last.course !== real.course) return "Views";
    const [realToFirst, firstToLast, lastToFirst] = this.#sights;
    const agree = first.sights.every(
      (sight, index) =>
        pairs(realToFirst, real.sights[index], sight) &&
        pairs(firstToLast, sight, last.sights[index]) &&
        pairs(lastToFirst, last.sights[index], sight),
    );
    return agree ? undefined : "Views";
  }

  /** Changes one item after another, until the course changes. @type {(number: number, course: string) => unknown} */
  #explain(number, course) {
    let before = this.#play(number, () => "sorted");
    if (before.course !== course) return "Order";
    for (let changed = 0; changed < before.dealt.length; changed++) {
      const after = this.#play(number, (index) => (index <= changed ? "first" : "sorted"));
      const items = [before.dealt[changed], after.dealt[changed]];
      if (after.course !== course) return items[0] === items[1] ? "Order" : { Items: items };
      before = after;
    }
    return "Order";
  }

  /** @type {(number: number, styleOf: (index: number) => Style) => {course: string, dealt: string[], sights: string[]}} */
  #play(number, styleOf) {
    const rehearsal = this.#rehearsal;
    const { host, game } = rehearsal;
    const isSeen = this.#plan.policy === "best" && game.view !== undefined;
    /** @type {string[]} */
    const sights = [];
    rehearsal.seed(number, styleOf, this.#regroup);
    const course = rehearsal.play(this.#plan, (_, actions, events) => {
      if (!isSeen || actions.length < 2) return;
      const seat = host.turn();
      const heard = events.filter((event) => (event.seat ?? seat) === seat);
      sights.push(JSON.stringify([game.view(host.liveState(), seat), actions, heard]));
    });
    return { course, dealt: rehearsal.dealt, sights };
  }
}
