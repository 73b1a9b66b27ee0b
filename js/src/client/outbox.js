// Keeps finished runs in the browser, and sends each until it has a verdict. See docs/reference/boards.md.
//
// Each run has a key of its own in storage, so tabs never overwrite each other. Any tab may send any
// run, since the server takes a repeat for what it is.

import { cyrb128 } from "../rng/hash.js";
import { pause, ServerError, within } from "./request.js";
import { keysFrom, parsed, read, write } from "./storage.js";

/** @import { Client } from "../client.js" */
/** @import { Reason } from "../game/error.js" */
/** @import { Replay } from "../game/replay.js" */
/** @import { Ranked, Where } from "./types.js" */

/**
 * @typedef {object} OutboxRun
 * @property {string} board
 * @property {string} period
 * @property {Replay<any>} replay
 * @property {string} [ticket]
 * @property {number} addedAt In milliseconds since 1970.
 * @property {"waiting" | "sending" | "retrying" | "ranked" | "rejected"} status It is `waiting` while
 *   there is no token.
 * @property {boolean} isStored False if it would not survive a reload.
 * @property {Ranked} [result]
 * @property {{message: string, reason?: Reason, status?: number}} [error] The rejection, or why the
 *   last try failed.
 */

/** @typedef {(refused?: string) => string | undefined | Promise<string | undefined>} TokenSource */
/** @typedef {{run: OutboxRun, nudge: AbortController, done: Promise<OutboxRun>}} Entry */

const FIRST_PAUSE_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 60_000;
/** A run that another tab has just added is left to that tab for so long. */
const OTHER_TAB_MILLISECONDS = 10_000;
const TOKEN_MILLISECONDS = 30_000;
/** A board that the server does not know may be in the middle of an update. */
const UNKNOWN_BOARD_MILLISECONDS = 3_600_000;

export class Outbox {
  #prefix;
  #closing = new AbortController();
  /** By their keys in storage. @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Set<(run: OutboxRun) => void>} */
  #listeners = new Set();

  /**
   * Starts to send what earlier pages have left.
   * @param {Client} client
   * @param {object} player
   * @param {string | TokenSource} player.token A function is asked before each try, and is told of a
   *   token that the server has refused. While it gives nothing, runs wait for `flush`.
   * @param {string} [player.owner] Keeps apart the runs of accounts that share a browser.
   */
  constructor(client, { token, owner = "" }) {
    /** @readonly */
    this.client = client;
    /** @readonly @type {TokenSource} */
    this.token = typeof token === "function" ? token : () => token;
    this.#prefix = `sameluck.outbox ${JSON.stringify([client.server, owner])} `;
    for (const key of keysFrom(this.#prefix)) this.#adopt(key, read(key), 0);
    const { signal } = this.#closing;
    globalThis.addEventListener?.("online", () => this.flush(), { signal });
    globalThis.addEventListener?.("storage", (event) => this.#hear(event), { signal });
  }

  /**
   * Stores a finished run at once, and sends it. The promise gives the run when it is `ranked` or
   * `rejected`, or when the outbox is closed, and never fails.
   * @param {Where} where
   * @param {Replay<any>} replay
   * @param {{ticket?: string}} [settings]
   * @returns {Promise<OutboxRun>}
   */
  add(where, replay, { ticket } = {}) {
    const { board, period } = typeof where === "string" ? { board: "daily", period: where } : where;
    const text = JSON.stringify({ board, period, replay, ticket });
    const key = this.#prefix + cyrb128(text).join("-");
    const known = this.#entries.get(key);
    if (known && !hasVerdict(known.run)) return known.done;
    const kept = { ...JSON.parse(text), addedAt: Date.now() };
    return this.#start(key, { ...kept, status: "waiting", isStored: write(key, kept) }, 0).done;
  }

  /** The runs that this page knows of, the oldest first. */
  runs() {
    return Array.from(this.#entries.values(), ({ run }) => run);
  }

  /**
   * Calls `listener` whenever a run's status changes. Gives the function that ends that.
   * @param {(run: OutboxRun) => void} listener
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Tries now, as far as the server's `Retry-After` allows. Call it when the player has signed in. */
  flush() {
    for (const { nudge } of this.#entries.values()) nudge.abort();
  }

  /** Throws away every run that has no verdict, in storage too. */
  clear() {
    for (const [key, entry] of this.#entries) {
      this.#finish(key, entry, { status: "rejected", error: { message: "it was thrown away" } });
    }
    this.flush();
    this.#entries.clear();
  }

  /** Stops sending. The runs stay in storage for the next outbox. */
  close() {
    this.#closing.abort();
    this.flush();
  }

  /** @type {(key: string, kept: any, delay: number) => void} */
  #adopt(key, kept, delay) {
    const isRun =
      typeof kept?.replay?.game === "string" &&
      typeof kept.board === "string" &&
      typeof kept.period === "string";
    if (isRun) this.#start(key, { ...kept, status: "waiting", isStored: true }, delay);
  }

  /** Another tab has added a run, got its verdict, or perhaps signed in. @param {StorageEvent} event */
  #hear({ key, newValue }) {
    const [value, entry] = [parsed(newValue), this.#entries.get(key ?? "")];
    if (!key?.startsWith(this.#prefix)) {
      for (const { run, nudge } of this.#entries.values())
        if (run.status === "waiting") nudge.abort();
    } else if (!entry) this.#adopt(key, value, OTHER_TAB_MILLISECONDS);
    else if (value && hasVerdict(value)) {
      this.#change(entry, value);
      entry.nudge.abort();
    }
  }

  /** @type {(key: string, run: OutboxRun, delay: number) => Entry} */
  #start(key, run, delay) {
    const entry = /** @type {Entry} */ ({ run, nudge: new AbortController() });
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.done = this.#deliver(key, entry, delay)
      .catch(() => {})
      .then(() => entry.run);
    this.#change(entry, { status: delay ? "sending" : "waiting" });
    return entry;
  }

  /** It throws when the outbox is closed. @type {(key: string, entry: Entry, delay: number) => Promise<void>} */
  async #deliver(key, entry, delay) {
    const { signal } = this.#closing;
    /** @type {string | undefined} */
    let token;
    for (let failures = 0; ; ) {
      await pause(delay, entry.nudge.signal).catch(() => {});
      signal.throwIfAborted();
      if (hasVerdict(entry.run)) return;
      entry.nudge = new AbortController();
      try {
        /** @type {string | undefined} */
        const refused = entry.run.error?.status === 401 ? token : undefined;
        token = await within(TOKEN_MILLISECONDS, signal, () => this.token(refused));
        this.#change(entry, { status: token ? "sending" : "waiting" });
        delay = hasVerdict(entry.run) ? 0 : LONGEST_PAUSE_MILLISECONDS;
        if (!token || hasVerdict(entry.run)) continue;
        const { replay, ticket } = entry.run;
        const result = await this.client.submit(token, entry.run, replay, { ticket, signal });
        return this.#finish(key, entry, { status: "ranked", result, error: undefined });
      } catch (thrown) {
        signal.throwIfAborted();
        const {
          message,
          reason,
          status,
          retryAfter = 0,
        } = /** @type {ServerError} */ (Object(thrown));
        const error = { message, reason, status };
        if (isFinal(thrown, entry.run))
          return this.#finish(key, entry, { status: "rejected", error });
        this.#change(entry, { status: "retrying", error });
        await pause(1000 * retryAfter, signal);
        // Spread out, so that a server which comes back does not get everyone at once.
        const backOff = Math.min(
          FIRST_PAUSE_MILLISECONDS * 2 ** failures++,
          LONGEST_PAUSE_MILLISECONDS,
        );
        delay = Math.max(0, backOff * (0.5 + Math.random() / 2) - 1000 * retryAfter);
      }
    }
  }

  /** @type {(key: string, entry: Entry, verdict: Partial<OutboxRun>) => void} */
  #finish(key, entry, verdict) {
    // Other tabs hear the first of these.
    write(key, verdict);
    write(key, undefined);
    this.#change(entry, verdict);
  }

  /** @type {(entry: Entry, change: Partial<OutboxRun>) => void} */
  #change(entry, change) {
    if (hasVerdict(entry.run)) return;
    const run = { ...entry.run, ...change };
    entry.run = run;
    // A listener that throws must not stop the sending.
    for (const listener of this.#listeners) queueMicrotask(() => listener(run));
  }
}

/** @param {Pick<OutboxRun, "status">} run */
const hasVerdict = ({ status }) => status === "ranked" || status === "rejected";

/** What a proxy or a hotel's network says has no `detail`, and never is. @type {(error: unknown, run: OutboxRun) => boolean} */
function isFinal(error, { addedAt }) {
  if (!(error instanceof ServerError) || error.detail === undefined) return false;
  if ([400, 404].includes(error.status)) return Date.now() - addedAt > UNKNOWN_BOARD_MILLISECONDS;
  return [403, 413, 422].includes(error.status) || error.reason === "set-aside";
}
