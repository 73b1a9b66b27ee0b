// Keeps finished runs in the browser, and sends each until it has a verdict. See docs/reference/runs.md.
//
// Each run has a key of its own in storage, so tabs never overwrite each other. Any tab may send any
// run, since the server recognises a run that it already has.

import { cyrb128 } from "../rng/hash.js";
import { accountOf, subjectOf } from "./account.js";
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

/**
 * @typedef {object} Entry
 * @property {string} key In storage.
 * @property {OutboxRun} run
 * @property {string} [account] Whose run it is. Without one, it goes to whoever signs in first.
 * @property {boolean} isAddedHere Whether this outbox's `add` has promised its verdict to someone.
 * @property {AbortController} wakeUp Ends the pause before the next try.
 * @property {Promise<OutboxRun>} [done]
 */

const FIRST_PAUSE_MILLISECONDS = 1000;
const LONGEST_PAUSE_MILLISECONDS = 60_000;
/** A run that another tab has just added is left to that tab for so long. */
const OTHER_TAB_MILLISECONDS = 10_000;
const TOKEN_MILLISECONDS = 30_000;
/** A board that the server does not know may be in the middle of an update. */
const UNKNOWN_BOARD_MILLISECONDS = 3_600_000;
/** How long a rejection waits for a page that tells the player of it. */
const UNTOLD_MILLISECONDS = 30 * 86_400_000;

export class Outbox {
  #prefix;
  /** The player of the latest token. @type {string | undefined} */
  #account;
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
   * @param {string} [player.owner] Keeps apart the runs of accounts that share a browser. Without
   *   it, their tokens do.
   */
  constructor(client, { token, owner = "" }) {
    /** @readonly */
    this.client = client;
    /** @readonly */
    this.owner = owner;
    /** @readonly @type {TokenSource} */
    this.token = async (refused) =>
      this.#rememberAccount(typeof token === "function" ? await token(refused) : token);
    this.#prefix = `sameluck.outbox ${JSON.stringify([client.server, owner])} `;
    if (typeof token === "string") this.#rememberAccount(token);
    for (const key of keysFrom(this.#prefix)) this.#adopt(key, read(key), 0);
    const { signal } = this.#closing;
    globalThis.addEventListener?.("online", () => this.flush(), { signal });
    globalThis.addEventListener?.("storage", (event) => this.#onStorage(event), { signal });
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
    let key = this.#prefix + cyrb128(text).join("-");
    for (let known = this.#entries.get(key); known; known = this.#entries.get(key)) {
      // Two players of one browser may have equal replays, and each needs an entry of their own.
      const isSamePlayer = known.account === undefined || known.account === this.#account;
      if (known.done && isSamePlayer && !hasVerdict(known.run)) return known.done;
      key += "+";
    }
    /** @type {Entry} */
    const entry = {
      key,
      run: { ...JSON.parse(text), addedAt: Date.now(), status: "waiting" },
      account: this.#account,
      isAddedHere: true,
      wakeUp: new AbortController(),
    };
    entry.run.isStored = store(entry);
    // Whoever is signed in now has played it, even if the outbox is closed before the first try.
    const firstToken = Promise.resolve(this.token()).then((token) => {
      if (token) this.#assign(entry);
      return token;
    });
    firstToken.catch(() => {});
    return this.#start(entry, 0, firstToken);
  }

  /** The player's runs that this page knows of, the oldest first. */
  runs() {
    return this.#ownEntries().map(({ run }) => run);
  }

  /**
   * Calls `listener` whenever a run's status changes. Gives the function that ends that.
   * @param {(run: OutboxRun) => void} listener
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * Says that the player has been told of a rejection. Until then, a run that was rejected after
   * its page had closed is among the `runs` of every later outbox.
   * @param {OutboxRun} run
   */
  markTold(run) {
    const entry = this.#ownEntries().find((entry) => entry.run === run);
    if (entry && hasVerdict(run)) write(entry.key, undefined);
  }

  /** The rejections of earlier pages' runs that the player has not been told of. */
  untold() {
    return this.#ownEntries()
      .filter(({ key, run }) => run.status === "rejected" && read(key))
      .map(({ run }) => run);
  }

  /**
   * Tries now, as far as the server's `Retry-After` allows. Call it when the player has signed in.
   */
  flush() {
    for (const { wakeUp } of this.#entries.values()) wakeUp.abort();
  }

  /** Throws away each of the player's runs that has no verdict, in storage too. */
  clear() {
    for (const entry of this.#ownEntries()) {
      this.#finish(entry, { status: "rejected", error: { message: "it was thrown away" } });
      write(entry.key, undefined);
      entry.wakeUp.abort();
      this.#entries.delete(entry.key);
    }
  }

  /** Stops sending. The runs stay in storage for the next outbox. */
  close() {
    this.#closing.abort();
    this.flush();
  }

  /** Notes whose token this is. @param {string | undefined} token */
  #rememberAccount(token) {
    if (token && !this.owner) this.#account = accountOf(this.client, token);
    return token;
  }

  /** Makes a run the present player's. @param {Entry} entry */
  #assign(entry) {
    if (entry.account === this.#account) return;
    entry.account = this.#account;
    if (!hasVerdict(entry.run) && read(entry.key)) store(entry);
  }

  /** @param {Entry} entry */
  #isAnothers({ account }) {
    return account !== undefined && this.#account !== undefined && account !== this.#account;
  }

  #ownEntries() {
    return [...this.#entries.values()].filter((entry) => !this.#isAnothers(entry));
  }

  /**
   * Takes on a run that another page has stored.
   * @type {(key: string, kept: any, delay: number) => void}
   */
  #adopt(key, kept, delay) {
    const isRun =
      typeof kept?.replay?.game === "string" &&
      typeof kept.board === "string" &&
      typeof kept.period === "string";
    if (!isRun) return;
    const { account, ...fields } = kept;
    const run = { status: "waiting", ...fields, isStored: true };
    const entry = { key, run, account, isAddedHere: false, wakeUp: new AbortController() };
    if (!hasVerdict(run)) this.#start(entry, delay);
    else if (Date.now() - run.addedAt < UNTOLD_MILLISECONDS) this.#entries.set(key, entry);
    else write(key, undefined);
  }

  /**
   * Another tab has added a run, got its verdict, or perhaps signed in.
   * @param {StorageEvent} event
   */
  #onStorage({ key, newValue }) {
    if (!key?.startsWith(this.#prefix)) {
      // A run in progress is saved at every step, and says nothing of a sign-in.
      if (key?.startsWith("sameluck.run ")) return;
      for (const { run, wakeUp } of this.#entries.values()) {
        if (run.status === "waiting") wakeUp.abort();
      }
      return;
    }
    const value = parsed(newValue);
    const entry = this.#entries.get(key);
    if (!entry) return this.#adopt(key, value, OTHER_TAB_MILLISECONDS);
    entry.account = value?.account ?? entry.account;
    if (!value || !hasVerdict(value)) return;
    this.#change(entry, { status: value.status, result: value.result, error: value.error });
    if (entry.isAddedHere) write(key, undefined);
    entry.wakeUp.abort();
  }

  /** @type {(entry: Entry, delay: number, firstToken?: Promise<string | undefined>) => Promise<OutboxRun>} */
  #start(entry, delay, firstToken) {
    this.#entries.set(entry.key, entry);
    entry.done = this.#deliver(entry, delay, firstToken)
      .catch(() => {})
      .then(() => entry.run);
    this.#change(entry, { status: delay ? "sending" : "waiting" });
    return entry.done;
  }

  /**
   * It throws when the outbox is closed.
   * @type {(entry: Entry, delay: number, firstToken?: Promise<string | undefined>) => Promise<void>}
   */
  async #deliver(entry, delay, firstToken) {
    const { signal } = this.#closing;
    /** @type {string | undefined} */
    let token;
    for (let failures = 0; ; firstToken = undefined) {
      await pause(delay, entry.wakeUp.signal).catch(() => {});
      signal.throwIfAborted();
      if (hasVerdict(entry.run)) return;
      entry.wakeUp = new AbortController();
      try {
        /** @type {string | undefined} */
        const refused = entry.run.error?.status === 401 ? token : undefined;
        token = await within(TOKEN_MILLISECONDS, signal, () => firstToken ?? this.token(refused));
        if (hasVerdict(entry.run)) return;
        if (!token || !this.#claim(entry, token)) {
          this.#change(entry, { status: "waiting" });
          delay = LONGEST_PAUSE_MILLISECONDS;
          continue;
        }
        this.#change(entry, { status: "sending" });
        const { replay, ticket } = entry.run;
        const result = await this.client.submit(token, entry.run, replay, { ticket, signal });
        return this.#finish(entry, { status: "ranked", result, error: undefined });
      } catch (thrown) {
        signal.throwIfAborted();
        const { message, reason, status, retryAfter } = /** @type {ServerError} */ (Object(thrown));
        const error = { message, reason, status };
        if (isFinal(thrown, entry.run)) return this.#finish(entry, { status: "rejected", error });
        this.#change(entry, { status: "retrying", error });
        const asked = 1000 * (retryAfter ?? 0);
        await pause(asked, signal);
        delay = Math.max(0, backOff(failures++) - asked);
      }
    }
  }

  /**
   * Whether the run may be sent with this token.
   * @type {(entry: Entry, token: string) => boolean}
   */
  #claim(entry, token) {
    // An opaque token looks like another player's once it is renewed, so the page that added the
    // run is trusted.
    const isRenewed = entry.isAddedHere && subjectOf(token) === undefined;
    if (this.#isAnothers(entry) && !isRenewed) return false;
    this.#assign(entry);
    return true;
  }

  /** @type {(entry: Entry, verdict: Partial<OutboxRun>) => void} */
  #finish(entry, verdict) {
    if (hasVerdict(entry.run)) return;
    this.#change(entry, verdict);
    // Other tabs hear of the verdict by this write. Only a rejection that nobody awaits stays stored.
    const { board, period, addedAt, replay } = entry.run;
    const outline = { ...replay, actions: [], repeats: undefined, checkpoints: undefined };
    const { account } = entry;
    write(entry.key, { board, period, addedAt, replay: outline, account, ...verdict });
    if (entry.isAddedHere || verdict.status === "ranked") write(entry.key, undefined);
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

/** Gives whether it could. @param {Entry} entry */
function store({ key, account, run: { board, period, replay, ticket, addedAt } }) {
  return write(key, { board, period, replay, ticket, addedAt, account });
}

/** @param {Pick<OutboxRun, "status">} run */
const hasVerdict = ({ status }) => status === "ranked" || status === "rejected";

/**
 * The pause after some failures. It is spread out, so that a server which comes back does not get
 * everyone at once.
 * @param {number} failures
 */
function backOff(failures) {
  const longest = Math.min(FIRST_PAUSE_MILLISECONDS * 2 ** failures, LONGEST_PAUSE_MILLISECONDS);
  return longest * (0.5 + Math.random() / 2);
}

/**
 * Whether an error is the server's last word on a run. The answer of a proxy or of a hotel's network
 * has no `detail`, and never is.
 * @type {(error: unknown, run: OutboxRun) => boolean}
 */
function isFinal(error, { addedAt }) {
  if (!(error instanceof ServerError) || error.detail === undefined) return false;
  if ([400, 404].includes(error.status)) return Date.now() - addedAt > UNKNOWN_BOARD_MILLISECONDS;
  return [403, 413, 422].includes(error.status);
}
