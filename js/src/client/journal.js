// The actions of a run in progress, in the browser's storage.
//
// A journal is a head, which says what is being played, and short numbered pages of actions. A step
// rewrites only the last page, so saving costs the same at any length. Each tab has a journal of its
// own, and holds a lock on it, so another tab takes it over only when the first has closed.

import { keysFrom, parsed, read, readText, writeText } from "./storage.js";

/** @import { Json } from "../game/json.js" */

const PREFIX = "sameluck.run ";
const PAGE_CHARACTERS = 2000;
/** Browsers give a site about five million characters, and the rest of the page needs some. */
const MOST_PAGES = 1500;
/** A page that was reloaded may take a moment to let go of its lock. */
const RELOAD_MILLISECONDS = 2000;
/** A journal that nobody has opened for so long is deleted. */
const FORGOTTEN_MILLISECONDS = 90 * 86_400_000;

/** For each slot, what lets go of the lock that this page holds. @type {Map<string, () => void>} */
const releases = /* @__PURE__ */ new Map();

const randomId = () => Math.random().toString(36).slice(2);

/** @template About */
export class Journal {
  /** False while storage does not take the latest steps. */
  isStored = true;
  #slot;
  /** Where its head is, once it has one. @type {string | undefined} */
  #key;
  /** The head as this journal wrote it. Any other text there means that it has been taken over. */
  #head = "";
  /** Each page is JSON without its brackets: a count, its action, a count, and so on. */
  #pages = [""];
  #firstUnwrittenPage = 0;
  /** The latest action as JSON, which joins a page when another follows it. */
  #action = "";
  #count = 0;
  #isWriteScheduled = false;
  #isClosed = false;
  #release = () => {};

  /**
   * @param {string} slot Journals of one slot are for the same server, player, game and board.
   * @param {About} about JSON data that is kept with the actions.
   */
  constructor(slot, about) {
    this.#slot = `${PREFIX}${slot} `;
    /** @readonly */
    this.about = about;
  }

  /**
   * Takes over this tab's journal, or else the latest one that no open tab has.
   * @param {string} slot
   * @returns {Promise<Journal<any> | undefined>}
   */
  static async takeOver(slot) {
    const prefix = `${PREFIX}${slot} `;
    releases.get(prefix)?.();
    const own = readText(prefix, "sessionStorage");
    const keys = storedKeys().filter((key) => key.startsWith(prefix));
    for (const key of keys.sort((a, b) => Number(b === own) - Number(a === own))) {
      const release = await lock(key, key === own);
      if (!release) continue;
      const head = read(key);
      if (!head) {
        release();
        continue;
      }
      const journal = new Journal(slot, head.about);
      journal.#readPages(key);
      journal.#occupy(key, release);
      return journal;
    }
    return undefined;
  }

  /** What has been played, as a replay holds it. */
  played() {
    const pages = [...this.#pages, this.#latest()].filter(Boolean);
    /** @type {any[]} */
    const items = JSON.parse(`[${pages.join(",")}]`);
    return {
      actions: /** @type {Json[]} */ (items.filter((_, index) => index % 2 === 1)),
      repeats: /** @type {number[]} */ (items.filter((_, index) => index % 2 === 0)),
    };
  }

  /**
   * Adds `count` steps of one action. They are stored when the present task ends.
   * @type {(action: unknown, count: number) => void}
   */
  push(action, count) {
    const text = JSON.stringify(action);
    if (text !== this.#action) {
      const last = this.#pages.length - 1;
      this.#pages[last] = this.#lastPage();
      if (this.#pages[last].length >= PAGE_CHARACTERS) this.#pages.push("");
      this.#action = text;
      this.#count = 0;
    }
    this.#count += count;
    if (this.#isWriteScheduled) return;
    this.#isWriteScheduled = true;
    queueMicrotask(() => this.#write());
  }

  /** Forgets every action, in storage too. */
  clear() {
    if (this.#key && this.#isOurs()) erase(this.#key);
    this.#release();
    this.#key = undefined;
    this.#pages = [""];
    this.#action = "";
    this.#count = 0;
  }

  /** Stores nothing more, and leaves what is stored to the next page. */
  close() {
    this.#write();
    this.#isClosed = true;
    this.#release();
  }

  #latest() {
    return this.#count ? `${this.#count},${this.#action}` : "";
  }

  #lastPage() {
    return [this.#pages.at(-1), this.#latest()].filter(Boolean).join(",");
  }

  #isOurs() {
    return this.#key !== undefined && readText(this.#key) === this.#head;
  }

  #write() {
    this.#isWriteScheduled = false;
    if (this.#isClosed || this.#count === 0) return;
    if (!this.#isOurs() && !this.#moveToNewKey()) return;
    const last = this.#pages.length - 1;
    for (let page = this.#firstUnwrittenPage; page <= last; page++) {
      const text = page === last ? this.#lastPage() : this.#pages[page];
      this.#firstUnwrittenPage = page;
      this.isStored = page < MOST_PAGES && writeText(`${this.#key}#${page}`, text);
      if (!this.isStored) return;
    }
  }

  /** Gives whether storage took the head. */
  #moveToNewKey() {
    const key = this.#slot + randomId();
    this.#release();
    this.#firstUnwrittenPage = 0;
    this.#occupy(key, () => {});
    if (!this.isStored) return false;
    const locking = lock(key, false);
    this.#hold(() => void locking.then((release) => release?.()));
    return true;
  }

  /** @type {(key: string, release: () => void) => void} */
  #occupy(key, release) {
    this.#key = key;
    this.#head = JSON.stringify({ about: this.about, openedAt: Date.now(), writer: randomId() });
    this.isStored = writeText(key, this.#head);
    writeText(this.#slot, key, "sessionStorage");
    this.#hold(release);
  }

  /** @param {() => void} release */
  #hold(release) {
    this.#release = release;
    releases.set(this.#slot, release);
  }

  /**
   * Reads up to the first page that is missing or damaged, and deletes the rest.
   * @param {string} key
   */
  #readPages(key) {
    const pages = [];
    for (;;) {
      const text = readText(`${key}#${pages.length}`);
      if (!text || !isPage(parsed(`[${text}]`))) break;
      pages.push(text);
    }
    for (const other of keysFrom(`${key}#`)) {
      if (Number(other.slice(key.length + 1)) >= pages.length) writeText(other, undefined);
    }
    if (pages.length > 0) this.#pages = pages;
    this.#firstUnwrittenPage = this.#pages.length - 1;
  }
}

/** @param {any[] | undefined} items */
const isPage = (items) =>
  items !== undefined &&
  items.length % 2 === 0 &&
  items.every((item, index) => index % 2 === 1 || (Number.isSafeInteger(item) && item > 0));

/**
 * The keys of all heads, the latest first. Forgotten and damaged journals are deleted on the way.
 */
function storedKeys() {
  const heads = keysFrom(PREFIX)
    .filter((key) => !/#\d+$/.test(key))
    .map((key) => ({ key, age: Date.now() - read(key)?.openedAt }));
  const kept = [];
  for (const head of heads) {
    if (head.age < FORGOTTEN_MILLISECONDS) kept.push(head);
    else erase(head.key);
  }
  return kept.sort((a, b) => a.age - b.age).map(({ key }) => key);
}

/** @param {string} key */
function erase(key) {
  for (const each of [key, ...keysFrom(`${key}#`)]) writeText(each, undefined);
}

/**
 * Gives what lets go of the lock, or nothing if another tab has it. Only a secure page has locks.
 * Elsewhere every journal counts as free, and a tab that loses its journal starts a copy.
 * @param {string} key
 * @param {boolean} isWorthWaiting
 * @returns {Promise<(() => void) | undefined>}
 */
function lock(key, isWorthWaiting) {
  const locks = globalThis.navigator?.locks;
  if (!locks) return Promise.resolve(() => {});
  const settings = isWorthWaiting
    ? { signal: AbortSignal.timeout(RELOAD_MILLISECONDS) }
    : { ifAvailable: true };
  return new Promise((resolve) => {
    /** @param {Lock | null} granted */
    const hold = (granted) =>
      granted ? new Promise((release) => resolve(() => release(undefined))) : resolve(undefined);
    locks.request(key, settings, hold).catch(() => resolve(undefined));
  });
}
