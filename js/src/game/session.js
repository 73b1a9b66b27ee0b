import { freshSeed } from "../rng/seeds.js";
import { Chance } from "./chance.js";
import { GameError, listBriefly, within } from "./error.js";
import { readGeneratorSpec } from "./generator-spec.js";
import { brief, frozenCopy, hasLoneSurrogate } from "./json.js";
import { isLoader, withFreshGames } from "./loading.js";
import { failedAt, findGame, openHost, Play } from "./play.js";
import { isCheckpoint, Recording } from "./recording.js";
import { isSeed, readReplay, WIDEST_LIMITS } from "./replay.js";
import { Runs } from "./runs.js";
import { leadsTo, loadState, readSave, writeSave } from "./save.js";
import { sealOf } from "./seal.js";
import { TamperGuard } from "./tamper-guard.js";

/** @import { Loader, SealedGame } from "../sealed.js" */
/** @import { Positions } from "./chance.js" */
/** @import { Game, OptionSpecs, OptionValues } from "./define.js" */
/** @import { GeneratorSpec } from "./generator-spec.js" */
/** @import { Events } from "./host.js" */
/** @import { Json } from "./json.js" */
/** @import { AnyGame, Work } from "./loading.js" */
/** @import { Replay, ReplaySource } from "./replay.js" */
/** @import { WasmGame } from "./wasm-host.js" */

/**
 * Hears what the rules emit, once their step is complete. `seat` is set if only that seat may see it.
 * @template Event
 * @typedef {(event: Event, seat?: number) => void} Listener
 */

/**
 * `watchState` makes the next step throw if anything but the rules has changed the state, or a
 * variable of a sealed game's modules. It is for development, and is on under `vite dev`.
 * @template Event
 * @typedef {{onEvent?: Listener<Event>, watchState?: boolean}} Settings
 */

/**
 * A moment of one session, for its `rewind`.
 * @typedef {{readonly steps: number}} Snapshot
 */

/**
 * One game in progress. It owns the generators and records the replay. Its faults are GameErrors.
 * @template [State=any]
 * @template [Action=any]
 * @template {OptionSpecs} [Specs=any]
 * @template [View=State]
 * @template [Event=any]
 */
export class Session {
  #game;
  #play;
  #generator;
  #recording = new Recording();
  /** @type {Listener<Event> | undefined} */
  #onEvent;
  /** @type {TamperGuard | undefined} */
  #tamperGuard;
  /** @type {unknown} */
  #failure;
  /** How many rewinds are waiting for their game to load. */
  #pendingRewinds = 0;
  /** @type {WeakMap<Snapshot, {recording: Recording, state: unknown, generators: Positions, scores: number[] | null}>} */
  #moments = new WeakMap();

  /**
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {object} [setup]
   * @param {string | number} [setup.seed] A fresh one by default.
   * @param {Partial<OptionValues<NoInfer<Specs>>> | Record<string, Json>} [setup.options]
   * @param {GeneratorSpec} [setup.generator] Replaces the game's own, salts included.
   * @param {Listener<NoInfer<Event>>} [setup.onEvent] It hears the set-up too.
   * @param {boolean} [setup.watchState] Makes the next step throw if anything but the rules has
   *   changed the state. It is for development, and is on under `vite dev`.
   */
  constructor(game, { seed = freshSeed(), options, generator, onEvent, watchState } = {}) {
    if (!isSeed(seed) || hasLoneSurrogate(String(seed))) {
      throw new GameError("malformed", `a seed must be text or a whole number, not ${brief(seed)}`);
    }
    this.#game = game;
    this.#generator = generator === undefined ? undefined : readGeneratorSpec(generator);
    const events = onEvent ? [] : null;
    this.#play = new Play(
      openHost(game),
      { seed: String(seed), options, generator: this.#generator },
      events,
    );
    this.#recording.addCheckpoint(this.#play);
    this.#begin({ onEvent, watchState });
    this.#deliver(events);
  }

  /**
   * Plays a replay, and gives the session at its end or after `steps` steps. `onEvent` hears only
   * what happens from there on.
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @overload
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {ReplaySource} source
   * @param {Settings<NoInfer<Event>> & {steps?: number}} [settings]
   * @returns {Session<State, Action, Specs, View, Event>}
   */
  /**
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @overload
   * @param {Loader<State, Action, Specs, View, Event>} game
   * @param {ReplaySource} source
   * @param {Settings<NoInfer<Event>> & {steps?: number}} [settings]
   * @returns {Promise<Session<State, Action, Specs, View, Event>>}
   */
  /**
   * @param {AnyGame} game
   * @param {ReplaySource} source
   * @param {Settings<any> & {steps?: number}} [settings]
   */
  static fromReplay(game, source, settings = {}) {
    return withFreshGames(isLoader(game), Session.#replaying(game, source, settings));
  }

  /**
   * Continues what `save` wrote, by playing its replay again, so the state's layout may have
   * changed since.
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @overload
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {string | object} source
   * @param {Settings<NoInfer<Event>>} [settings]
   * @returns {Session<State, Action, Specs, View, Event>}
   */
  /**
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @overload
   * @param {Loader<State, Action, Specs, View, Event>} game
   * @param {string | object} source
   * @param {Settings<NoInfer<Event>>} [settings]
   * @returns {Promise<Session<State, Action, Specs, View, Event>>}
   */
  /**
   * @param {AnyGame} game
   * @param {string | object} source
   * @param {Settings<any>} [settings]
   */
  static resume(game, source, settings = {}) {
    return withFreshGames(isLoader(game), Session.#resuming(game, source, settings));
  }

  /**
   * Continues from a save's state without playing its replay. It trusts the save, and the state's
   * layout must be unchanged. A save that holds no state is resumed.
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @overload
   * @param {Game<State, Action, Specs, View, Event> | WasmGame} game
   * @param {string | object} source
   * @param {Settings<NoInfer<Event>>} [settings]
   * @returns {Session<State, Action, Specs, View, Event>}
   */
  /**
   * @template State, Action, View, Event
   * @template {OptionSpecs} Specs
   * @overload
   * @param {Loader<State, Action, Specs, View, Event>} game
   * @param {string | object} source
   * @param {Settings<NoInfer<Event>>} [settings]
   * @returns {Promise<Session<State, Action, Specs, View, Event>>}
   */
  /**
   * @param {AnyGame} game
   * @param {string | object} source
   * @param {Settings<any>} [settings]
   */
  static restore(game, source, settings = {}) {
    return withFreshGames(isLoader(game), Session.#restoring(game, source, settings));
  }

  /** @type {(game: AnyGame, source: ReplaySource, settings: Settings<any> & {steps?: number}) => Work<Session>} */
  static *#replaying(game, source, { steps = Infinity, ...settings }) {
    if (!(Number.isInteger(steps) || steps === Infinity) || steps < 0) {
      throw new RangeError(`steps must be a whole number of at least 0, not ${brief(steps)}`);
    }
    const replay = readReplay(source, WIDEST_LIMITS);
    const session = new Session(findGame([yield game], replay), { ...replay, watchState: false });
    session.#recording.playAll(session.#play, Runs.of(replay).cursor()(steps));
    return session.#begin(settings);
  }

  /** @type {(game: AnyGame, source: string | object, settings: Settings<any>) => Work<Session>} */
  static *#resuming(game, source, { onEvent, watchState }) {
    const save = readSave(source);
    const session = yield* Session.#replaying(game, save.replay, { onEvent, watchState });
    if (leadsTo(session.#play, save)) return session;
    throw new GameError(
      "diverged",
      "the save's actions no longer lead to its generators: the rules changed and their version did not, or the save was edited",
    );
  }

  /** @type {(game: AnyGame, source: string | object, settings: Settings<any>) => Work<Session>} */
  static *#restoring(game, source, settings) {
    const save = readSave(source);
    // A Rust state may have fields that no save holds.
    const isModule = "openHost" in Object(game);
    if (save.state === undefined || isModule || isLoader(game) || sealOf(game)) {
      return yield* Session.#resuming(game, source, settings);
    }
    const replay = readReplay(save.replay, WIDEST_LIMITS);
    const session = new Session(findGame([game], replay), { ...replay, watchState: false });
    session.#recording = loadState(session.#play, save, replay);
    return session.#begin(settings);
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
    this.#tamperGuard?.requireUnchanged(this.#play);
    const play = this.#play;
    const events = this.#onEvent ? [] : null;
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
    if (refusal) {
      this.#tamperGuard?.remember(play);
      throw refusal;
    }
    this.#recording.push(frozen);
    if (this.#failure) throw this.#failure;
    play.steps++;
    if (isCheckpoint(play.steps)) this.#recording.addCheckpoint(this.#play);
    this.#tamperGuard?.remember(play);
    this.#deliver(events);
  }

  /**
   * This moment, for `rewind`. It costs one copy of the state, however long the game is.
   * @returns {Snapshot}
   */
  snapshot() {
    this.#requireIntact();
    const { host, chance, scores, steps } = this.#play;
    const snapshot = Object.freeze({ steps });
    const recording = this.#recording.copy();
    this.#moments.set(snapshot, {
      recording,
      state: host.copy(),
      generators: chance.positions(),
      scores,
    });
    return snapshot;
  }

  /**
   * Takes the state, the generators and the recording to a snapshot of this session, as often as
   * you like. The same luck then comes again. Call `state()` anew afterwards.
   *
   * A state that cannot be copied is played again from its start. For a sealed game that is always
   * so, and the result is a promise. Until that is settled, the session refuses to act or save.
   * @param {Snapshot} snapshot
   * @param {Loader} [load] A sealed game's loader; by default, the one that it came from.
   * @returns {void | Promise<void>}
   */
  rewind(snapshot, load = sealOf(this.#game)?.load) {
    if (!load) return withFreshGames(false, this.#rewinding(snapshot, this.#game));
    this.#pendingRewinds++;
    return withFreshGames(true, this.#rewinding(snapshot, load)).finally(() => {
      this.#pendingRewinds--;
    });
  }

  /** @type {(snapshot: Snapshot, source: AnyGame) => Work<void>} */
  *#rewinding(snapshot, source) {
    const moment = this.#moments.get(snapshot);
    if (!moment) throw new TypeError("rewind takes what this session's snapshot() gave");
    const { host, chance, options } = this.#play;
    if (moment.state === undefined) {
      const game = findGame([yield source], { game: host.info.id, version: host.info.version });
      const play = new Play(
        openHost(game),
        { seed: chance.seed, options, generator: this.#generator },
        null,
      );
      play.playAll(moment.recording.runs());
      this.#game = game;
      this.#play = play;
    } else {
      host.paste(moment.state);
      chance.restore(moment.generators);
      this.#play.steps = snapshot.steps;
      this.#play.scores = moment.scores;
    }
    this.#recording = moment.recording.copy();
    this.#failure = undefined;
    this.#tamperGuard?.remember(this.#play);
  }

  /**
   * The game that is being played. A sealed one carries the named exports of the modules that this
   * state belongs to.
   */
  game() {
    return /** @type {SealedGame<State, Action, Specs, View, Event>} */ (this.#game);
  }

  /** The actions that the rules list; none once the game has ended. */
  actions() {
    return /** @type {Action[]} */ (this.#play.scores ? [] : this.#ask((host) => host.actions()));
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
      return /** @type {Action} */ (
        this.#ask(() => host.bot(name, Chance.forBot(chance.seed, step)))
      );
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
    const { seats } = this.#play;
    if (Number.isInteger(seat) && seat >= 0 && seat < seats) {
      return /** @type {View} */ (this.#ask((host) => host.view(seat)));
    }
    throw new GameError(
      "bad-options",
      `there is no seat ${brief(seat)}; seats go from 0 to ${seats - 1}`,
    );
  }

  /** Whose action is next. */
  turn() {
    const seat = this.#ask((host) => host.turn());
    const { seats } = this.#play;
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
    return this.#ask(() => this.#play.digest());
  }

  /**
   * The replay so far, with the scores if the game has ended.
   * @returns {Replay<Action>}
   */
  replay() {
    const settings = { generator: this.#generator, hasFailed: Boolean(this.#failure) };
    return this.#ask(() => this.#recording.toReplay(this.#play, settings));
  }

  /**
   * The session as JSON text. It holds the seed, so keep it from players of a hidden game. A state
   * that JSON would not bring back whole is left out, and comes back by replay.
   */
  save() {
    this.#requireIntact();
    const { host, chance } = this.#play;
    return writeSave(this.replay(), host.loss() ? undefined : host.state(), chance.positions());
  }

  /** @param {Settings<Event>} settings */
  #begin({ onEvent, watchState }) {
    this.#onEvent = onEvent;
    this.#tamperGuard = TamperGuard.for(watchState);
    this.#tamperGuard?.remember(this.#play);
    return this;
  }

  /**
   * Every call into the rules other than a step goes through here, so that a cache which it fills
   * is not blamed on the page.
   * @template T
   * @param {(host: Play["host"]) => T} question
   */
  #ask(question) {
    const play = this.#play;
    if (!this.#tamperGuard) return question(play.host);
    return this.#tamperGuard.ask(play, () => question(play.host));
  }

  #requireIntact() {
    if (this.#pendingRewinds > 0) {
      throw new TypeError("this session is being rewound: await the promise that rewind() gave");
    }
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

  /** @param {Events} events */
  #deliver(events) {
    for (const { event, seat } of events ?? []) {
      this.#onEvent?.(/** @type {Event} */ (event), seat ?? undefined);
    }
  }
}
