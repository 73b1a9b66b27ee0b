// <sameluck-replay>: plays any game's run. See docs/reference/runs.md.

import { rulesUrlOf } from "../client/rules.js";
import { Client } from "../client.js";
import { sameJson } from "../game/json.js";
import { countSteps, readReplay, WIDEST_LIMITS } from "../game/replay.js";
import { Base, define, dress, h } from "./dom.js";
import { Controls } from "./replay/controls.js";
import { textOf } from "./replay/data.js";
import { openProjector } from "./replay/open.js";
import { Playback } from "./replay/playback.js";
import { REPLAY_CSS } from "./replay/style.js";
import { TEXTS } from "./replay/texts.js";

/** @import { AnyGame } from "../game/loading.js" */
/** @import { Replay, ReplaySource } from "../game/replay.js" */
/** @import { Draw, Motion, Position, Projector, ReplayFrame } from "./replay/types.js" */

const PROPERTIES = /** @type {const} */ (["replay", "rules", "draw", "projector"]);
/** A game that does not say its pace is taken for a real-time one if a run has so many steps. */
const FEWEST_TICKS = 500;
const TICKS_PER_SECOND = 60;
const TURNS_PER_SECOND = 2;

export class ReplayElement extends Base {
  static observedAttributes = ["server", "game", "board", "period", "run"];

  /** @type {{replay?: ReplaySource, rules?: AnyGame, projector?: Projector}} */
  #source = {};
  /** @type {Draw | undefined} */
  #draw;
  #root = this.attachShadow({ mode: "open" });
  #screen = h("div.screen");
  #text = h("pre", { part: "text", tabindex: 0, hidden: true });
  #progress = /** @type {HTMLProgressElement} */ (h("progress"));
  #seeking = h("label.seeking", { part: "seeking", hidden: true });
  #message = h("p", { part: "message", role: "status" });
  #retry = h("button.retry", { part: "button", type: "button", hidden: true });
  #controls = new Controls();
  #player = h("div.player", { tabindex: 0, role: "group" });
  #texts = TEXTS.en;
  /** Ends the showing of the last replay. */
  #showing = new AbortController();
  #opening = Promise.resolve();
  #isLoadScheduled = false;
  /** @type {Playback | undefined} */
  #playback;
  /** @type {Replay | undefined} */
  #shownReplay;
  /** @type {ReplayFrame | undefined} */
  #frame;

  constructor() {
    super();
    const picture = h("div.picture", { part: "picture" }, this.#screen, h("slot"), this.#text);
    picture.append(this.#seeking);
    this.#player.append(picture, this.#message, this.#retry, this.#controls.node);
    this.#root.append(this.#player);
    this.#retry.onclick = () => this.#reopen();
    this.addEventListener("keydown", (event) => this.#controls.onKey(event));
    // A page may have set them before this module had loaded.
    for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name];
      Object.assign(this, { [name]: value });
    }
  }

  /** The replay to play, in place of a board's `run`. */
  get replay() {
    return this.#source.replay;
  }
  set replay(replay) {
    this.#source.replay = replay;
    this.#reopen();
  }

  /** The page's own game or loader, in place of the server's rules. */
  get rules() {
    return this.#source.rules;
  }
  set rules(rules) {
    this.#source.rules = rules;
    this.#reopen();
  }

  /** Plays something that is no replay, such as the frames of a dealt game. */
  get projector() {
    return this.#source.projector;
  }
  set projector(projector) {
    this.#source.projector = projector;
    this.#reopen();
  }

  get draw() {
    return this.#draw;
  }
  set draw(draw) {
    this.#draw = draw;
    queueMicrotask(() => {
      const playback = this.#playback;
      if (playback && !playback.isPlaying) playback.seek(playback.target ?? playback.step);
    });
  }

  /** The replay that is on show, once it has loaded. */
  get shownReplay() {
    return this.#shownReplay;
  }

  /** The frame that was drawn last. */
  get frame() {
    return this.#frame;
  }

  get step() {
    return this.#playback?.step ?? 0;
  }

  get steps() {
    return this.#playback?.steps ?? 0;
  }

  /** Whether a jump is under way. */
  get busy() {
    return this.#playback?.target !== undefined;
  }

  async play() {
    await this.#opening;
    this.#playback?.play();
  }

  async pause() {
    await this.#opening;
    this.#playback?.pause();
  }

  /** Pauses at a step, and resolves when that is on show. @param {number} step */
  async seek(step) {
    await this.#opening;
    await this.#playback?.seek(step);
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    this.#player.focus(options);
  }

  connectedCallback() {
    dress(this.#root, REPLAY_CSS);
    this.#reopen();
  }

  disconnectedCallback() {
    this.#showing.abort();
  }

  /** @type {(name: string, old: string | null, value: string | null) => void} */
  attributeChangedCallback(_name, old, value) {
    if (old !== value) this.#reopen();
  }

  /** Changes that come together cause one load. */
  #reopen() {
    this.#showing.abort();
    this.#playback = undefined;
    if (this.#isLoadScheduled) return;
    this.#isLoadScheduled = true;
    this.#opening = Promise.resolve().then(async () => {
      this.#isLoadScheduled = false;
      this.#showing = new AbortController();
      const { signal } = this.#showing;
      this.#clear();
      try {
        if (this.isConnected) await this.#open(signal);
      } catch (error) {
        if (!signal.aborted) this.#fail(error);
      }
    });
  }

  #clear() {
    const language = this.closest("[lang]")?.getAttribute("lang") ?? "";
    this.#texts = TEXTS[language.slice(0, 2).toLowerCase()] ?? TEXTS.en;
    this.#player.setAttribute("aria-label", `${this.#texts.title}. ${this.#texts.help}`);
    this.#seeking.replaceChildren(this.#texts.seeking, this.#progress);
    this.#retry.textContent = this.#texts.retry;
    this.#controls.label(this.#texts);
    this.#controls.attach(undefined);
    this.#shownReplay = this.#frame = undefined;
    this.#screen.replaceChildren();
    this.#message.replaceChildren();
    for (const part of [this.#text, this.#seeking, this.#retry]) part.hidden = true;
  }

  /** @param {AbortSignal} signal */
  async #open(signal) {
    let { projector } = this.#source;
    if (!projector && !this.replay && !this.hasAttribute("run")) return;
    this.#message.textContent = this.#texts.loading;
    /** @type {Replay | undefined} */
    let replay;
    if (!projector) {
      const client = new Client(this.getAttribute("server") ?? "");
      replay = readReplay(this.replay ?? (await this.#fetchRun(client, signal)), WIDEST_LIMITS);
      signal.throwIfAborted();
      const rulesUrl = rulesUrlOf(client.server, replay.game, replay.version);
      const showing = { replay, rulesUrl, screen: this.#screen, signal };
      projector = await openProjector(showing, this.rules);
      signal.throwIfAborted();
    }
    this.#shownReplay = replay;
    const playback = this.#playbackOf(projector, signal);
    this.#playback = playback;
    this.#controls.attach(playback);
    await playback.seek(0);
    if (signal.aborted) return;
    const isStill = this.hasAttribute("paused") || matchMedia("(prefers-reduced-motion)").matches;
    if (!isStill && playback.step === 0) playback.play();
    this.dispatchEvent(new CustomEvent("sameluck-replay", { detail: { replay }, bubbles: true }));
  }

  /** @type {(client: Client, signal: AbortSignal) => Promise<Replay>} */
  async #fetchRun(client, signal) {
    const game = this.getAttribute("game");
    if (!game) throw new Error("the attribute run needs the attribute game");
    const board = this.getAttribute("board") || "daily";
    const period =
      this.getAttribute("period") || (await client.challenge(game, board, { signal })).period;
    return client.runReplay(game, { board, period }, `${this.getAttribute("run")}`, { signal });
  }

  /** @type {(projector: Projector, signal: AbortSignal) => Playback} */
  #playbackOf(projector, signal) {
    const steps = this.#shownReplay ? countSteps(this.#shownReplay) : (projector.steps ?? 0);
    const guessedPace = steps >= FEWEST_TICKS ? TICKS_PER_SECOND : TURNS_PER_SECOND;
    const viewer = {
      stepsPerSecond: () => {
        const asked = Number(this.getAttribute("pace"));
        return asked > 0 ? asked : (projector.stepsPerSecond ?? guessedPace);
      },
      show: this.#show.bind(this),
      onChange: () => this.#showProgress(),
      onFault: this.#fail.bind(this),
    };
    return new Playback(projector, steps, viewer, signal);
  }

  #showProgress() {
    const progress = this.#playback?.progress;
    this.#seeking.hidden = progress === undefined;
    this.#progress.value = Number.isFinite(progress) ? Number(progress) : 0;
    this.#controls.update(this.#texts);
  }

  /** @type {(position: Position, motion: Motion) => Promise<void>} */
  async #show(position, motion) {
    const { frame } = position;
    this.#message.textContent = this.#remarkOn(position);
    this.#text.hidden = !frame || Boolean(this.draw);
    if (!frame) return;
    if (this.draw) await this.draw(frame.state, { ...frame, ...motion });
    else {
      const action = frame.action === undefined ? "–" : JSON.stringify(frame.action);
      this.#text.textContent = `${this.#texts.action}: ${action}\n\n${textOf(frame.view)}`;
    }
    this.#frame = frame;
  }

  /** What is wrong with the replay at this position, if anything. @param {Position} position */
  #remarkOn({ step, scores, failure }) {
    const texts = this.#texts;
    if (failure) return texts.stopped.replace("{message}", () => failure);
    const claim = this.#shownReplay?.result;
    if (!claim || step < this.steps || sameJson(claim.scores, scores)) return "";
    /** @param {number[] | null} scores */
    const words = (scores) => scores?.join(", ") ?? texts.unfinished;
    return texts.untrue
      .replace("{claimed}", words(claim.scores))
      .replace("{actual}", () => words(scores));
  }

  /** @param {unknown} error */
  #fail(error) {
    const message = error instanceof Error ? error.message : String(error);
    this.#showing.abort();
    this.#playback = undefined;
    this.#controls.attach(undefined);
    this.#message.textContent = this.#texts.failed.replace("{message}", () => message);
    this.#seeking.hidden = true;
    this.#retry.hidden = false;
  }
}

define("replay", ReplayElement);
