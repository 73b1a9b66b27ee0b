// <sameluck-board>: any board, with the player's own row and the state of an unsent run. See
// docs/reference/boards.md.

import { within } from "../client/request.js";
import { Client } from "../client.js";
import { BOARD_CSS } from "./board/style.js";
import { tableOf } from "./board/table.js";
import { rankInWords, TEXTS } from "./board/texts.js";
import { Base, define, dress, h } from "./dom.js";

/** @import { BoardRow, Challenge } from "../client.js" */
/** @import { Outbox, OutboxRun, TokenSource } from "../client/outbox.js" */
/** @import { Format } from "./board/table.js" */
/** @import { BoardTexts } from "./board/texts.js" */

/** @typedef {{board: string, period: string, isOwn: boolean, showsReplays: boolean}} RowContext */
/** @typedef {{rows: BoardRow[], next: string | null, players: number, own?: BoardRow, period: string, challenge?: Challenge, showsReplays: boolean}} Shown */

/**
 * @typedef {object} Settings
 * @property {Outbox} [outbox] Its runs' status is shown, and it lends its client and its token.
 * @property {string | TokenSource} [token] The player's, to mark their row.
 * @property {Partial<BoardTexts>} [texts] Replaces any of the texts.
 * @property {Format} [format]
 * @property {(row: BoardRow, context: RowContext) => Node | undefined} [rowAction] What a row ends
 *   with, such as a link to its replay.
 */

const DEFAULT_ROWS = 10;
const MOST_ROWS = 200;
/** How often it looks whether its period has turned. */
const PERIOD_CHECK_MILLISECONDS = 20_000;
const TOKEN_MILLISECONDS = 5000;
const PROPERTIES = /** @type {const} */ (["outbox", "token", "texts", "format", "rowAction"]);

/** @param {any} error */
function unlessAbsent(error) {
  if (error.status !== 404) throw error;
  return undefined;
}

export class BoardElement extends Base {
  static observedAttributes = ["server", "game", "board", "period", "rows", "lang"];

  /** @type {Settings} */
  #settings = {};
  #root = this.attachShadow({ mode: "open" });
  #table = h("div");
  #message = h("p", { part: "message", role: "status" });
  #button = h("button", { part: "button", type: "button", hidden: true });
  #status = h("p", { part: "status", role: "status" });
  /** @type {Shown | undefined} */
  #shown;
  /** Ends the timer and the subscription of the last settings. */
  #stop = () => {};
  /** Ends the last request, so that only the latest draws. */
  #asking = new AbortController();
  #isLoadScheduled = false;

  constructor() {
    super();
    this.#root.append(this.#status, this.#table, this.#message, this.#button);
    // A page may have set them before this module had loaded.
    for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
      this.#set({ [name]: this[name] });
      delete this[name];
    }
  }

  get outbox() {
    return this.#settings.outbox;
  }
  set outbox(outbox) {
    this.#set({ outbox });
  }

  get token() {
    return this.#settings.token;
  }
  set token(token) {
    this.#set({ token });
  }

  get texts() {
    return this.#settings.texts;
  }
  set texts(texts) {
    this.#set({ texts });
  }

  get format() {
    return this.#settings.format;
  }
  set format(format) {
    this.#set({ format });
  }

  get rowAction() {
    return this.#settings.rowAction;
  }
  set rowAction(rowAction) {
    this.#set({ rowAction });
  }

  connectedCallback() {
    dress(this.#root, BOARD_CSS);
    this.#set({});
  }

  disconnectedCallback() {
    this.#stop();
    this.#asking.abort();
  }

  /** @type {(name: string, old: string | null, value: string | null) => void} */
  attributeChangedCallback(_name, old, value) {
    if (old === value) return;
    this.#shown = undefined;
    this.#set({});
  }

  /** Loads the board again, with as many rows as it shows. */
  refresh() {
    return this.#load(async (signal) => {
      const client = this.#client();
      const game = this.#game();
      const board = this.#board();
      const named = this.getAttribute("period");
      const open = named ? undefined : await client.challenge(game, board, { signal });
      const where = { board, period: named || `${open?.period}` };
      const kept = this.#shown?.period === where.period ? this.#shown.rows.length : 0;
      const limit = Math.min(Math.max(kept, this.#pageRows()), MOST_ROWS);
      const [{ scores: rows, next, players }, known, own] = await Promise.all([
        client.board(game, where, { limit, signal }),
        client.period(game, where, { signal }).catch(unlessAbsent),
        // The rows are public, and need no sign-in.
        this.#ownRow(where, signal).catch(() => undefined),
      ]);
      return {
        rows,
        next,
        players,
        own,
        period: where.period,
        challenge: known,
        showsReplays: !!known?.shows_replays,
      };
    });
  }

  /** Changes that come together cause one load. @param {Settings} settings */
  #set(settings) {
    Object.assign(this.#settings, settings);
    if (this.#isLoadScheduled) return;
    this.#isLoadScheduled = true;
    queueMicrotask(() => {
      this.#isLoadScheduled = false;
      this.#stop();
      if (this.isConnected && this.#game()) this.#begin();
    });
  }

  #begin() {
    let date = new Date().toDateString();
    const timer = setInterval(() => {
      const { closes_at, local } = this.#shown?.challenge ?? {};
      const hasTurned = local
        ? date !== new Date().toDateString()
        : Date.parse(closes_at ?? "") <= Date.now();
      date = new Date().toDateString();
      if (hasTurned && !this.getAttribute("period")) this.refresh();
    }, PERIOD_CHECK_MILLISECONDS);
    const unsubscribe = this.outbox?.subscribe((run) => {
      this.#drawStatus();
      if (run.status === "ranked" && this.#isOurs(run)) this.refresh();
    });
    this.#stop = () => {
      clearInterval(timer);
      unsubscribe?.();
    };
    this.#draw();
    this.refresh();
  }

  /** @param {Shown} shown */
  #showMore(shown) {
    return this.#load(async (signal) => {
      const where = { board: this.#board(), period: shown.period };
      const page = await this.#client().board(this.#game(), where, {
        limit: this.#pageRows(),
        after: shown.next,
        signal,
      });
      return { ...shown, rows: [...shown.rows, ...page.scores], next: page.next };
    });
  }

  /** If it fails, the rows stay. @param {(signal: AbortSignal) => Promise<Shown>} ask */
  async #load(ask) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.#button.setAttribute("aria-busy", "true");
    const shown = await ask(signal).catch((error) => {
      if (!signal.aborted) console.warn(`<${this.localName}>: ${error.message}`);
      return undefined;
    });
    if (signal.aborted) return;
    this.#button.removeAttribute("aria-busy");
    this.#shown = shown ?? this.#shown;
    this.#draw(shown ? undefined : () => this.#load(ask));
    if (shown) this.dispatchEvent(new CustomEvent("sameluck-board", { detail: shown }));
  }

  /** @type {(where: {board: string, period: string}, signal: AbortSignal) => Promise<BoardRow | undefined>} */
  async #ownRow(where, signal) {
    const source = this.token ?? this.outbox?.token;
    const around =
      typeof source === "function"
        ? await within(TOKEN_MILLISECONDS, signal, () => source())
        : source;
    if (!around) return undefined;
    return (await this.#client().board(this.#game(), where, { around, limit: 1, signal }))
      .scores[0];
  }

  /** @param {() => void} [retry] */
  #draw(retry) {
    const shown = this.#shown;
    const texts = this.#texts();
    this.#message.textContent = retry ? texts.failed : this.#summary();
    this.#table.replaceChildren(shown?.rows.length ? this.#tableOf(shown) : "");
    this.#table.hidden = !shown?.rows.length;
    this.#button.hidden = !retry && !shown?.next;
    this.#button.textContent = retry ? texts.retry : texts.more;
    this.#button.onclick = retry ?? (() => shown && this.#showMore(shown));
    this.#drawStatus();
  }

  /** The line under the table. */
  #summary() {
    const texts = this.#texts();
    if (!this.#shown) return texts.loading;
    const { rows, own, players, challenge } = this.#shown;
    if (rows.length === 0) {
      const isPast = !challenge || Date.parse(challenge.closes_at ?? "") <= Date.now();
      return isPast ? texts.emptyPast : texts.empty;
    }
    if (!own || !(players > 1)) return "";
    return texts.standing
      .replace("{rank}", rankInWords(own.rank, this.#language()))
      .replace("{players}", players.toLocaleString(this.#language()));
  }

  /** @param {Shown} shown */
  #tableOf({ rows, own, period, showsReplays }) {
    const all = own && !rows.some((row) => row.player === own.player) ? [...rows, own] : rows;
    const context = { board: this.#board(), period, showsReplays };
    const actions = all.map((row) =>
      this.rowAction?.(row, { ...context, isOwn: row.player === own?.player }),
    );
    const look = { texts: this.#texts(), language: this.#language(), format: this.format };
    return tableOf({ rows: all, actions, own: own?.player, apart: rows.length }, look);
  }

  /** It tells of the latest run, and of an earlier one that is still on its way. */
  #drawStatus() {
    const runs = this.outbox?.runs().filter((run) => this.#isOurs(run)) ?? [];
    const texts = this.#texts();
    const unsent = runs.findLast(({ status }) => status !== "ranked" && status !== "rejected");
    const told = [...new Set([runs.at(-1), unsent])].filter((run) => run !== undefined);
    const sentences = told.flatMap((run) => [
      (run !== told[0] || (this.#shown && run.period !== this.#shown.period)) &&
        texts.earlier.replace("{period}", () => run.period),
      this.#statusOf(run),
      run === unsent && !run.isStored && texts.unstored,
    ]);
    this.#status.textContent = sentences.filter(Boolean).join(" ");
    this.#status.setAttribute("part", told[0] ? `status ${told[0].status}` : "");
    for (const run of told) this.outbox?.markTold(run);
  }

  /** @param {OutboxRun} run */
  #statusOf({ status, result, error }) {
    const texts = this.#texts();
    if (!result || result.score === result.best) {
      return texts[status].replace("{message}", () => `${error?.message}`);
    }
    const best = this.format?.score?.(result.best) ?? result.best.toLocaleString(this.#language());
    return texts.notBest.replace("{best}", () => best);
  }

  /** @param {{board: string, replay: {game: string}}} run */
  #isOurs({ board, replay }) {
    return board === this.#board() && replay.game === this.#game();
  }

  #client() {
    const server = this.getAttribute("server");
    return server === null && this.outbox ? this.outbox.client : new Client(server ?? "");
  }

  #game() {
    return this.getAttribute("game") ?? "";
  }

  #board() {
    return this.getAttribute("board") || "daily";
  }

  #pageRows() {
    const rows = Number(this.getAttribute("rows"));
    return rows >= 1 ? Math.min(Math.floor(rows), MOST_ROWS) : DEFAULT_ROWS;
  }

  #language() {
    try {
      return Intl.getCanonicalLocales(this.closest("[lang]")?.getAttribute("lang") || "en")[0];
    } catch {
      return "en";
    }
  }

  #texts() {
    return { ...(TEXTS[this.#language().slice(0, 2)] ?? TEXTS.en), ...this.texts };
  }
}

define("board", BoardElement);
