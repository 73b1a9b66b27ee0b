// An element's own games: a series of seeds, set by attributes or a link, and saved at each step.

import { hasLoneSurrogate } from "../../game/json.js";
import { optionFault } from "../../game/options.js";
import { loadWasmGame } from "../../game/wasm-host.js";
import { freshSeed, seriesSeed } from "../../rng/seeds.js";
import { complain } from "./dom.js";
import { load, store } from "./storage.js";
import { LocalTable } from "./table.js";

/** @import { JsonObject } from "../../game/json.js" */
/** @import { WasmGame } from "../../game/wasm-host.js" */

/** @type {Record<string, Promise<WasmGame>>} */
const loaded = {};

/** @param {URL} url */
export function loadRules({ href }) {
  loaded[href] ??= loadWasmGame(href);
  loaded[href].catch(() => delete loaded[href]);
  return loaded[href];
}

export class Series {
  index = 0;
  /** @type {Record<string, any>} */
  kept = {};
  #element;
  #url;
  #name;
  #key = "";
  #first = "";
  /** @type {WasmGame} */
  #rules = /** @type {any} */ (null);
  /** @type {LocalTable} */
  #table = /** @type {any} */ (null);

  /**
   * @param {HTMLElement} element
   * @param {URL} url Of the rules.
   */
  constructor(element, url) {
    this.#element = element;
    this.#url = url;
    const tag = element.localName;
    const place = [.../** @type {Document} */ (element.getRootNode()).querySelectorAll(tag)];
    const number = place.indexOf(element) + 1;
    // Tells this element's save and link from those of the others on its page.
    this.#name = element.id || tag.replace("sameluck-", "") + (number > 1 ? number : "");
  }

  async open() {
    this.#rules = await loadRules(this.#url);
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

    this.#key = JSON.stringify([location.pathname, this.#name, this.#rules.id, seed, options]);
    // A link opens its game from the start, however often it is followed.
    const [visit] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
    const followed = query.has(`${this.#name}.seed`) && visit?.type === "navigate";
    if (followed || !this.#resume()) this.#deal(seed ?? freshSeed(), 0, options);
    return this.#table;
  }

  /**
   * Choosing options before the first action costs no seed.
   * @param {JsonObject} [options]
   */
  next(options) {
    const { step, options: before } = this.#table.frame;
    this.#deal(this.#first, this.index + (options && !step ? 0 : 1), { ...before, ...options });
    return this.#table;
  }

  save() {
    const { index, kept } = this;
    store(this.#key, { first: this.#first, index, kept, replay: this.#table.replay() });
  }

  link() {
    const url = new URL(location.href);
    const values = { seed: this.#table.seed, ...this.#table.frame.options };
    for (const [name, value] of Object.entries(values)) {
      url.searchParams.set(`${this.#name}.${name}`, `${value}`);
    }
    return url.href;
  }

  #resume() {
    try {
      const { first, index, kept, replay } = load(this.#key);
      if (replay.version !== this.#rules.version || replay.seed !== seriesSeed(first, index))
        return;
      this.#table = new LocalTable(this.#rules, replay);
      [this.#first, this.index, this.kept] = [first, index, { ...kept }];
      return true;
    } catch {
      // There is no save, or none that these rules can play.
    }
  }

  /** @type {(first: string, index: number, options: JsonObject) => void} */
  #deal(first, index, options) {
    this.#table = new LocalTable(this.#rules, { seed: seriesSeed(first, index), options });
    [this.#first, this.index] = [first, index];
  }
}
