// One run of a page game. It takes over the window that it finds, so each run needs a new one.

import { atob, btoa, TextDecoder, TextEncoder } from "../../polyfills/text.js";
import { createExchange } from "../sealed/built-ins.js";
import { Input } from "./input/input.js";
import { installAnimations } from "./platform/animations.js";
import { Changes } from "./platform/changes.js";
import { Code } from "./platform/code.js";
import { Controls } from "./platform/controls.js";
import { installDevice } from "./platform/device.js";
import { openDocument } from "./platform/document.js";
import { Events } from "./platform/events.js";
import { Files } from "./platform/files.js";
import { installFonts } from "./platform/fonts.js";
import { Images } from "./platform/images.js";
import { Layout } from "./platform/layout.js";
import { Loop } from "./platform/loop.js";
import { installMedia } from "./platform/media.js";
import { installMessages } from "./platform/messages.js";
import { installNetwork } from "./platform/network.js";
import { installObservers } from "./platform/observers.js";
import { define, window } from "./platform/patch.js";
import { installPaths } from "./platform/paths.js";
import { installStorage } from "./platform/storage.js";
import { Styles } from "./platform/styles.js";
import { installWebAudio } from "./platform/web-audio.js";

/** @import { PageGame } from "../../page.js" */
/** @import { Manifest, Page, Side } from "./types.js" */

/** The options are JSON text. @typedef {{seed: string, options: string}} Start */

export class Run {
  ticks = 0;
  /** @type {readonly number[] | null} */
  scores = null;
  /** It exists from the first tick on. @type {Input | undefined} */
  input;
  /** @type {() => number} */
  #luck = () => 0;
  #game;
  #manifest;
  #side;
  #options;

  /**
   * @param {PageGame} game
   * @param {Manifest} manifest
   * @param {Side} side
   * @param {Start} start
   */
  constructor(game, manifest, side, { seed, options }) {
    this.#game = game;
    this.#manifest = manifest;
    this.#side = side;
    this.#options = options;
    this.seed = seed;
    this.loop = new Loop(seed, () => this.#luck(), side);
  }

  /** The first tick may name the device, and has no other input. @param {any[]} inputs */
  allows(inputs) {
    if (inputs.length === 0) return true;
    if (this.input) return this.input.allows(inputs);
    const [kind, device, ...rest] = inputs[0];
    const isOnlyDevice = inputs.length === 1 && kind === "device" && rest.length === 0;
    return isOnlyDevice && this.devices().includes(device);
  }

  /** @returns {readonly ("mouse" | "touch")[]} */
  devices() {
    return this.#game.devices ?? ["mouse", "touch"];
  }

  /** What a checkpoint holds beside the position of the generator. */
  fingerprint() {
    const { fingerprint } = this.#game;
    const isAsked = fingerprint && this.input && document.readyState === "complete";
    return [this.scores, (isAsked ? this.ask(fingerprint) : null) ?? null];
  }

  /**
   * Plays one tick.
   * @param {any[]} inputs
   * @param {() => number} luck
   * @returns {string | undefined} Why the game cannot go on.
   */
  step(inputs, luck) {
    const { input, loop } = this;
    this.#luck = luck;
    this.ticks++;
    if (input) loop.tick(this.#game.ticksPerSecond, input.prepare(inputs));
    else this.input = this.install(inputs[0]?.[1] ?? this.devices()[0]);
    const { scores } = this.#game;
    if (scores && !this.scores && document.readyState === "complete")
      this.scores = this.ask(scores) ?? null;
    const isScore =
      Array.isArray(this.scores) &&
      this.scores.length === 1 &&
      Number.isSafeInteger(this.scores[0]);
    if (this.scores !== null && !isScore) {
      loop.failure ??= `the game must end with one whole number as its score, in a list, and not with ${this.scores}`;
    }
    return loop.failure;
  }

  /**
   * Asks a question of the developer's. It may well throw before the game has made its objects.
   * @template Answer
   * @param {(window: any) => Answer} question
   */
  ask(question) {
    try {
      return question(window);
    } catch (error) {
      this.#side.report(error);
      return undefined;
    }
  }

  /**
   * Takes over the window, and starts to load the page's scripts.
   * @param {"mouse" | "touch"} device
   */
  install(device) {
    const { loop } = this;
    const side = this.#side;
    const manifest = this.#manifest;
    const code = new Code(loop);
    const events = new Events(loop, code);
    const files = new Files(manifest, side, loop);
    const changes = new Changes(loop);
    /** @type {Page} */
    const page = { game: this.#game, manifest, side, loop, events, files, changes, device };

    const finish = (/** @type {unknown} */ score) => {
      this.scores ??= [score].flat().map(Number);
    };
    const sameluck = { seed: this.seed, options: JSON.parse(this.#options), finish };
    define(window, { ...loop.globals, TextDecoder, TextEncoder, atob, btoa, sameluck });
    createExchange(loop.Promise, (_, askEngine) => askEngine())();
    code.install();

    const styles = new Styles(page);
    const layout = new Layout(page, styles, installAnimations(page, styles));
    const images = new Images(page);
    const input = new Input(page, {
      code,
      layout,
      styles,
      controls: new Controls(page, code, styles),
    });
    installDevice(page, input);
    installFonts(page);
    installMedia(page);
    installMessages(page);
    installNetwork(page);
    installObservers(page);
    installStorage();
    installWebAudio(page);
    if (manifest.readsPaths) installPaths(loop);
    openDocument(page, code, images);
    return input;
  }
}
