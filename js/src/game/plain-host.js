import { GameError } from "./error.js";
import { readGameInfo } from "./game-info.js";
import { readGeneratorSpec } from "./generator-spec.js";
import { brief, frozenCopy, isPlainObject, sameJson, sameTypes } from "./json.js";
import { createLuck } from "./luck.js";

/** @import { Emit, Game } from "./define.js" */
/** @import { Events, Host } from "./host.js" */
/** @import { Json, JsonObject } from "./json.js" */
/** @import { Draws, Gate, Luck } from "./luck.js" */

/** @typedef {{draws: Draws}} HasDraws */

const ignore = () => {};

/** Engines name it differently, and give it no type of its own. @param {any} error */
const isStackOverflow = (error) =>
  error instanceof Error &&
  /^(Maximum call stack size exceeded|too much recursion)/.test(error.message);

/** @param {string} message */
const failed = (message) => new GameError("rules-failed", message);

/** @param {unknown} value */
const jsonCopy = (value) => JSON.parse(JSON.stringify(value) ?? "null");

/**
 * Runs rules that are a JavaScript object, and holds them to the contract.
 * @implements {Host}
 */
export class PlainHost {
  #game;
  /** @type {any} */
  #state;
  /** @type {Gate} */
  #gate = { open: false };
  /** @type {WeakMap<Draws, Luck>} */
  #lucks = new WeakMap();
  /** @type {Map<string, object>} */
  #memories = new Map();

  /** @param {Game} game */
  constructor(game) {
    this.info = readGameInfo(game);
    this.#game = game;
  }

  /** @param {JsonObject} options */
  table(options) {
    return this.#guard(() => {
      const { seats = 1, generator = "sfc32" } = this.#game;
      const count = typeof seats === "function" ? seats.call(this.#game, options) : seats;
      const spec =
        typeof generator === "function" ? generator.call(this.#game, options) : generator;
      const stake = this.#game.stake?.(options) ?? null;
      return {
        seats: requireCount("seats", count),
        generator: readGeneratorSpec(spec),
        stake: stake === null ? null : requireCount("stake", stake),
      };
    });
  }

  /** @param {string} date */
  daily(date) {
    return this.#guard(() => {
      const options = this.#game.daily ? this.#game.daily(date) : {};
      if (!isPlainObject(options)) throw failed(`daily must return options, not ${brief(options)}`);
      return /** @type {JsonObject} */ (frozenCopy(options));
    });
  }

  /**
   * @param {JsonObject} options
   * @param {HasDraws} chance
   * @param {Events} events
   */
  setup(options, chance, events) {
    this.#memories.clear();
    this.#guard(() => {
      const state = this.#game.setup(this.#openLuck(chance), options, emitter(events));
      if (!isPlainObject(state))
        throw failed(`setup must return a plain object, not ${brief(state)}`);
      this.#state = state;
    });
  }

  liveState() {
    return this.#state;
  }

  state() {
    return this.#guard(() => JSON.stringify(this.#state));
  }

  /** @param {string} stateJson */
  load(stateJson) {
    const state = this.#guard(() => JSON.parse(stateJson));
    if (!isPlainObject(state)) throw failed(`a state is an object, not ${brief(state)}`);
    this.#state = state;
  }

  /** @param {number} seat */
  view(seat) {
    return this.#guard(() => jsonCopy(this.#view(seat)));
  }

  turn() {
    return this.#guard(() => this.#turn());
  }

  scores() {
    return this.#guard(() => {
      const scores = this.#game.scores(this.#state);
      if (scores === null) return null;
      if (Array.isArray(scores) && [...scores].every(Number.isSafeInteger)) return jsonCopy(scores);
      throw failed(`scores must return null or a list of whole numbers, not ${brief(scores)}`);
    });
  }

  actions() {
    return this.#guard(() => [...this.#listed()].map(frozenCopy));
  }

  /** @param {Json} action */
  allows(action) {
    return this.#guard(() => this.#allows(action));
  }

  /**
   * @param {Json} action
   * @param {HasDraws} chance
   * @param {Events} events
   */
  step(action, chance, events) {
    this.#guard(() => {
      const next = this.#game.step(this.#state, action, this.#openLuck(chance), emitter(events));
      this.#accept("step", next);
    });
  }

  /**
   * @param {readonly Json[]} actions
   * @param {readonly number[]} repeats
   * @param {HasDraws} chance
   * @param {{steps: number}} progress
   */
  play(actions, repeats, chance, progress) {
    this.#guard(() => {
      const luck = this.#openLuck(chance);
      this.#gate.open = false;
      for (let run = 0; run < actions.length; run++) {
        const action = actions[run];
        for (let left = repeats[run]; left > 0; left--) {
          if (!this.#allows(action) || !this.#playOn(action, luck, progress)) return;
        }
      }
    });
  }

  /**
   * Like `play`, by the bot `random`, unless the game has its own of that name.
   * @param {(played: number, count: number) => number} pick The index of the bot's action.
   * @param {number} limit
   * @param {HasDraws} chance
   * @param {{steps: number}} progress
   */
  playRandomly(pick, limit, chance, progress) {
    if (Object.hasOwn(this.#game.bots ?? {}, "random")) return;
    this.#guard(() => {
      const luck = this.#openLuck(chance);
      this.#gate.open = false;
      for (let played = 0; played < limit; played++) {
        const listed = this.#listed();
        if (listed.length === 0) return;
        const action = frozenCopy(listed[pick(played, listed.length)]);
        if (this.#game.allows && !this.#allows(action)) return;
        if (!this.#playOn(action, luck, progress)) return;
      }
    });
  }

  /**
   * One step of a batch. True if the game goes on.
   * @param {Json} action
   * @param {Luck} luck
   * @param {{steps: number}} progress
   */
  #playOn(action, luck, progress) {
    const game = this.#game;
    const gate = this.#gate;
    gate.open = true;
    const next = game.step(this.#state, action, luck, ignore);
    gate.open = false;
    if (next !== undefined) this.#accept("step", next);
    const goesOn = game.scores(this.#state) === null;
    if (gate.fault) return false;
    progress.steps++;
    return goesOn;
  }

  /**
   * False if the game has no `redeal`.
   * @param {number} seat
   * @param {HasDraws} chance
   */
  redeal(seat, chance) {
    return this.#guard(() => {
      if (!this.#game.redeal) return false;
      this.#accept("redeal", this.#game.redeal(this.#state, seat, this.#openLuck(chance)));
      return true;
    });
  }

  /**
   * @param {string} name
   * @param {HasDraws} chance
   * @returns {Json}
   */
  bot(name, chance) {
    return this.#guard(() => {
      const bots = this.#game.bots;
      const listed = this.#listed();
      if (!bots || !Object.hasOwn(bots, name)) {
        if (listed.length === 0) throw failed("the game runs, and lists no action");
        return frozenCopy(this.#openLuck(chance).pick(listed));
      }
      const seat = this.#turn();
      const key = `${seat} ${name}`;
      if (!this.#memories.has(key)) this.#memories.set(key, {});
      // Copies, so that a bot that sorts its hand or its choices changes no game.
      const [view, actions] = [jsonCopy(this.#view(seat)), jsonCopy(listed)];
      return frozenCopy(bots[name](view, actions, this.#openLuck(chance), this.#memories.get(key)));
    });
  }

  /** Whether a bot has written to its memory since `setup`. */
  botsRemember() {
    return [...this.#memories.values()].some((memory) => Reflect.ownKeys(memory).length > 0);
  }

  /**
   * Runs the rules, and turns whatever they throw into a GameError.
   * @template T
   * @param {() => T} rules
   * @returns {T}
   */
  #guard(rules) {
    const gate = this.#gate;
    try {
      const result = rules();
      if (gate.fault) throw gate.fault;
      return result;
    } catch (thrown) {
      const cause = gate.fault ?? thrown;
      if (cause instanceof GameError && cause.reason === "rules-failed") throw cause;
      if (isStackOverflow(thrown)) {
        throw new GameError("over-limit", "the rules recursed too deeply", { cause: thrown });
      }
      const text = cause instanceof Error ? String(cause) : `threw ${brief(cause)}`;
      throw new GameError("rules-failed", gate.fault?.message ?? text, { cause });
    } finally {
      gate.open = false;
      gate.fault = undefined;
    }
  }

  /** @param {HasDraws} chance */
  #openLuck({ draws }) {
    let luck = this.#lucks.get(draws);
    if (!luck) {
      luck = createLuck(draws, this.#gate);
      this.#lucks.set(draws, luck);
    }
    this.#gate.open = true;
    return luck;
  }

  /**
   * @param {string} source
   * @param {unknown} next
   */
  #accept(source, next) {
    if (next === undefined) return;
    if (!isPlainObject(next)) {
      throw failed(`${source} must return nothing or the next state, not ${brief(next)}`);
    }
    this.#state = next;
  }

  #listed() {
    const listed = this.#game.actions(this.#state);
    if (!Array.isArray(listed)) throw failed(`actions must return a list, not ${brief(listed)}`);
    return listed;
  }

  /** @param {Json} action */
  #allows(action) {
    const listed = this.#listed();
    if (!this.#game.allows) {
      if (typeof action !== "object") return listed.includes(action);
      return listed.some((candidate) => sameJson(candidate, action));
    }
    if (!listed.some((sample) => sameTypes(sample, action))) return false;
    try {
      return Boolean(this.#game.allows(this.#state, action));
    } catch (error) {
      if (isStackOverflow(error)) throw error;
      return false;
    }
  }

  #turn() {
    return this.#game.turn ? requireCount("turn", this.#game.turn(this.#state)) : 0;
  }

  /** @param {number} seat */
  #view(seat) {
    return this.#game.view ? this.#game.view(this.#state, seat) : this.#state;
  }
}

/**
 * @param {string} source
 * @param {number} value
 */
function requireCount(source, value) {
  if (Number.isSafeInteger(value) && value >= 0) return Math.abs(value);
  throw failed(`${source} must be a whole number of at least 0, not ${brief(value)}`);
}

/**
 * @param {Events} events
 * @returns {Emit}
 */
function emitter(events) {
  if (!events) return ignore;
  return (event, seat) => {
    const only = seat == null ? null : requireCount("an event's seat", seat);
    events.push({ event: jsonCopy(event), seat: only });
  };
}
