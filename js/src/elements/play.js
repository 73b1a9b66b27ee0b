// <sameluck-play>: plays a page game, records the run and sends it. See docs/reference/page-games.md.

import { DEFAULT_NAME, openAttempt } from "../client/attempt.js";
import { Base, define, dress, h } from "./dom.js";
import { GameFrame } from "./play/game-frame.js";
import { TEXTS } from "./play/texts.js";

/** @import { Attempt, AttemptSettings } from "../client/attempt.js" */
/** @import { FromFrame } from "../sealing/page/frame/messages.js" */

const CSS = `
:host { display: block; }
:host([hidden]), [hidden] { display: none !important; }
.stage { position: relative; min-height: 8em; }
.stage:fullscreen > :first-child { height: 100%; width: 100%; }
.panel { position: absolute; inset: auto 0 0; display: flex; flex-wrap: wrap; gap: .5em 1em; align-items: center;
  justify-content: center; padding: .75em 1em; background: #111e; color: #fff; font: 1rem/1.4 system-ui, sans-serif; }
p { margin: 0; overflow-wrap: anywhere; }
form { display: flex; flex-wrap: wrap; gap: .5em; justify-content: center; }
input, button { font: inherit; padding: .4em .9em; border: 0; border-radius: .3em; background: #fff; color: #111; }
button { cursor: pointer; font-weight: 600; }
:focus-visible { outline: 3px solid #fc3; }`;

/** How long the text of an `alert`, or the news of a lost run, stays. */
const NOTICE_MILLISECONDS = 6000;

export class PlayElement extends Base {
  static observedAttributes = ["game", "board", "server"];

  /** For players with accounts, as `startRun` takes it. @type {AttemptSettings["token"]} */
  token = /** @type {any} */ (this).token;
  #root = this.attachShadow({ mode: "open" });
  #stage = h("div.stage");
  #panel = h("div.panel", { part: "panel", role: "status", hidden: true });
  /** Ends the present run's frame. */
  #ending = new AbortController();
  #isDue = false;

  constructor() {
    super();
    this.#stage.append(this.#panel);
    this.#root.append(this.#stage);
  }

  connectedCallback() {
    dress(this.#root, CSS);
    this.#startSoon();
  }

  disconnectedCallback() {
    this.#ending.abort();
  }

  attributeChangedCallback() {
    this.#startSoon();
  }

  /** Throws the present run away, and starts another. */
  restart() {
    return this.#start(false);
  }

  /** Several attributes that change together start one run. */
  #startSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      if (this.isConnected) this.#start(true);
    });
  }

  /** @type {(key: keyof typeof TEXTS.en, values?: Record<string, unknown>) => string} */
  #text(key, values = {}) {
    const language = (this.closest("[lang]")?.getAttribute("lang") ?? "")
      .split("-")[0]
      .toLowerCase();
    return (TEXTS[language] ?? TEXTS.en)[key].replace(/\{(\w+)\}/g, (_, name) => `${values[name]}`);
  }

  /** With nothing to show, the panel goes. @param {(Node | string)[]} parts */
  #show(...parts) {
    this.#panel.replaceChildren(
      ...parts.map((part) => (typeof part === "string" ? h("p", {}, part) : part)),
    );
    this.#panel.hidden = parts.length === 0;
  }

  /** @param {string[]} texts */
  #notice(texts) {
    this.#show(...texts);
    const shown = this.#panel.firstChild;
    setTimeout(() => shown?.isConnected && this.#show(), NOTICE_MILLISECONDS);
  }

  /** @type {(key: "again" | "retry", resume: boolean) => HTMLElement} */
  #startButton(key, resume) {
    return h(
      "button",
      { part: "button", type: "button", onclick: () => this.#start(resume) },
      this.#text(key),
    );
  }

  /** @param {string} message */
  #fail(message) {
    this.#show(this.#text("failed", { message }), this.#startButton("retry", true));
  }

  /**
   * @param {boolean} resume Whether to go on with a run that was left.
   * @param {string[]} [news]
   */
  async #start(resume, news = []) {
    this.#ending.abort();
    this.#ending = new AbortController();
    const { signal } = this.#ending;
    const game = this.getAttribute("game");
    if (!game) return;
    this.#show(this.#text("loading"));
    try {
      // A page that imports this element from a sameluck server plays on that server.
      const home = /^(https?:.*)\/sameluck\/elements\/play(\.min)?\.js/.exec(import.meta.url)?.[1];
      const settings = {
        board: this.getAttribute("board") ?? undefined,
        name: this.getAttribute("name") ?? undefined,
        resume,
        server: this.getAttribute("server") ?? home,
        token: this.token,
        waitForName: true,
      };
      const attempt = await openAttempt(game, settings);
      signal.addEventListener("abort", () => attempt.close());
      if (signal.aborted) attempt.close();
      else this.#play(attempt, signal, news);
    } catch (error) {
      if (!signal.aborted) this.#fail(/** @type {Error} */ (error).message);
    }
  }

  /** @type {(attempt: Attempt, signal: AbortSignal, news: string[]) => void} */
  #play(attempt, signal, news) {
    let hasStarted = false;
    let isOver = false;
    /** @param {FromFrame} message */
    const hear = (message) => {
      if (message.kind === "acted") for (const action of message.actions) attempt.record(action);
      else if (message.kind === "enlarge") this.#enlarge(message.isWanted, frame);
      // A game that reloads its page after its end waits for the player to ask for another run.
      else if (isOver) return;
      else if (message.kind === "ready" && hasStarted) this.#start(false);
      else if (message.kind === "ready") {
        hasStarted = true;
        frame.tell({ kind: "start", replay: attempt.played(), plays: true });
      } else if (message.kind === "progress") {
        this.#show(
          this.#text("resuming"),
          h("progress", { value: message.share, "aria-label": this.#text("resuming") }),
        );
      } else if (message.kind === "playing") {
        this.#notice([...news, ...attempt.lost.map((run) => run.message)]);
        frame.focus();
        this.dispatchEvent(
          new CustomEvent("start", {
            detail: { challenge: attempt.challenge, outbox: attempt.outbox, size: frame.size },
          }),
        );
      } else if (message.kind === "notice") this.#notice([message.text]);
      else if (message.kind === "failed") this.#fail(message.text);
      else if (message.kind === "spoilt") {
        attempt.giveUpSave(undefined);
        this.#start(
          false,
          attempt.lost.map((run) => run.message),
        );
      } else if (message.kind === "finished") {
        isOver = true;
        this.#finish(attempt, message, signal);
      }
    };
    const frame = new GameFrame(
      new URL("page/", attempt.rulesUrl()).href,
      `${this.getAttribute("game")}`,
      hear,
      signal,
    );
    this.#stage.prepend(frame.box);
    const onScreenChange = () =>
      this.#root.fullscreenElement ? frame.focus() : frame.tell({ kind: "shrunk" });
    this.#stage.addEventListener("fullscreenchange", onScreenChange, { signal });
  }

  /** @type {(isWanted: boolean, frame: GameFrame) => void} */
  #enlarge(isWanted, frame) {
    const refused = () => frame.tell({ kind: "shrunk" });
    if (isWanted) (this.#stage.requestFullscreen?.() ?? Promise.reject()).catch(refused);
    else if (this.#root.fullscreenElement) document.exitFullscreen();
  }

  /**
   * @param {Attempt} attempt
   * @param {{scores: number[], checkpoints: [number, string][]}} ending
   * @param {AbortSignal} signal
   */
  async #finish(attempt, { scores, checkpoints }, signal) {
    const replay = { ...attempt.played(), result: { scores }, checkpoints };
    const score = h(
      "p",
      { part: "score" },
      h("strong", {}, this.#text("score", { score: scores[0] })),
    );
    const name = attempt.guest?.name();
    const waitsForName = name === "";
    const state = h("p", {}, waitsForName ? "" : this.#text("sending"));
    // A ticket needs a player, so on such a board a new guest has been given the default name.
    const form = waitsForName || name === DEFAULT_NAME ? [this.#nameForm(attempt, state)] : [];
    this.#show(score, state, ...form, this.#startButton("again", false));

    const { status, result, error } = await attempt.finish(replay);
    this.dispatchEvent(new CustomEvent("finish", { detail: { replay, status, result, error } }));
    if (signal.aborted) return;
    if (waitsForName) form[0].remove();
    state.textContent =
      status === "ranked"
        ? this.#text("ranked", { rank: result?.rank })
        : this.#text("rejected", { message: error?.message });
  }

  /** @type {(attempt: Attempt, state: HTMLElement) => HTMLElement} */
  #nameForm(attempt, state) {
    const label = this.#text("name");
    const field = /** @type {HTMLInputElement} */ (
      h("input", {
        required: true,
        placeholder: label,
        "aria-label": label,
        autocomplete: "nickname",
      })
    );
    const problem = h("p");
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      try {
        await attempt.signIn(field.value);
        form.remove();
        state.textContent ||= this.#text("sending");
        this.dispatchEvent(new CustomEvent("name"));
      } catch (error) {
        problem.textContent = /** @type {Error} */ (error).message;
      }
    };
    const button = h("button", { part: "button" }, this.#text("send"));
    const form = h("form", { onsubmit }, field, button, problem);
    return form;
  }
}

define("play", PlayElement);
