import { copyState } from "../state/copy.js";
import { isObject } from "../state/parts.js";
import { isData, lossOf } from "../state/unsaved.js";
import { GameError } from "./error.js";
import { readGameInfo } from "./game-info.js";
import { readGeneratorSpec } from "./generator-spec.js";
import { brief, canonical, frozenCopy, isPlainObject, sameJson, sameTypes } from "./json.js";
import { createLuck } from "./luck.js";
import { sealOf } from "./seal.js";

/** @import { Emit, Game } from "./define.js" */
/** @import { Events, Host } from "./host.js" */
/** @import { Json, JsonObject } from "./json.js" */
/** @import { Draws, Gate, Luck } from "./luck.js" */

/** @typedef {{draws: Draws}} HasDraws */

const ignore = Object.freeze(() => {});

/**
 * Engines give a stack overflow no class of its own, so only its message tells.
 * @param {any} error
 */
const isStackOverflow = (error) =>
  error instanceof Error &&
  /^(Maximum call stack size exceeded|too much recursion)/.test(error.message);

/** @param {string} message */
const failed = (message) => new GameError("rules-failed", message);

/** @param {unknown} value */
const jsonCopy = (value) => JSON.parse(JSON.stringify(value) ?? "null");

/** @type {(value: unknown) => boolean} */
const isWholeList = (value) => Array.isArray(value) && [...value].every(Number.isSafeInteger);

/** @param {number} number */
const withoutMinusZero = (number) => number + 0;

/**
 * Runs rules that are a JavaScript object, plain or sealed, and holds them to the contract.
 * @implements {Host}
 */
export class PlainHost {
  #game;
  #seal;
  /** @type {any} */
  #state;
  /** @type {Gate} */
  #gate;
  /** @type {WeakMap<Draws, Luck>} */
  #lucks = new WeakMap();
  /** @type {Map<string, object>} */
  #memories = new Map();

  /** @param {Game} game */
  constructor(game) {
    this.#seal = sealOf(game);
    this.#game = /** @type {Game} */ (this.#seal?.rules ?? game);
    this.info = readGameInfo(this.#game);
    this.#gate = { open: false, hidesSeed: this.info.hidden, fault: undefined };
  }

  /** @param {JsonObject} options */
  conditions(options) {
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
    if (this.#seal?.isTaken) {
      throw new TypeError(
        "this sealed game has had its session, and its modules remember that: call the loader for each session, and give the loader itself to verify",
      );
    }
    if (this.#seal) this.#seal.isTaken = true;
    this.#memories.clear();
    this.#guard(() => {
      this.#seal?.begin?.(chance.draws.seed());
      const state = this.#game.setup(this.#openLuck(chance), options, emitter(events));
      if (!this.#isState(state)) {
        const wanted = this.#seal ? "an object" : "a plain object";
        const advice = isObject(state) && !this.#seal ? "; a sealed game's may be any object" : "";
        throw failed(`setup must return ${wanted}, not ${brief(state)}${advice}`);
      }
      this.#state = state;
    });
  }

  liveState() {
    return this.#state;
  }

  /** The top-level variables of a sealed game's modules, by name. */
  liveVariables() {
    return this.#seal?.variables?.();
  }

  state() {
    return this.#guard(() => JSON.stringify(this.#state));
  }

  fingerprint() {
    const game = /** @type {any} */ (this.#game);
    const seal = this.#seal;
    if (!seal) return this.state();
    return this.#guard(() =>
      canonical(
        typeof game.fingerprint === "function"
          ? game.fingerprint(this.#state)
          : seal.hashState(this.#state),
      ),
    );
  }

  loss() {
    if (this.#seal) return "the game is sealed, and its modules may keep state of their own";
    return this.#guard(() => lossOf(this.#state, { exactly: true }));
  }

  copy() {
    return this.#seal ? undefined : copyState(this.#state);
  }

  /** @param {object} copy */
  paste(copy) {
    this.#state = copyState(copy);
  }

  /** Takes `state` itself, and no copy. @param {object} state */
  adopt(state) {
    this.#state = state;
  }

  /** @param {string} stateJson */
  load(stateJson) {
    if (this.#seal) throw failed(`a state cannot be loaded, since ${this.loss()}`);
    const state = this.#guard(() => JSON.parse(stateJson));
    if (!isPlainObject(state)) throw failed(`a state is an object, not ${brief(state)}`);
    this.#state = state;
  }

  /** @param {number} seat */
  view(seat) {
    return this.#guard(() => {
      const loss = this.#hasLiveView() && lossOf(this.#state);
      if (loss) throw failed(`the game has no view, and its state is not JSON: ${loss}`);
      return jsonCopy(this.#view(seat));
    });
  }

  turn() {
    return this.#guard(() => this.#turn());
  }

  scores() {
    return this.#guard(() => {
      const scores = this.#game.scores(this.#state);
      if (scores === null) return null;
      if (isWholeList(scores)) return Array.from(scores, withoutMinusZero);
      throw failed(`scores must return null or a list of whole numbers, not ${brief(scores)}`);
    });
  }

  tiebreak() {
    return this.#guard(() => {
      const tiebreak = /** @type {any} */ (this.#game).tiebreak(this.#state);
      if (Number.isSafeInteger(tiebreak)) return tiebreak;
      throw failed(`tiebreak must return a whole number, not ${brief(tiebreak)}`);
    });
  }

  /** @returns {number[]} */
  points() {
    return this.#guard(() => {
      const points = /** @type {any} */ (this.#game).points(this.#state);
      if (isWholeList(points)) return Array.from(points, withoutMinusZero);
      throw failed(`points must return a list of whole numbers, not ${brief(points)}`);
    });
  }

  mergeKey() {
    return this.#guard(() => {
      const key = /** @type {any} */ (this.#game).mergeKey(this.#state);
      const text = JSON.stringify(key);
      if (text !== undefined && isData(key)) return text;
      throw failed(`mergeKey must return JSON data, and ${lossOf(key)?.replace("state", "key")}`);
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
      // The bot gets copies, so that sorting its hand or its choices does not change the game.
      const view = this.#hasLiveView() ? this.#state : jsonCopy(this.#view(seat));
      const actions = jsonCopy(listed);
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
    if (!this.#isState(next)) {
      throw failed(`${source} must return nothing or the next state, not ${brief(next)}`);
    }
    this.#state = next;
  }

  /** @param {unknown} value */
  #isState(value) {
    return this.#seal ? isObject(value) && !(value instanceof Promise) : isPlainObject(value);
  }

  /** Whether the view is a state that JSON may be unable to copy. */
  #hasLiveView() {
    return this.#seal !== undefined && !this.#game.view;
  }

  #listed() {
    const listed = this.#game.actions(this.#state);
    if (!Array.isArray(listed)) throw failed(`actions must return a list, not ${brief(listed)}`);
    return listed;
  }

  /** @param {Json} action */
  #allows(action) {
    const game = /** @type {any} */ (this.#game);
    if (!game.allows) {
      const listed = this.#listed();
      if (typeof action !== "object") return listed.includes(action);
      return listed.some((candidate) => sameJson(candidate, action));
    }
    const asksGame = typeof game.isAction === "function";
    if (!asksGame && !this.#listed().some((sample) => sameTypes(sample, action))) return false;
    try {
      return Boolean((!asksGame || game.isAction(action)) && game.allows(this.#state, action));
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
