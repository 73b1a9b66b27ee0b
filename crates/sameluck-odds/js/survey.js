// Follows every branch from many states. It does for JavaScript rules what `src/survey/local.rs` does
// for others, and writes the lines that `src/survey/remote.rs` reads.

import { frozenCopy } from "/sameluck/game/json.js";
import { findUnsaved, isData } from "/sameluck/state/unsaved.js";
import { Mask } from "./mask.js";
import { Reply } from "./reply.js";
import { isInPart, probe } from "./wide.js";

/** @import { PlainHost } from "/sameluck/game/plain-host.js" */
/** @import { Branches } from "./branches.js" */
/** @import { Plan } from "./plan.js" */

/** An action, and the probability that the policy takes it, unless that is 1. @typedef {{action: any, share: string}} Move */

/** A batch ends with the state in which it passes so many runs, as in `src/survey/plan.rs`. */
const MAX_RUNS_IN_BATCH = 64_000;
/** So many of a survey's states get the slow check for what JSON loses. */
const CHECKED_STATES = 16;
/** Of the states whose key is known, the first are told, and then one in so many. */
const FIRST_TWINS = 256;
const TWIN_SPACING = 61;
const MAX_KNOWN_ACTIONS = 4096;

const { parse, stringify } = JSON;

export class Survey {
  #reply = new Reply();
  #runs = 0;
  #pauseAt = 0;
  #checkedStates = 0;
  #twins = 0;
  /** Each action in the form that the rules get, by its JSON. @type {Map<string, any>} */
  #actions = new Map();
  /** The action that is being played, if one is. @type {unknown} */
  #action;
  /** Copies the state that is being visited, unless that is the one before `setup`. @type {(() => object) | undefined} */
  #copy;
  /** @type {any[] | null} */
  #events = null;
  /** The least probability of a sampled leaf so far. */
  #rarest = 1;
  #host;
  #game;
  #branches;
  #plan;
  #mask;
  #chance;
  #visits;

  /**
   * @param {PlainHost} host
   * @param {any} game
   * @param {Branches} branches
   * @param {Plan} plan
   * @param {string[]} states An empty one stands for what comes before `setup`.
   */
  constructor(host, game, branches, plan, states) {
    this.#host = host;
    this.#game = game;
    this.#branches = branches;
    this.#plan = plan;
    this.#mask = new Mask(plan.unread, (path) => branches.stop({ Reads: path }));
    this.#chance = { draws: branches.draws };
    this.#visits = this.#visitAll(states);
    branches.isSampling = plan.extent === "sample";
  }

  /** Runs the rules about so many times more, and gives the reply. @param {number} runs */
  work(runs) {
    const runsBefore = this.#runs;
    this.#pauseAt = runsBefore + runs;
    const { done } = this.#visits.next();
    const { hasSorted, hasUsedKey } = this.#branches;
    const summary = `ran\t${this.#runs - runsBefore}\t${hasSorted}\t${hasUsedKey}`;
    return `${this.#reply.take()}${summary}${done ? "" : "\nmore"}`;
  }

  /** @param {string[]} states */
  *#visitAll(states) {
    const branches = this.#branches;
    for (let index = 0; index < states.length; index++) {
      if (this.#plan.extent === "batch" && this.#runs > MAX_RUNS_IN_BATCH) return;
      try {
        yield* this.#visit(states[index]);
        if (branches.obstacle) branches.stop(branches.obstacle);
      } catch (error) {
        this.#reply.add(`place\t${index}\t${stringify(this.#action) ?? ""}`);
        if (branches.obstacle) {
          this.#reply.add(`obstacle\t${stringify(branches.obstacle)}`);
          return;
        }
        // The place goes out in this reply, and the error with the next call.
        yield;
        throw error;
      }
    }
  }

  /** @param {string} text */
  *#visit(text) {
    const branches = this.#branches;
    const reply = this.#reply;
    const { extent } = this.#plan;
    this.#action = undefined;
    for (const { action, share } of this.#beginVisit(text)) {
      this.#action = action;
      if (typeof extent === "object") {
        reply.add(`move\t${share}`);
        yield* this.#walkPart(extent.part);
        continue;
      }
      const arrival = this.#runToArrival();
      if (branches.path.length === 0 && share === "") reply.add(`go\t${arrival}`);
      else {
        reply.add(`move\t${share}`);
        reply.addOutcome(arrival, branches.unit, branches.times);
        if (branches.isSampling) this.#endSample();
        else yield* this.#walkOn();
        reply.endOutcomes();
      }
      if (this.#mustPause) yield;
    }
  }

  /** Follows the leaves after the first. */
  *#walkOn() {
    const branches = this.#branches;
    for (let leaves = 2; branches.advance(); leaves++) {
      this.#reply.addOutcome(this.#runToArrival(), branches.unit, branches.times);
      probe(branches, this.#play, leaves, this.#plan);
      if (this.#mustPause) yield;
    }
  }

  /** @param {number} part */
  *#walkPart(part) {
    const branches = this.#branches;
    do {
      if (isInPart(branches, part, false) === false) continue;
      this.#runs++;
      branches.run(this.#play);
      if (isInPart(branches, part, true)) {
        this.#reply.addOutcome(this.#arrive(), branches.unit, branches.times);
      }
      if (this.#mustPause) yield;
    } while (branches.advance());
    this.#reply.endOutcomes();
  }

  #endSample() {
    const branches = this.#branches;
    if (branches.roughProbability < this.#rarest) {
      this.#rarest = branches.roughProbability;
      this.#reply.add(`draws\t${stringify(branches.outline)}`);
    }
    branches.path = [];
  }

  get #mustPause() {
    return this.#runs >= this.#pauseAt || this.#reply.isFull;
  }

  /** @type {(text: string) => Move[]} */
  #beginVisit(text) {
    if (text === "") {
      this.#copy = undefined;
      this.#reply.add("from\t0\t-");
      return [{ action: undefined, share: "" }];
    }
    const { policy, views, wantsObservations } = this.#plan;
    this.#copy = this.#mask.copier(parse(text));
    this.#host.adopt(this.#copy());
    const seat = this.#host.turn();
    const points = this.#points();
    const moves = typeof policy === "string" ? this.#listedMoves() : this.#botMoves(policy.bot);
    if (this.#branches.isSampling) {
      this.#reply.add(`from\t${seat}\t${points}`);
      if (moves.length < 2) return moves.map(({ action }) => ({ action, share: "" }));
      const { action } = moves[this.#branches.randomBelow(moves.length)];
      return [{ action, share: `${moves.length} 1` }];
    }
    const isChoice = policy === "best" && moves.length > 1;
    const tellsActions = isChoice && (views !== "none" || wantsObservations);
    const actions = tellsActions ? stringify(moves.map(({ action }) => action)) : "";
    const view = isChoice && views !== "none" ? this.#view(seat) : "";
    this.#reply.add(`from\t${seat}\t${points}\t${actions}\t${view}`);
    return moves;
  }

  /** @param {number} seat */
  #view(seat) {
    if (this.#plan.views === "whole" || !this.#game.view) return stringify(this.#host.view(seat));
    return this.#mask.outline(this.#game.view(this.#host.liveState(), seat)) ?? "null";
  }

  /** @returns {Move[]} */
  #listedMoves() {
    const listed = this.#game.actions(this.#host.liveState());
    // The host says what is wrong with anything else.
    const actions = Array.isArray(listed) ? Array.from(listed, this.#frozen) : this.#host.actions();
    if (this.#plan.policy === "best") {
      return Array.from(new Set(actions), (action) => ({ action, share: "" }));
    }
    const share = actions.length > 1 ? `${actions.length} 1` : "";
    return actions.map((action) => ({ action, share }));
  }

  /** @param {any} listed */
  #frozen = (listed) => {
    if (typeof listed === "string") return listed;
    const text = stringify(listed);
    let action = this.#actions.get(text);
    if (action === undefined) {
      action = frozenCopy(listed);
      if (this.#actions.size < MAX_KNOWN_ACTIONS) this.#actions.set(text, action);
    }
    return action;
  };

  /** @type {(name: string) => Move[]} */
  #botMoves(name) {
    const host = this.#host;
    const branches = this.#branches;
    /** @type {Map<string, Move>} */
    const moves = new Map();
    /** @type {any} */
    let action;
    const ask = () => {
      host.adopt(/** @type {() => object} */ (this.#copy)());
      action = host.bot(name, this.#chance);
    };
    let leaves = 0;
    do {
      branches.run(ask);
      const text = stringify(action);
      if (!host.allows(action)) branches.stop({ Illegal: text });
      if (host.botsRemember()) branches.stop("Remembers");
      const share = `${branches.unit} ${branches.times}`;
      const known = moves.get(text);
      moves.set(text, { action, share: known ? `${known.share} ${share}` : share });
      probe(branches, ask, ++leaves, { outcomes: this.#plan.outcomes, extent: "whole" });
      if (branches.isSampling) branches.path = [];
    } while (branches.advance());
    return [...moves.values()];
  }

  /** Plays the current move once. */
  #play = () => {
    this.#events = this.#plan.wantsObservations ? [] : null;
    if (!this.#copy) return this.#host.setup(this.#plan.options, this.#chance, this.#events);
    this.#host.adopt(this.#copy());
    this.#host.step(/** @type {any} */ (this.#action), this.#chance, this.#events);
  };

  #runToArrival() {
    this.#runs++;
    this.#branches.run(this.#play);
    return this.#arrive();
  }

  /** The number of the host's state among the arrivals. @returns {number} */
  #arrive() {
    const host = this.#host;
    const reply = this.#reply;
    const scores = this.#game.scores(host.liveState());
    if (scores !== null) {
      const identity = isOneNumber(scores) ? scores[0] + 0 : `${host.scores()}`;
      return reply.numberOf(identity) ?? reply.tell(identity, `end\t${identity}`);
    }
    const points = this.#points();
    const key = this.#plan.mergesByKey ? host.mergeKey() : "";
    if (key === "" || this.#events || this.#branches.isSampling) {
      const text = this.#stateText();
      const observation = this.#observation();
      const identity = text + observation;
      return (
        reply.numberOf(identity) ??
        reply.tell(identity, `to\t${points}\t${key}\t${text}\t${observation}`)
      );
    }
    const identity = `${points} ${key}`;
    const known = reply.numberOf(identity);
    if (known === undefined)
      return reply.tell(identity, `to\t${points}\t${key}\t${this.#stateText()}`);
    if (++this.#twins <= FIRST_TWINS || this.#twins % TWIN_SPACING === 0) {
      reply.add(`twin\t${key}\t${this.#stateText()}`);
    }
    return known;
  }

  #stateText() {
    const state = this.#mask.hide(this.#host.liveState());
    const text = stringify(state);
    if (this.#checkedStates++ < CHECKED_STATES || !isData(state)) {
      const lost = findUnsaved(state).find((part) => "value" in part && part.value !== "undefined");
      if (lost) this.#branches.stop({ Lost: lost });
    }
    return text;
  }

  /** What the first seat sees after a step, if that is wanted. */
  #observation() {
    if (!this.#events) return "";
    const host = this.#host;
    const events = this.#events.filter(({ seat }) => !seat).map(({ event }) => event);
    const actions = Array.from(this.#game.actions(host.liveState()), this.#frozen);
    const view = this.#game.view ? this.#game.view(host.liveState(), 0) : host.liveState();
    return stringify({ actions, events, view: view ?? null });
  }

  /** Without a key the points are part of the state, and need not be told apart from it. */
  #points() {
    if (!this.#plan.mergesByKey || !this.#host.info.points) return "-";
    const points = this.#game.points(this.#host.liveState());
    return isOneNumber(points) ? points[0] : this.#host.points().join();
  }
}

/** The usual scores, which need none of the host's slow checks. @param {any} scores */
const isOneNumber = (scores) =>
  Array.isArray(scores) && scores.length === 1 && Number.isSafeInteger(scores[0]);
