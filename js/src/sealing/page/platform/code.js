// Code that the game makes at run time: handlers in attributes, `eval`, `Function` and new scripts. A game
// may put what a player types into `innerHTML`, and a replay can type anything, so such code is compiled
// here or not at all.

import { define, window } from "./patch.js";

/** @import { Loop } from "./loop.js" */

/** The build passes the argument of each `eval` through the global of this name. */
export const EVAL_GUARD = "__sameluckEval";

const EngineFunction = Function;

/** Without one of these, text cannot open a tag or an attribute, or leave a string. */
const MARKUP = /[<>"'`=&(\\]/;
const LITERAL = String.raw`(?:-?[\d.]+|'[^'\\]*'|"[^"\\]*"|this|event|true|false|null)`;
/** One call with constants, such as `buy(3, 'sword')`. Text that gets into those stays text. */
const PLAIN_CALL = new RegExp(String.raw`^[\w$.]+\(\s*(?:${LITERAL}\s*,?\s*)*\);?$`);
const ASYNC_FUNCTION = /\basync\s*(?:function\b|\(|[\w$]+\s*(?:\(|=>))/;
/** How much of the typing is remembered as text. Every character is remembered for the whole run. */
const REMEMBERED_LENGTH = 256;

export class Code {
  #loop;
  /** Each character that the player has typed, in lower case. @type {Set<string>} */
  #typed = new Set();
  #hasTypedMarkup = false;
  #lastKeys = "";
  /** What each field has held when the player last changed it. @type {Map<object, string>} */
  #fields = new Map();
  /** By their text. @type {Map<string, Function>} */
  #handlers = new Map();
  /** The handlers that the page's own HTML has. @type {Set<string>} */
  #written = new Set();

  /** @param {Loop} loop */
  constructor(loop) {
    this.#loop = loop;
  }

  install() {
    for (const element of document.querySelectorAll("*")) {
      for (const { name, value } of element.attributes) {
        if (name.startsWith("on") || name === "href")
          this.#written.add(value.replace(/^javascript:/i, ""));
      }
    }
    const guard = (/** @type {unknown} */ text) =>
      typeof text === "string" ? this.#guard(text) : text;
    /** @param {unknown[]} texts */
    function GuardedFunction(...texts) {
      return EngineFunction(...texts.map((text) => `${guard(`${text}`)}`));
    }
    GuardedFunction.prototype = EngineFunction.prototype;
    define(window, { [EVAL_GUARD]: guard, Function: GuardedFunction });
    for (const name of ["setTimeout", "setInterval"]) {
      const set = window[name];
      window[name] = (/** @type {unknown} */ task, /** @type {unknown[]} */ ...rest) =>
        set(typeof task === "string" ? GuardedFunction(task) : task, ...rest);
    }
  }

  /**
   * @param {string} text A key's character, or all that `field` now holds.
   * @param {object} [field]
   */
  noteTyped(text, field) {
    for (const character of text.toLowerCase()) this.#typed.add(character);
    this.#hasTypedMarkup ||= MARKUP.test(text);
    if (field) this.#fields.set(field, text.trim());
    else this.#lastKeys = (this.#lastKeys + text).slice(-REMEMBERED_LENGTH);
  }

  /** Whether the game's markup may run this as a handler, a link or a script. @param {string} text */
  mayRun(text) {
    if (!this.#hasTypedMarkup || this.#written.has(text) || this.#handlers.has(text)) return true;
    // An entity such as `&#40;` can stand for any character.
    const couldBeTyped =
      this.#typed.has("&") || [...text.toLowerCase()].every((it) => this.#typed.has(it));
    return !couldBeTyped && PLAIN_CALL.test(text.trim());
  }

  /**
   * The function for an attribute such as `onclick`.
   * @param {any} element
   * @param {string} text
   */
  handler(element, text) {
    if (!this.mayRun(text)) return null;
    return (/** @type {unknown} */ event) => {
      let compiled = this.#handlers.get(text);
      if (!compiled) {
        const body = `with (document) with (this.form ?? {}) with (this) { ${text}\n}`;
        compiled = EngineFunction("event", body);
        this.#handlers.set(text, compiled);
      }
      return compiled.call(element, event);
    };
  }

  /** Returns `text` if `eval` or `Function` may compile it, and otherwise throws. @param {string} text */
  #guard(text) {
    const code = text.trim();
    const isInCode = (/** @type {string} */ typed) =>
      typed !== "" &&
      (typed === code || (/[^\w\s]/.test(typed) && typed.length > 2 && code.includes(typed)));
    if (
      [...this.#fields.values()].some(isInCode) ||
      (code !== "" && this.#lastKeys.includes(code))
    ) {
      throw new EvalError("text that a player has typed does not run as code");
    }
    if (ASYNC_FUNCTION.test(text) && /\bawait\b/.test(text)) {
      throw this.#loop.fail(
        "code that is given to eval or Function cannot use await; if a bundler put it there, make a production build",
      );
    }
    return text;
  }
}
