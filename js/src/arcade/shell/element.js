// The shell of every game's element. See "Adding an element" in docs/reference/arcade.md.

import { Base, complain, h } from "../../elements/dom.js";
import { sameJson } from "../../game/json.js";
import { isKeyFor, isPress, noteUse } from "./keys.js";
import { addressOf } from "./rules.js";
import { Series } from "./series.js";
import { Stage } from "./stage.js";

/** @import { Json, JsonObject } from "../../game/json.js" */
/** @import { Frame } from "../../elements/types.js" */
/** @import { Source, Table } from "./types.js" */

export { define } from "../../elements/dom.js";

/** A load that takes longer says that it is under way. */
const LOADING_NOTICE_MS = 700;
/** After these events of the window, another tab may have saved a later step. */
const CATCH_UP_EVENTS = ["focus", "pageshow", "visibilitychange", "storage"];

const TEXTS = {
  en: {
    newGame: "New game",
    game: "Game",
    link: "Link to this game",
    loading: "Loading…",
    unloaded: "The game could not be loaded.",
    failed: "The game cannot go on. Check your connection.",
    retry: "Try again",
  },
  de: {
    newGame: "Neues Spiel",
    game: "Spiel",
    link: "Link zu diesem Spiel",
    loading: "Lädt …",
    unloaded: "Das Spiel konnte nicht geladen werden.",
    failed: "Das Spiel kann nicht weitergehen. Prüfe deine Verbindung.",
    retry: "Noch einmal versuchen",
  },
};

/**
 * A subclass overrides `build` and `draw`, and as needed `react`, `onKey`, `automatic` and `ended`.
 * @template {{title: string, help: string}} [Texts=any]
 * @template {Frame} [F=Frame]
 */
export class GameElement extends Base {
  static observedAttributes = ["lang"];
  /** The pause between steps when a replay is watched. */
  stepMs = 900;
  /** Divides every `wait`. */
  speed = 1;
  /** The lists of text in `kept` that the game's link carries. @type {string[]} */
  linked = [];
  /** The keys of `kept` that all games of this element share, such as credits. @type {string[]} */
  shared = [];
  #game;
  /** Aborting it removes the listeners from the window. */
  #connection = new AbortController();
  /** @type {Source | undefined} */
  #source;
  /** @type {Table | undefined} */
  #table;
  /** @type {F | undefined} */
  #frame;
  /** @type {"en" | "de"} */
  #language = "en";
  #texts;
  #stage;
  #queue = Promise.resolve();
  #waiting = 0;
  #isBuilt = false;

  /** @param {{id: string, texts: {en: Texts, de: Texts}, css: string}} game */
  constructor({ id, texts, css }) {
    super();
    this.#game = id;
    this.#texts = texts;
    this.#stage = new Stage(this.attachShadow({ mode: "open" }), css, () => this.redraw());
    this.addEventListener("focusin", () => noteUse(this));
  }

  /**
   * Fills the board, and the tools beside the title. It runs again when the language changes.
   * @type {(board: HTMLElement, tools: HTMLElement) => void}
   */
  build(_board, _tools) {}

  /** Shows a frame in full, whatever was shown before. @param {F} _frame */
  draw(_frame) {}

  /**
   * Animates and announces a step's events, before its frame is drawn. A resumed game skips it.
   * @param {F} _frame
   * @returns {void | Promise<void>}
   */
  react(_frame) {}

  /** @type {(event: KeyboardEvent) => boolean | void} Returns true if it has used the key. */
  onKey(_event) {}

  /** @type {(frame: F) => Json | void} An action that needs no player, such as a bot's. */
  automatic(_frame) {}

  /** Runs once when a game is played to its end, before `kept` is saved. @param {F} _frame */
  ended(_frame) {}

  /** The address of the game's module. */
  get rules() {
    return addressOf(this.#game);
  }

  get text() {
    return { ...TEXTS[this.#language], ...this.#texts[this.#language] };
  }

  get language() {
    return this.#language;
  }

  /** The frame that is on show. There is none until the rules have loaded. */
  get frame() {
    return /** @type {F} */ (this.#frame);
  }

  get seed() {
    return this.#table?.seed;
  }

  /** JSON data that is saved with the game and carried on to the next, such as credits. */
  get kept() {
    return this.#source?.kept ?? {};
  }

  get upright() {
    return this.#stage.upright;
  }

  get watching() {
    return !!this.#source?.watching;
  }

  get offersNewGame() {
    return !!this.#source?.next;
  }

  /** Whether an action or its animation is under way. */
  get busy() {
    return this.#waiting > 0;
  }

  get reducedMotion() {
    return matchMedia("(prefers-reduced-motion)").matches;
  }

  connectedCallback() {
    this.#stage.dress();
    this.#connection = new AbortController();
    const page = this.ownerDocument.defaultView;
    const { signal } = this.#connection;
    page?.addEventListener("keydown", this.#onKey, { signal });
    for (const name of CATCH_UP_EVENTS) page?.addEventListener(name, this.#catchUp, { signal });
    if (this.#isBuilt) return this.#catchUp();
    this.#build();
    const intro = this.getAttribute("init-intro") ?? "true";
    if (!/^(true|false|)$/.test(intro)) complain(this, "init-intro must be true or false");
    if (intro !== "false" && !this.reducedMotion) this.#stage.playIntro();
    if (!this.#source) this.play(new Series(this, this.#game));
  }

  disconnectedCallback() {
    this.#connection.abort();
  }

  attributeChangedCallback() {
    if (this.#isBuilt) this.#build();
  }

  focus() {
    this.#stage.focus();
  }

  /**
   * Takes its games from `source`. Call it before the element is in the page, or to start afresh.
   * @param {Source} source
   */
  play(source) {
    this.#source = source;
    this.#stage.lock(this.watching);
    const open = () =>
      this.#stage.whileLoading(source.open(), this.text.loading, LOADING_NOTICE_MS);
    return this.#enqueue(async () => this.#openTable(await this.#withRetry(open, "unloaded")));
  }

  /**
   * Takes the next seed, or the same one to change `options` before the first action.
   * @param {JsonObject} [options]
   */
  newGame(options) {
    return this.#enqueue(() => this.#source?.next && this.#openTable(this.#source.next(options)));
  }

  /** Plays `action` after those that are under way, if it is legal then. @param {Json} action */
  act(action) {
    return this.#enqueue(async () => {
      if (this.watching || !this.#frame?.actions.some((legal) => sameJson(legal, action))) return;
      await this.#step(action);
      await this.#playAutomatic();
    });
  }

  /** @param {string} name */
  botAction(name) {
    return this.#table?.botAction?.(name);
  }

  /** Shows a frame, after its animation if `animated`. @param {F} frame */
  async show(frame, animated = false) {
    if (animated) await this.react(frame);
    this.#frame = frame;
    this.redraw();
  }

  redraw() {
    if (!this.#frame || !this.#isBuilt) return;
    const focused = this.shadowRoot?.activeElement;
    this.draw(this.#frame);
    const isLost = focused && (!focused.getClientRects().length || focused.matches(":disabled"));
    if (isLost) this.focus();
  }

  save() {
    if (this.#source?.save?.() === false) this.#catchUp();
    this.#showSeed();
  }

  /**
   * Call it when the press that was just made would now do something else, so that a doubled one is
   * dropped.
   */
  ignoreDoublePress() {
    this.#stage.doublePresses.expect();
  }

  /** Tells screen readers. @param {string} text */
  say(text) {
    this.#stage.spoken.replaceChildren(h("span", {}, text));
  }

  /** Waits for an animation, and so not at all under reduced motion. @param {number} ms */
  async wait(ms) {
    if (!this.reducedMotion) await new Promise((done) => setTimeout(done, ms / this.speed));
  }

  #build() {
    const asked = this.closest("[lang]")?.getAttribute("lang") ?? "";
    const page = this.parentElement?.closest("[lang]")?.getAttribute("lang") ?? "";
    const isKnown = /^(en|de)(-|$)/i.test(asked);
    if (this.lang && !isKnown) complain(this, "lang must be en or de");
    this.#language = /^de(-|$)/i.test(isKnown ? asked : page) ? "de" : "en";
    const { node, title, board, tools } = this.#stage;
    node.lang = this.#language;
    node.setAttribute("aria-label", `${this.text.title}. ${this.text.help}`);
    title.textContent = this.text.title;
    board.replaceChildren();
    tools.replaceChildren();
    this.build(board, tools);
    this.#isBuilt = true;
    board.hidden = tools.hidden = !this.#frame;
    this.#showSeed();
    this.redraw();
  }

  #showSeed() {
    const { seed, text } = this;
    const index = this.#source?.index;
    const href = seed && this.#source?.link?.();
    const title = href && `${text.link}: ${seed}`;
    this.#stage.showSeed(seed, { href, title }, index ? `· ${text.game} ${index + 1}` : "");
  }

  /** @param {Table} table */
  async #openTable(table) {
    this.#table = table;
    this.save();
    await this.#begin(table);
    await this.#playAutomatic();
  }

  /** @param {Table} table */
  async #begin(table) {
    this.#stage.board.hidden = this.#stage.tools.hidden = false;
    await this.show(/** @type {F} */ (table.frame));
    // After a reload during the last animation "end" never fires, so "start" carries the result.
    const { scores } = table.frame;
    this.#fire("start", scores ? { scores, replay: table.replay?.() } : {});
  }

  /**
   * Takes over what another tab, or another element in this one's place, has saved.
   * @param {Event} [event]
   */
  #catchUp = (event) => {
    if (document.hidden || !this.#source?.catchUp) return;
    this.#enqueue(async () => {
      const table = this.#source?.catchUp?.();
      if (table) {
        this.#table = table;
        this.#showSeed();
        await this.#begin(table);
      } else if (this.#source?.catchUpShared?.()) this.redraw();
      // A storage event means that another tab is in use, and that tab plays the bots' moves.
      if (event?.type !== "storage") await this.#playAutomatic();
    });
  };

  /** @param {Json} action */
  async #step(action) {
    const table = /** @type {Table} */ (this.#table);
    await this.#withRetry(() => table.act(action), "failed");
    const frame = /** @type {F} */ (table.frame);
    if (frame.scores) {
      // With reduced motion nothing else keeps a doubled press from starting the next game.
      this.ignoreDoublePress();
      this.ended(frame);
    }
    this.save();
    await this.show(frame, true);
    if (frame.scores) this.#fire("end", { replay: table.replay?.(), scores: frame.scores });
  }

  async #playAutomatic() {
    while (this.isConnected && !this.watching && this.#frame && !this.#frame.scores) {
      const action = this.automatic(this.frame);
      if (action === undefined) return;
      await this.#step(action);
    }
  }

  /** @type {<T>(work: () => T | Promise<T>, fault: "failed" | "unloaded") => Promise<T>} */
  async #withRetry(work, fault) {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        console.error(error);
        await this.#stage.askToRetry(this.text[fault], this.text.retry);
      }
    }
  }

  /** @param {() => unknown} work */
  #enqueue(work) {
    this.#waiting++;
    this.#queue = this.#queue
      .then(work)
      .catch(reportError)
      .then(() => void this.#waiting--);
    return this.#queue;
  }

  /** @type {(name: string, detail?: object) => void} */
  #fire(name, detail) {
    const settings = { detail: { seed: this.seed, ...detail }, bubbles: true, composed: true };
    this.dispatchEvent(new CustomEvent(`sameluck-${name}`, settings));
  }

  /** @param {KeyboardEvent} event */
  #onKey = (event) => {
    if (!isKeyFor(this, event)) return;
    const hasSkippedIntro = this.#stage.skipIntro();
    const target = /** @type {Element} */ (event.composedPath()[0]);
    if (target.matches("select, input") || this.watching) return;
    if (this.#stage.doublePresses.isDoubledKey(event)) return event.preventDefault();
    // The intro covered the board, so the key only skips it. A digit passes, since it plays no action.
    if (hasSkippedIntro && !/^\d$/.test(event.key)) {
      if (isPress(event)) event.preventDefault();
      return this.ignoreDoublePress();
    }
    const isControls = isPress(event) && target.matches("a, button");
    if (isControls || !this.#frame || !this.onKey(event)) return;
    event.preventDefault();
    if (!this.shadowRoot?.activeElement) this.focus();
  };
}
