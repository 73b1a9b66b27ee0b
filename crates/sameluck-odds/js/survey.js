// Follows every branch from many states, for exact odds. A call from Rust for each branch would take
// a hundred times as long. The odds crate's `survey/remote.rs` describes the lines that this writes.

import { findUnsaved, isData } from "/sameluck/state/unsaved.js";
import { Branches, copyOf } from "./branches.js";

/** @import { Draws } from "/sameluck/game/luck.js" */
/** @import { PlainHost } from "/sameluck/game/plain-host.js" */

/**
 * @typedef {object} Plan
 * @property {any} options
 * @property {"best" | "random" | {bot: string}} policy
 * @property {boolean} tellsViews Whether to tell the view wherever best play has a choice.
 * @property {boolean} tellsSights Whether to tell what the first seat sees after each step.
 * @property {number} outcomes The most ways in which one call's draws may fall.
 */

// The odds crate's `branches.rs` explains the probing.
const [LEAVES_BEFORE_PROBING, MAX_PROBES, NARROW, WIDE] = [256, 100, 1 / 256, 0x100_0000_0000];
/** In one reply. */
const MAX_STATE_CHARACTERS = 1 << 21;
/** So many of the first states get the slow checks. */
const FIRST_STATES = 2048;
/** After those, one in so many states with a known key is told, for the spot check of keys. */
const TWIN_SPACING = 256;

const { parse, stringify } = JSON;

/** @param {{host: PlainHost, draws: Draws}} beside */
export default function start({ host, draws }) {
  const survey = new Survey(host, draws);
  return (/** @type {string} */ request) => survey.answer(request);
}

class Survey {
  #host;
  #branches;
  #chance;
  /** @type {Generator<void> | undefined} */
  #work;
  /** @type {Plan} */
  #plan = /** @type {any} */ (undefined);
  /** @type {string[]} */
  #reply = [];
  #stateCharacters = 0;
  #runsLeft = 0;
  /** The numbers of this reply's arrivals. @type {Map<string, number>} */
  #arrivals = new Map();
  #arrivalCount = 0;
  #states = 0;
  #twins = 0;
  /** The action that is being played, if one is. @type {unknown} */
  #action;

  /**
   * @param {PlainHost} host
   * @param {Draws} real
   */
  constructor(host, real) {
    this.#host = host;
    this.#branches = new Branches(real);
    this.#chance = { draws: this.#branches.draws };
  }

  /** @param {string} request */
  answer(request) {
    const [runs, plan, ...states] = request.split("\n");
    if (plan) {
      this.#plan = parse(plan, (_, part) => Object.freeze(part));
      this.#work = this.#visitAll(states);
    }
    [this.#runsLeft, this.#reply, this.#arrivalCount, this.#stateCharacters] = [+runs, [], 0, 0];
    this.#arrivals.clear();
    if (!this.#work?.next().done) this.#reply.push("more");
    return this.#reply.join("\n");
  }

  /** @param {string[]} states An empty one stands for what comes before `setup`. */
  *#visitAll(states) {
    const branches = this.#branches;
    [branches.path, branches.obstacle] = [[], undefined];
    for (let index = 0; index < states.length; index++) {
      try {
        yield* this.#visit(states[index]);
      } catch (error) {
        this.#reply.push(`place\t${index}\t${stringify(this.#action) ?? ""}`);
        if (branches.obstacle) {
          this.#reply.push(`obstacle\t${stringify(branches.obstacle)}`);
          return;
        }
        yield;
        throw error;
      }
    }
  }

  /** @param {string} text */
  *#visit(text) {
    const [host, chance, { policy, options, tellsViews }] = [this.#host, this.#chance, this.#plan];
    this.#action = undefined;
    if (text === "") {
      this.#reply.push("from\t0\t-", "move\t1 1");
      return yield* this.#walk((events) => host.setup(options, chance, events));
    }
    const state = parse(text);
    host.adopt(copyOf(state));
    const [seat, points] = [host.turn(), this.#points()];
    const moves = this.#moves(state);
    const isChoice = policy === "best" && moves.length > 1;
    const actions = isChoice ? stringify(moves.map(([action]) => action)) : "";
    const view = isChoice && tellsViews ? stringify(host.view(seat)) : "";
    this.#reply.push(`from\t${seat}\t${points}\t${actions}\t${view}`);
    for (const [action, share] of moves) {
      this.#action = action;
      this.#reply.push(`move\t${share}`);
      yield* this.#walk((events) => {
        host.adopt(copyOf(state));
        host.step(action, chance, events);
      });
    }
  }

  /**
   * Each action, with the probability that the policy takes it; 1 for all that best play weighs.
   * @param {object} state
   * @returns {[any, string][]}
   */
  #moves(state) {
    const [host, branches, { policy }] = [this.#host, this.#branches, this.#plan];
    if (typeof policy === "string") {
      const listed = host.actions();
      if (policy === "random") return listed.map((action) => [action, `${listed.length} 1`]);
      const distinct = new Map(listed.map((action) => [stringify(action), action]));
      return [...distinct.values()].map((action) => [action, "1 1"]);
    }
    /** @type {Map<string, [any, string]>} */
    const moves = new Map();
    let leaves = 0;
    do {
      /** @type {any} */
      let action;
      const ask = () => {
        host.adopt(copyOf(state));
        action = host.bot(policy.bot, this.#chance);
      };
      branches.run(ask);
      const [text, share] = [stringify(action), `${branches.unit} ${branches.times}`];
      if (!host.allows(action)) branches.stop({ Illegal: text });
      if (host.botsRemember()) branches.stop("Remembers");
      const known = moves.get(text);
      moves.set(text, [action, known ? `${known[1]} ${share}` : share]);
      this.#requireNarrow(++leaves, ask);
    } while (branches.advance());
    return [...moves.values()];
  }

  /** @param {(events: any) => void} call */
  *#walk(call) {
    const branches = this.#branches;
    /** How many of each unit of probability lead to each arrival. @type {Map<string, Map<number, bigint>>} */
    const sums = new Map();
    /** @type {any[] | null} */
    let events = null;
    const run = () => call(events);
    for (let leaves = 1, goesOn = true; goesOn; leaves++) {
      events = this.#plan.tellsSights ? [] : null;
      branches.run(run);
      const [arrival, unit] = [this.#arrive(events), branches.unit];
      const own = sums.get(unit) ?? new Map();
      sums.set(unit, own.set(arrival, (own.get(arrival) ?? 0n) + branches.times));
      this.#requireNarrow(leaves, run);
      goesOn = branches.advance();
      const isFull = --this.#runsLeft <= 0 || this.#stateCharacters > MAX_STATE_CHARACTERS;
      if (goesOn && !isFull) continue;
      for (const [unit, own] of sums) {
        let line = `by\t${unit}`;
        for (const [arrival, times] of own) line += ` ${arrival} ${times}`;
        this.#reply.push(line);
      }
      sums.clear();
      if (isFull) yield;
    }
  }

  /** @type {(leaves: number, call: () => void) => void} */
  #requireNarrow(leaves, call) {
    const [branches, { outcomes }] = [this.#branches, this.#plan];
    if (leaves > outcomes || (leaves === LEAVES_BEFORE_PROBING && this.#looksTooWide(call))) {
      branches.stop({ Wide: branches.outline });
    }
  }

  /** @param {() => void} call */
  #looksTooWide(call) {
    const branches = this.#branches;
    const { path } = branches;
    let evidence = 1;
    for (let probe = 0; probe < MAX_PROBES && evidence >= NARROW && evidence < WIDE; probe++) {
      branches.path = [];
      branches.run(call);
      evidence /= branches.roughProbability * this.#plan.outcomes;
    }
    branches.path = path;
    return evidence >= WIDE;
  }

  /** The number of the host's state among this reply's arrivals. @param {any[] | null} events */
  #arrive(events) {
    const host = this.#host;
    const scores = host.scores();
    if (scores) {
      const line = `end\t${scores}`;
      return this.#arrivals.get(line) ?? this.#tell(line, line);
    }
    const [points, key] = [this.#points(), host.info.mergeKey ? host.mergeKey() : ""];
    const keyed = key && !events ? `${points} ${key}` : undefined;
    const known = keyed === undefined ? undefined : this.#arrivals.get(keyed);
    if (known !== undefined && ++this.#twins > FIRST_STATES && this.#twins % TWIN_SPACING) {
      return known;
    }
    const [text, state] = [host.state(), host.liveState()];
    if (this.#states++ < FIRST_STATES || !isData(state)) {
      const lost = findUnsaved(state).find((part) => "value" in part && part.value !== "undefined");
      if (lost) this.#branches.stop({ Lost: lost });
    }
    const heard = events?.filter(({ seat }) => !seat).map(({ event }) => event);
    const sight = heard
      ? stringify({ actions: host.actions(), events: heard, view: host.view(0) })
      : "";
    const identity = keyed ?? text + sight;
    const same = keyed === undefined ? this.#arrivals.get(identity) : undefined;
    return same ?? this.#tell(identity, `to\t${points}\t${key}\t${text}\t${sight}`);
  }

  /** @type {(identity: string, line: string) => number} */
  #tell(identity, line) {
    this.#reply.push(line);
    this.#stateCharacters += line.length;
    this.#arrivals.set(identity, this.#arrivalCount);
    return this.#arrivalCount++;
  }

  /** Without a key they are part of the state, and need not be told apart from it. */
  #points() {
    const { info } = this.#host;
    return info.points && info.mergeKey ? this.#host.points().join() : "-";
  }
}
