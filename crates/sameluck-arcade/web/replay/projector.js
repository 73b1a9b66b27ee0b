// Plays a film on a game's element, under the viewer's controls.

import { byId } from "../dom.js";

/** @import { GameElement } from "/sameluck/elements/shell/element.js" */
/** @import { Film } from "./film.js" */

const toggle = byId("toggle");
const scrubber = byId("scrubber", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);

export class Projector {
  #game;
  #film;
  #step = 0;
  /** Where the scrubber has been moved to. @type {number | undefined} */
  #wanted;
  #isPlaying = false;
  #isRunning = false;
  #wake = () => {};

  /**
   * Takes over the controls.
   * @param {GameElement} game
   * @param {Film} film
   */
  constructor(game, film) {
    this.#game = game;
    this.#film = film;
    scrubber.max = `${film.steps}`;
    toggle.onclick = () => this.setPlaying(!this.#isPlaying);
    scrubber.oninput = () => {
      this.#wanted = scrubber.valueAsNumber;
      this.setPlaying(false);
    };
    speed.onchange = () => this.#wake();
    this.#showPosition();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.#isPlaying = isPlaying;
    if (isPlaying && (this.#wanted ?? this.#step) === this.#film.steps) this.#wanted = 0;
    toggle.textContent = isPlaying ? "Pause" : "Play";
    this.#wake();
    if (!this.#isRunning) this.#run();
  }

  /** One frame at a time, so that a jump never lands in the middle of an animation. */
  async #run() {
    const [game, film] = [this.#game, this.#film];
    this.#isRunning = true;
    while (game.isConnected && (this.#isPlaying || this.#wanted !== undefined)) {
      game.speed = +speed.value;
      const jump = this.#wanted;
      this.#wanted = undefined;
      if (jump === undefined && this.#step === film.steps) this.setPlaying(false);
      else if (jump !== undefined || (await this.#pause(game.stepMs / game.speed))) {
        if (!game.isConnected) break;
        this.#step = jump ?? this.#step + 1;
        this.#showPosition();
        await game.show(film.at(this.#step), jump === undefined);
      }
    }
    this.#isRunning = false;
  }

  /** False if a control cut it short. @param {number} ms */
  #pause(ms) {
    return new Promise((done) => {
      setTimeout(done, ms, true);
      this.#wake = () => done(false);
    });
  }

  #showPosition() {
    scrubber.value = `${this.#step}`;
    byId("position").textContent = `${this.#step} / ${this.#film.steps}`;
  }
}
