// Plays a replay by its rules, a few milliseconds at a time. It runs in the sandbox or in the page.

// A replay may name any generator.
import "../../alea.js";
import "../../chacha20.js";
import "../../java.js";
import "../../python.js";
import "../../seedrandom.js";
import { freshGame } from "../../client/rules.js";
import { findGame } from "../../game/play.js";
import { Session } from "../../game/session.js";

/** @import { Game } from "../../game/define.js" */
/** @import { Json, JsonObject } from "../../game/json.js" */
/** @import { AnyGame } from "../../game/loading.js" */
/** @import { Replay } from "../../game/replay.js" */
/** @import { WasmGame } from "../../game/wasm-host.js" */
/** @import { Position, Projector, ReplayFrame } from "./types.js" */

/**
 * A position, with the events since the one before. A frame's `history` is left to `projectorOf`,
 * so that it need not cross from the sandbox at every step.
 * @typedef {Position & {newEvents: Json[], hasRestarted: boolean, stepsPerSecond?: number}} Progress
 */

const SLICE_MILLISECONDS = 20;
/** Nobody acts in a replay, so a long list of legal actions can be cut. */
const MOST_ACTIONS = 200;

export class Runner {
  #rules;
  #replay;
  /** @type {Session | undefined} */
  #session;
  /** With their defaults. @type {JsonObject} */
  #options = {};
  /** @type {number | undefined} */
  #stepsPerSecond;
  /** The next action's place in the replay, and how often it has been played there. */
  #next = { index: 0, played: 0 };
  /** @type {Json | undefined} */
  #lastAction;
  /** @type {Json[]} */
  #lastEvents = [];
  /** The events that no position has told of yet. @type {Json[]} */
  #newEvents = [];
  /** @type {string | undefined} */
  #failure;

  /** @param {AnyGame} rules @param {Replay} replay */
  constructor(rules, replay) {
    this.#rules = rules;
    this.#replay = replay;
  }

  /** @param {number} target @returns {Promise<Progress>} */
  async advance(target) {
    const kept = this.#session && this.#session.steps() <= target ? this.#session : undefined;
    const session = kept ?? (await this.#restart());
    const until = performance.now() + SLICE_MILLISECONDS;
    while (session.steps() < target && !this.#failure) {
      this.#step(session);
      if (performance.now() >= until) break;
    }
    const step = session.steps();
    const failure = step < target ? this.#failure : undefined;
    return {
      step,
      scores: session.scores(),
      failure,
      frame: step === target || failure ? this.#frameOf(session) : undefined,
      newEvents: this.#newEvents.splice(0),
      hasRestarted: !kept,
      stepsPerSecond: this.#stepsPerSecond,
    };
  }

  async #restart() {
    const { seed, options, generator } = this.#replay;
    const game = findGame([await freshGame(this.#rules)], this.#replay);
    this.#stepsPerSecond = paceOf(game);
    this.#next = { index: 0, played: 0 };
    this.#lastAction = undefined;
    this.#lastEvents = [];
    this.#newEvents = [];
    this.#failure = undefined;
    /** @type {(event: Json, seat?: number) => void} */
    const onEvent = (event, seat) => {
      if (seat) return;
      this.#lastEvents.push(event);
      this.#newEvents.push(event);
    };
    this.#session = new Session(game, { seed, options, generator, onEvent, watchState: false });
    this.#options = this.#session.replay().options ?? {};
    return this.#session;
  }

  /** @param {Session} session */
  #step(session) {
    const { actions, repeats } = this.#replay;
    const { index, played } = this.#next;
    this.#lastEvents = [];
    try {
      session.act(actions[index]);
    } catch (error) {
      this.#failure = /** @type {Error} */ (error).message;
      return;
    }
    this.#lastAction = actions[index];
    const isUsedUp = played + 1 === (repeats?.[index] ?? 1);
    this.#next = isUsedUp ? { index: index + 1, played: 0 } : { index, played: played + 1 };
  }

  /** @param {Session} session @returns {ReplayFrame} */
  #frameOf(session) {
    const game = session.game();
    const state = session.state();
    const scores = session.scores();
    const turn = scores ? 0 : session.turn();
    return {
      step: session.steps(),
      options: this.#options,
      state,
      view: "openHost" in game || "view" in game ? session.view() : state,
      action: this.#lastAction,
      events: this.#lastEvents,
      history: [],
      turn,
      actions: turn ? [] : session.actions().slice(0, MOST_ACTIONS),
      scores,
    };
  }
}

/** @param {Game | WasmGame} game */
function paceOf(game) {
  const { ticksPerSecond } = "openHost" in game ? game.openHost().info : game;
  return typeof ticksPerSecond === "number" ? ticksPerSecond : undefined;
}

/**
 * A projector over a runner, wherever that runs.
 * @param {(target: number) => Promise<Progress>} advance
 * @returns {Promise<Projector>}
 */
export async function projectorOf(advance) {
  let { newEvents: history, stepsPerSecond } = await advance(0);
  return {
    stepsPerSecond,
    async advance(target) {
      const { step, scores, failure, frame, newEvents, hasRestarted } = await advance(target);
      if (hasRestarted) history = [];
      if (newEvents.length > 0) history = history.concat(newEvents);
      return { step, scores, failure, frame: frame && { ...frame, history } };
    },
  };
}
