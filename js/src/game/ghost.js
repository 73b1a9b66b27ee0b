import { isLoader } from "./loading.js";
import { findGame, openHost, Play } from "./play.js";
import { readReplay } from "./replay.js";
import { Runs } from "./runs.js";
import { sealOf } from "./seal.js";

/** @import { Game } from "./define.js" */
/** @import { AnyGame } from "./loading.js" */
/** @import { Replay, ReplaySource } from "./replay.js" */
/** @import { WasmGame } from "./wasm-host.js" */

/** A recorded run that plays a step at a time, beside the live game. It records nothing. */
export class Ghost {
  #game;
  #play;
  #take;
  #length;

  /**
   * A sealed game is loaded again, so the ghost shares no module with the live game, and neither
   * does a WebAssembly game. Plain rules share theirs, and must keep nothing in them.
   * @param {AnyGame} game A game, or its loader.
   * @param {ReplaySource} source
   */
  static async load(game, source) {
    const fresh = isLoader(game) ? await game() : ((await sealOf(game)?.load()) ?? game);
    return new Ghost(fresh, readReplay(source));
  }

  /**
   * @private
   * @param {Game | WasmGame} game
   * @param {Replay} replay
   */
  constructor(game, replay) {
    const runs = Runs.of(replay);
    this.#game = findGame([game], replay);
    this.#play = new Play(openHost(game), replay, null);
    this.#take = runs.cursor();
    this.#length = runs.steps;
  }

  /** Plays the next steps, as far as the run goes. Gives whether any are left. */
  step(count = 1) {
    this.#play.playAll(this.#take(count));
    return this.#play.steps < this.#length;
  }

  /** How many steps it has played. */
  steps() {
    return this.#play.steps;
  }

  /** Its own copy of the game, with the named exports of sealed rules. @returns {any} */
  game() {
    return this.#game;
  }

  /** For reading only. @returns {any} */
  state() {
    return this.#play.host.liveState();
  }

  /** @returns {any} */
  view(seat = 0) {
    return this.#play.host.view(seat);
  }

  scores() {
    return this.#play.scores && [...this.#play.scores];
  }
}
