// The styles of an element, worked out from the page's sheets in the same way on both sides. They decide
// what can be clicked, how large a canvas is, and when an animation ends.

import { matchesMedia } from "./media-queries.js";
import { ignore, lineageOf, recordsOf, window, wrap } from "./patch.js";
import { readSheet } from "./sheets.js";

/** @import { Page } from "../types.js" */
/** @import { Rule } from "./sheets.js" */

/** @typedef {Map<string, string>} Style */
/** What the rules say of an element, and the first word of each property that they name. @typedef {{normal: Style, important: Style, prefixes: Set<string>}} Match */

/** A browser splits an inline shorthand into parts and the DOM library may not, so only these are read. */
const INLINE =
  `display visibility pointer-events position left top right bottom width height min-width
  min-height max-width max-height padding-left padding-right padding-top padding-bottom margin-left
  margin-right opacity transform color background-color animation animation-name animation-duration
  animation-delay animation-iteration-count transition transition-property transition-duration
  transition-delay`.split(/\s+/);

/** Each property that can put an element out of a pointer's reach, and the values that do. @type {Record<string, RegExp>} */
const HIDING = { display: /^none$/, visibility: /^(hidden|collapse)$/, "pointer-events": /^none$/ };
const MAX_VARIABLE_DEPTH = 8;

/** @param {any} element */
const isHiddenByDefault = (element) =>
  /^(head|script|style|template|title|meta|link|noscript)$/.test(element.localName) ||
  element.hasAttribute("hidden") ||
  element.type === "hidden" ||
  (element.localName === "dialog" && !element.hasAttribute("open"));

export class Styles {
  #page;
  /** What each sheet's text holds. @type {Map<string, (Rule | string)[]>} */
  #parsed = new Map();
  /** The text of each linked sheet, by address. It is empty until it has arrived. @type {Map<string, string>} */
  #linked = new Map();
  /** The rules that scripts have added to sheets. @type {string[]} */
  #inserted = [];
  /** @type {string[]} */
  #texts = [];
  /** Each rule with its place in the cascade, by its key. @type {Map<string, [number, Rule][]>} */
  #rulesByKey = new Map();
  /** @type {Map<unknown, Match>} */
  #matches = new Map();
  /** @type {Map<unknown, Style>} */
  #known = new Map();
  #isAnnounced = recordsOf(() => ({ href: "" }));
  #refresh;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    const refreshRules = page.changes.follow("structure", () => this.#readDocument());
    this.#refresh = page.changes.lazily("looks", () => {
      this.#known.clear();
      refreshRules();
    });
    wrap(window.CSSStyleSheet.prototype, "insertRule", (original, text, index = 0) => {
      this.#inserted.push(`${text}`);
      page.changes.note();
      try {
        return original(text, index);
      } catch {
        // Each side knows other selectors and prefixes.
        return index;
      }
    });
    this.#refresh();
  }

  /**
   * The declarations that apply to an element, without inherited ones.
   * @param {any} element
   * @returns {Style}
   */
  of(element) {
    this.#refresh();
    const style = this.#known.get(element) ?? this.#cascade(element);
    if (element.isConnected) this.#known.set(element, style);
    return style;
  }

  /**
   * A declared value with its variables filled in, or an empty text.
   * @param {any} element
   * @param {string} name
   */
  valueOf(element, name) {
    let value = this.of(element).get(name) ?? "";
    for (let depth = 0; depth < MAX_VARIABLE_DEPTH && value.includes("var("); depth++) {
      value = value.replace(
        /var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)/g,
        (_, variable, fallback = "") => this.inherited(element, variable) || fallback.trim(),
      );
    }
    return value;
  }

  /** The value that the element or the nearest one around it declares. @type {(element: any, name: string) => string} */
  inherited(element, name) {
    for (const at of lineageOf(element)) {
      const variable = name.startsWith("--") && at.style?.getPropertyValue(name).trim();
      const value = variable || this.of(at).get(name);
      if (value && value !== "inherit") return value;
    }
    return "";
  }

  /** Whether the element takes room on the page. @param {any} element */
  isDisplayed(element) {
    if (!element.isConnected) return false;
    return lineageOf(element).every((at) => {
      const display = this.valueOf(at, "display");
      const { parentElement: parent } = at;
      const isFolded =
        parent?.localName === "details" &&
        !parent.hasAttribute("open") &&
        at.localName !== "summary";
      return !isFolded && (display ? display !== "none" : !isHiddenByDefault(at));
    });
  }

  /** Whether a player can see the element, unless something covers it. @param {any} element */
  isVisible(element) {
    if (!this.isDisplayed(element) || element.closest("[inert]")) return false;
    // An animation's frames may show what the rules hide.
    const isAnimated = lineageOf(element).some((at) => this.of(at).has("animation"));
    return isAnimated || !HIDING.visibility.test(this.inherited(element, "visibility"));
  }

  /** Whether a pointer can land on the element, unless something covers it. @param {any} element */
  isReachable(element) {
    return this.isVisible(element) && this.inherited(element, "pointer-events") !== "none";
  }

  /** Whether a rule or the element's own style declares a property that starts with `prefix`. @type {(element: any, prefix: "animation" | "transition") => boolean} */
  mentions(element, prefix) {
    this.#refresh();
    return (
      this.#matchOf(element).prefixes.has(prefix) ||
      Boolean(element.getAttribute("style")?.includes(prefix))
    );
  }

  /** @param {any} element @returns {Match} */
  #matchOf(element) {
    const known = this.#matches.get(element);
    if (known) return known;
    const keys = [
      "*",
      element.localName,
      `#${element.id}`,
      ...Array.from(element.classList, (name) => `.${name}`),
    ];
    const rules = keys
      .flatMap((key) => this.#rulesByKey.get(key) ?? [])
      .filter(([, rule]) => matches(element, rule.selector))
      .sort(([aPlace, a], [bPlace, b]) => a.specificity - b.specificity || aPlace - bPlace);

    /** @type {Match} */
    const match = { normal: new Map(), important: new Map(), prefixes: new Set() };
    for (const [, { declarations, isCertain }] of rules) {
      for (const [name, value, isImportant] of declarations) {
        // A rule that may or may not apply counts only where it lets a player reach an element.
        if (!isCertain && HIDING[name]?.test(value) !== false) continue;
        match[isImportant ? "important" : "normal"].set(name, value);
        match.prefixes.add(name.split("-")[0]);
      }
    }
    if (element.isConnected) this.#matches.set(element, match);
    return match;
  }

  /** @param {any} element */
  #cascade(element) {
    const { normal, important } = this.#matchOf(element);
    const written = element.getAttribute("style") ?? "";
    const inline = INLINE.filter(
      (name) => written.includes(name.split("-")[0]) || written.includes("inset"),
    )
      .map((name) => /** @type {[string, string]} */ ([name, element.style.getPropertyValue(name)]))
      .filter(([, value]) => value);
    return inline.length + important.size === 0
      ? normal
      : new Map([...normal, ...inline, ...important]);
  }

  #readDocument() {
    this.#matches.clear();
    const sources = this.#page.changes
      .elements("style", "link")
      .filter((it) => it.localName === "style" || it.hasAttribute("href"));
    const texts = sources.map((element) => this.#textOf(element));
    texts.push(...this.#inserted);
    if (texts.length === this.#texts.length && texts.every((text, at) => text === this.#texts[at]))
      return;
    this.#texts = texts;
    this.#rulesByKey.clear();
    texts
      .flatMap((text) => this.#rulesIn(text, []))
      .forEach((rule, place) => {
        if (!this.#rulesByKey.get(rule.key)?.push([place, rule]))
          this.#rulesByKey.set(rule.key, [[place, rule]]);
      });
  }

  /** @param {any} element A `<style>` or a `<link>`. */
  #textOf(element) {
    const { events, files, loop } = this.#page;
    const applies = matchesMedia(element.getAttribute("media") ?? "", this.#page);
    if (element.localName === "style") return applies ? element.textContent : "";

    const href = files.relative(element.getAttribute("href"));
    const isSheet = /\bstylesheet\b/i.test(element.getAttribute("rel") ?? "");
    const text = isSheet && applies ? this.#linkedText(href) : "";
    const announced = this.#isAnnounced(element);
    if (announced.href !== href) {
      announced.href = href;
      if (element.getAttribute("href") !== href) element.setAttribute("href", href);
      loop.load(ignore, () => events.fire(element, files.find(href) ? "load" : "error"));
    }
    return text;
  }

  /** @param {string} address */
  #linkedText(address) {
    const { changes, files, loop } = this.#page;
    const resource = !this.#linked.has(address) && files.find(address);
    if (resource) {
      this.#linked.set(address, "");
      loop.load(
        () => files.readText(resource),
        (text) => {
          // What a sheet imports is found from that sheet's own folder.
          const folder = address.replace(/[^/]*$/, "");
          this.#linked.set(
            address,
            text.replace(/(@import\s*(?:url\(\s*)?["']?)(?=[\w.])(?!url\(|\w+:)/g, `$1${folder}`),
          );
          this.#texts = [];
          changes.note();
        },
      );
    }
    return this.#linked.get(address) ?? "";
  }

  /**
   * @param {string} text
   * @param {string[]} importers The addresses that have led here, so that a circle of imports ends.
   * @returns {Rule[]}
   */
  #rulesIn(text, importers) {
    const parts = this.#parsed.get(text) ?? readSheet(text, this.#page);
    this.#parsed.set(text, parts);
    return parts.flatMap((part) => {
      if (typeof part !== "string") return part;
      const address = this.#page.files.relative(this.#page.files.absolute(part));
      return importers.includes(address)
        ? []
        : this.#rulesIn(this.#linkedText(address), [...importers, address]);
    });
  }
}

/** @type {(element: any, selector: string) => boolean} */
function matches(element, selector) {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}
