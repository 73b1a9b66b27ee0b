import { freshSeed } from "../rng/seeds.js";
import { Chance } from "./chance.js";
import { GameError, listBriefly, within } from "./error.js";
import { readGeneratorSpec } from "./generator-spec.js";
import { brief, frozenCopy, hasLoneSurrogate, sameJson } from "./json.js";
import { failedAt, findGame, openHost, Play } from "./play.js";
import { isSeed, readReplay, WIDEST_LIMITS } from "./replay.js";
import { Runs } from "./runs.js";
import { readSave, writeSave } from "./save.js";

/** @import { Game, OptionSpecs, OptionValues } from "./define.js" */
/** @import { GeneratorSpec } from "./generator-spec.js" */
/** @import { Events } from "./host.js" */
/** @import { Json } from "./json.js" */
/** @import { Replay, ReplaySource } from "./replay.js" */
/** @import { WasmGame } from "./wasm-host.js" */

/**
 * Hears what the rules emit, once their step is complete. `seat` is set if only that seat may see it.
 * @template Event
 * @typedef {(event: Event, seat?: number) => void} Listener
 */

/**
 * A replay gets a checkpoint after 0, 16, 64, 256, … steps: a few, however long it is.
 * @param {number} steps
 */
const isCheckpoint = (steps) => steps === 0 || (steps >= 16 && /^10*$/.test(steps.toString(4)));

/**
 * One game in progress. It owns the generators and records the replay. Its faults are GameErrors.
 * @template [State=any]
 * @template [Action=any]
 * @template {OptionSpecs} [Specs=any]
 * @template [View=State]
 * @template [Event=any]
 */
export class Session {
  #play;
  #generator;
  #runs = new Runs();
  /** @type {[number, string][]} */
  #checkpoints = [];
  /** @type {Listener<Event> | undefined} */
  #onEvent;
  /** @type {unknown} */
  #failure;

  /**
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {object} [setup]
   * @param {string | number} [setup.seed] A fresh one by default.
   * @param {Partial<OptionValues<NoInfer<Specs>>> | Record<string, Json>} [setup.options]
   * @param {GeneratorSpec} [setup.generator] Replaces the game's own, salts included.
   * @param {Listener<NoInfer<Event>>} [setup.onEvent] It hears the set-up too.
   */
  constructor(game, { seed = freshSeed(), options, generator, onEvent } = {}) {
    if (!isSeed(seed) || hasLoneSurrogate(String(seed))) {
      throw new GameError("malformed", `a seed must be text or a whole number, not ${brief(seed)}`);
    }
    this.#generator = generator === undefined ? undefined : readGeneratorSpec(generator);
    this.#onEvent = onEvent;
    const events = onEvent ? [] : null;
    this.#play = new Play(
      openHost(game),
      { seed: String(seed), options, generator: this.#generator },
      events,
    );
    this.#checkpoints.push(...this.#checkpoint());
    this.#deliver(events);
  }

  /**
   * Plays a replay, and gives the session at its end or after `steps` steps. To undo, pass one
   * step fewer: the same luck then comes again. `onEvent` hears only what happens from there on.
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {ReplaySource} source
   * @param {{steps?: number, onEvent?: Listener<NoInfer<Event>>}} [settings]
   * @returns {Session<State, Action, Specs, View, Event>}
   */
  static fromReplay(game, source, { steps = Infinity, onEvent } = {}) {
    if (!(Number.isInteger(steps) || steps === Infinity) || steps < 0) {
      throw new RangeError(`steps must be a whole number of at least 0, not ${brief(steps)}`);
    }
    const replay = readReplay(source, WIDEST_LIMITS);
    const session = new Session(findGame([game], replay), replay);
    const [play, runs] = [session.#play, Runs.of(replay).cursor()(steps)];
    const take = runs.cursor();
    for (let checkpoint = 16; checkpoint <= runs.steps; checkpoint *= 4) {
      play.playAll(take(checkpoint - play.steps));
      session.#checkpoints.push(...session.#checkpoint());
    }
    play.playAll(take(Infinity));
    session.#runs = runs;
    session.#onEvent = onEvent;
    return session;
  }

  /**
   * Continues what `save` wrote, by playing its replay again, so the state's layout may have
   * changed since.
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {string | object} source
   * @param {{onEvent?: Listener<NoInfer<Event>>}} [settings]
   * @returns {Session<State, Action, Specs, View, Event>}
   */
  static resume(game, source, { onEvent } = {}) {
    const save = readSave(source);
    const session = Session.fromReplay(game, save.replay, { onEvent });
    if (sameJson(save.generators, session.#play.chance.positions())) return session;
    throw new GameError(
      "diverged",
      "the save's actions no longer lead to its generators: the rules changed and their version did not, or the save was edited",
    );
  }

  /**
   * Continues from a save's state without playing its replay. This is quick however long the game
   * is, but it trusts the save, and the state's layout must be unchanged.
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {string | object} source
   * @param {{onEvent?: Listener<NoInfer<Event>>}} [settings]
   * @returns {Session<State, Action, Specs, View, Event>}
   */
  static restore(game, source, { onEvent } = {}) {
    const save = readSave(source);
    const replay = readReplay(save.replay, WIDEST_LIMITS);
    const session = new Session(findGame([game], replay), replay);
    const play = session.#play;
    play.host.load(JSON.stringify(save.state));
    play.chance.restore(save.generators);
    play.scores = play.readScores();
    session.#runs = Runs.of(replay);
    play.steps = session.#runs.steps;
    session.#checkpoints = (replay.checkpoints ?? []).filter(([steps]) => isCheckpoint(steps));
    session.#onEvent = onEvent;
    return session;
  }

  /**
   * Plays one action. An illegal one throws and changes nothing.
   *
   * If the rules fail, the session refuses to act or save from then on. Its replay then ends with
   * the action that failed.
   * @param {Action} action
   */
  act(action) {
    this.#requireIntact();
    const [play, events] = [this.#play, this.#onEvent ? [] : null];
    const frozen = this.#freeze(action);
    let refusal;
    try {
      if (play.scores === null && play.host.allows(frozen)) {
        play.host.step(frozen, play.chance, events);
        play.scores = play.readScores();
      } else {
        refusal = play.refusal(frozen);
      }
    } catch (fault) {
      this.#failure = failedAt(play.steps, frozen, fault);
    }
    if (refusal) throw refusal;
    this.#runs.push(frozen, 1);
    if (this.#failure) throw this.#failure;
    if (isCheckpoint(++play.steps)) this.#checkpoints.push(...this.#checkpoint());
    this.#deliver(events);
  }

  /** The actions that the rules list; none once the game has ended. */
  actions() {
    return /** @type {Action[]} */ (this.#play.scores ? [] : this.#play.host.actions());
  }

  /**
   * The action that the bot `name` chooses. It is not played.
   * @param {string} [name]
   */
  botAction(name = "random") {
    this.#requireIntact();
    const { host, chance, scores, steps: step } = this.#play;
    if (!host.info.bots.includes(name)) {
      const known = listBriefly(host.info.bots);
      throw new GameError(
        "bad-options",
        `${host.info.id} has no bot ${brief(name)}; bots: ${known}`,
      );
    }
    if (scores) throw new GameError("after-end", `step ${step}: the game has ended`, { step });
    try {
      return /** @type {Action} */ (host.bot(name, Chance.forBot(chance.seed, step)));
    } catch (fault) {
      throw within(fault, `step ${step}: the bot ${name} failed`, step);
    }
  }

  /**
   * The state itself, for drawing without a copy. Only the rules may change it.
   * @returns {Readonly<State>}
   */
  state() {
    return this.#play.host.liveState();
  }

  /** A copy of what `seat` may see. */
  view(seat = 0) {
    const { host, seats } = this.#play;
    if (Number.isInteger(seat) && seat >= 0 && seat < seats)
      return /** @type {View} */ (host.view(seat));
    throw new GameError(
      "bad-options",
      `there is no seat ${brief(seat)}; seats go from 0 to ${seats - 1}`,
    );
  }

  /** Whose action is next. */
  turn() {
    const [seat, seats] = [this.#play.host.turn(), this.#play.seats];
    if (seat < seats) return seat;
    throw new GameError("rules-failed", `turn gave seat ${seat} of ${seats} seat(s)`);
  }

  /** How many play. */
  seats() {
    return this.#play.seats;
  }

  /** Each seat's score once the game has ended, and null until then. */
  scores() {
    return this.#play.scores && [...this.#play.scores];
  }

  /** How many actions have been played. */
  steps() {
    return this.#play.steps;
  }

  /** A hash of the state and the generators, the same on every platform. */
  digest() {
    return this.#play.digest();
  }

  /**
   * The replay so far, with the scores if the game has ended.
   * @returns {Replay<Action>}
   */
  replay() {
    const { host, chance, options, scores, steps } = this.#play;
    const { actions, repeats } = this.#runs;
    const needsLast = !this.#failure && this.#checkpoints.at(-1)?.[0] !== steps;
    const checkpoints = [...this.#checkpoints, ...(needsLast ? this.#checkpoint() : [])];
    const replay = {
      sameluck: 1,
      game: host.info.id,
      version: host.info.version,
      seed: chance.seed,
      options,
      generator: this.#generator,
      actions,
      repeats: repeats.some((count) => count > 1) ? repeats : undefined,
      result: scores ? { scores } : undefined,
      checkpoints: checkpoints.length > 0 ? checkpoints : undefined,
    };
    return JSON.parse(JSON.stringify(replay));
  }

  /** The session as JSON text. It holds the seed, so keep it from players of a hidden game. */
  save() {
    this.#requireIntact();
    return writeSave(this.replay(), this.#play.host.state(), this.#play.chance.positions());
  }

  #requireIntact() {
    if (this.#failure) throw within(this.#failure, "the rules failed earlier");
  }

  /** @param {unknown} action */
  #freeze(action) {
    try {
      return /** @type {Json} */ (frozenCopy(action));
    } catch (cause) {
      const step = this.#play.steps;
      const message = `step ${step}: the action is not legal: ${/** @type {Error} */ (cause).message}`;
      throw new GameError("illegal-action", message, { step, cause });
    }
  }

  /**
   * Validity never depends on checkpoints, so a state with no digest just gets none.
   * @returns {[number, string][]}
   */
  #checkpoint() {
    try {
      return [[this.#play.steps, this.#play.digest()]];
    } catch {
      return [];
    }
  }

  /** @param {Events} events */
  #deliver(events) {
    for (const { event, seat } of events ?? []) {
      this.#onEvent?.(/** @type {Event} */ (event), seat ?? undefined);
    }
  }
}
