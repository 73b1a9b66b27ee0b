// An element's own games: a series of seeds, set by attributes or a link, and saved at each step.

import { parsed, readText, writeText } from "../../client/storage.js";
import { complain } from "../../elements/dom.js";
import { hasLoneSurrogate } from "../../game/json.js";
import { optionFault } from "../../game/options.js";
import { freshSeed, seriesSeed } from "../../rng/seeds.js";
import { loadBundled } from "./rules.js";
import { LocalTable } from "./table.js";

/** @import { Area } from "../../client/storage.js" */
/** @import { JsonObject } from "../../game/json.js" */
/** @import { WasmGame } from "../../game/wasm-host.js" */

/**
 * The keys of the saves that this page has opened, so that a remounted element does not start
 * again.
 */
const opened = new Set();

export class Series {
  index = 0;
  /** @type {Record<string, any>} */
  kept = {};
  #element;
  #game;
  #name;
  #key = "";
  /** The save as this series last read or wrote it. @type {string | undefined} */
  #known;
  /**
   * A link starts its game afresh, so each tab keeps its own save of that.
   * @type {Area}
   */
  #area = "localStorage";
  /** Where the element's `shared` values are, and their text as last read or written. */
  #sharedKey = "";
  /** @type {string | undefined} */
  #knownShared;
  #first = "";
  /** @type {WasmGame} */
  #rules = /** @type {any} */ (null);
  /** @type {LocalTable} */
  #table = /** @type {any} */ (null);

  /**
   * @param {HTMLElement & {linked: string[], shared: string[]}} element
   * @param {string} game
   */
  constructor(element, game) {
    this.#element = element;
    this.#game = game;
    const tag = element.localName;
    const place = [.../** @type {Document} */ (element.getRootNode()).querySelectorAll(tag)];
    const number = place.indexOf(element) + 1;
    // Tells this element's save and link from those of the others on its page.
    this.#name = element.id || tag.replace("sameluck-", "") + (number > 1 ? number : "");
  }

  async open() {
    this.#rules = await loadBundled(this.#game);
    const query = new URLSearchParams(location.search);
    /** @param {string} name */
    const given = (name) =>
      (query.get(`${this.#name}.${name}`) ?? this.#element.getAttribute(`init-${name}`))?.trim();

    let seed = given("seed");
    if (seed !== undefined && (!seed || seed.length > 1000 || hasLoneSurrogate(seed))) {
      complain(this.#element, "init-seed must be text of 1 to 1000 characters");
      seed = undefined;
    }
    /** @type {Record<string, string | number>} */
    const options = {};
    for (const [name, spec] of Object.entries(this.#rules.openHost().info.options)) {
      const text = given(name);
      if (text === undefined) continue;
      const value = /^\d+$/.test(text) ? +text : text;
      const fault = optionFault(spec, value);
      if (fault) complain(this.#element, `init-${name} ${fault}`);
      else options[name] = value;
    }

    const place = [location.pathname, this.#name, this.#rules.id];
    this.#key = `sameluck.${JSON.stringify([...place, seed, options])}`;
    this.#sharedKey = `sameluck.${JSON.stringify(place)}`;
    const isLinked = query.has(`${this.#name}.seed`);
    this.#area = isLinked ? "sessionStorage" : "localStorage";
    // A link opens its game from the start, however often it is followed.
    const [visit] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
    const followed = isLinked && visit?.type === "navigate" && !opened.has(this.#key);
    opened.add(this.#key);
    if (!this.#resume() || followed) {
      this.#deal(seed ?? freshSeed(), 0, options);
      for (const name of this.#element.linked) {
        const parts = query.getAll(`${this.#name}.${name}`);
        if (parts.length) this.kept[name] = parts;
      }
    }
    this.#readShared();
    return this.#table;
  }

  catchUp() {
    return this.#isBehind() && this.#resume() ? this.#table : undefined;
  }

  catchUpShared() {
    const isBehind = this.#key !== "" && readText(this.#sharedKey) !== this.#knownShared;
    if (isBehind) this.#readShared();
    return isBehind;
  }

  /**
   * Moves to the next seed, unless only the options change before the first action.
   * @param {JsonObject} [options]
   */
  next(options) {
    const { step, options: before } = this.#table.frame;
    this.#deal(this.#first, this.index + (options && !step ? 0 : 1), { ...before, ...options });
    return this.#table;
  }

  save() {
    if (this.#isBehind()) return false;
    const { index, kept } = this;
    const save = { first: this.#first, index, kept, replay: this.#table.replay() };
    writeText(this.#key, JSON.stringify(save), this.#area);
    this.#known = readText(this.#key, this.#area);
    this.#writeShared();
  }

  link() {
    const url = new URL(location.href);
    const values = { seed: this.#table.seed, ...this.#table.frame.options };
    for (const [name, value] of Object.entries(values)) {
      url.searchParams.set(`${this.#name}.${name}`, `${value}`);
    }
    for (const name of this.#element.linked) {
      url.searchParams.delete(`${this.#name}.${name}`);
      for (const part of this.kept[name] ?? [])
        url.searchParams.append(`${this.#name}.${name}`, part);
    }
    return url.href;
  }

  #isBehind() {
    return !!this.#key && (readText(this.#key, this.#area) ?? this.#known) !== this.#known;
  }

  #readShared() {
    this.#knownShared = readText(this.#sharedKey);
    const values = parsed(this.#knownShared);
    for (const name of this.#element.shared) this.kept[name] = values?.[name] ?? this.kept[name];
  }

  /** Only a change is written, so that a tab which has slept does not undo what another has won. */
  #writeShared() {
    const text = JSON.stringify(this.kept, this.#element.shared);
    if (text === (this.#knownShared ?? "{}")) return;
    writeText(this.#sharedKey, text);
    this.#knownShared = readText(this.#sharedKey);
  }

  #resume() {
    this.#known = readText(this.#key, this.#area);
    try {
      const { first, index, kept, replay } = JSON.parse(`${this.#known}`);
      if (replay.version !== this.#rules.version || replay.seed !== seriesSeed(first, index))
        return;
      this.#table = new LocalTable(this.#rules, replay);
      this.#first = first;
      this.index = index;
      this.kept = { ...kept };
      this.#readShared();
      return true;
    } catch {
      // There is no save, or none that these rules can play.
    }
  }

  /** @type {(first: string, index: number, options: JsonObject) => void} */
  #deal(first, index, options) {
    this.#table = new LocalTable(this.#rules, { seed: seriesSeed(first, index), options });
    this.#first = first;
    this.index = index;
  }
}
