// The keyboard. A replay has a key's code, and its character only where that is not the usual one.

import { isField } from "../platform/controls.js";

/** @import { Page } from "../types.js" */
/** @import { Parts } from "./input.js" */

/** The old numbers of keys, which many games still use. @type {Record<string, number>} */
const KEY_CODES = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  NumpadEnter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  Space: 32,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  NumpadMultiply: 106,
  NumpadAdd: 107,
  NumpadSubtract: 109,
  NumpadDecimal: 110,
  NumpadDivide: 111,
  Semicolon: 186,
  Equal: 187,
  Comma: 188,
  Minus: 189,
  Period: 190,
  Slash: 191,
  Backquote: 192,
  BracketLeft: 219,
  Backslash: 220,
  BracketRight: 221,
  Quote: 222,
};

const KEY_NAME = /^[A-Z][A-Za-z0-9]{1,23}$/;
const PRESSED_BY_SPACE =
  "button, summary, input[type=button], input[type=submit], input[type=checkbox], input[type=radio]";
const PRESSED_BY_ENTER = "a[href], button, summary, input[type=button], input[type=submit]";

/** @param {unknown} code */
export const isKeyName = (code) => typeof code === "string" && KEY_NAME.test(code);

/** @param {unknown} key */
export const isCharacter = (key) => typeof key === "string" && /^\P{C}$/u.test(key);

/** What a key gives on an American keyboard, with nothing else held. @param {string} code */
export function usualKeyOf(code) {
  if (code === "Space") return " ";
  if (/^(Key|Digit).$/.test(code)) return code.slice(-1).toLowerCase();
  return code.replace(/(?<=Shift|Control|Alt|Meta)(Left|Right)$/, "");
}

/** @type {(code: string, key: string) => number} */
function keyCodeOf(code, key) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase().charCodeAt(0);
  if (/^(Key|Digit).$/.test(code)) return code.charCodeAt(code.length - 1);
  if (/^F\d+$/.test(code)) return 111 + Number(code.slice(1));
  if (/^Numpad\d$/.test(code) && /^\d$/.test(key)) return 96 + Number(key);
  return KEY_CODES[key] ?? KEY_CODES[code] ?? 0;
}

export class Keys {
  /** The character of each key that is down, by its code. @type {Map<string, string>} */
  held = new Map();
  /** Whether the game has prevented the last key from typing. */
  isTypingPrevented = false;
  #page;
  #parts;

  /**
   * @param {Page} page
   * @param {Parts} parts
   */
  constructor(page, parts) {
    this.#page = page;
    this.#parts = parts;
  }

  modifiers() {
    const held = [...this.held.values()];
    return {
      altKey: held.includes("Alt"),
      ctrlKey: held.includes("Control"),
      metaKey: held.includes("Meta"),
      shiftKey: held.includes("Shift"),
    };
  }

  /** @param {string} code */
  press(code, key = usualKeyOf(code)) {
    const { code: runTimeCode, controls } = this.#parts;
    const repeat = this.held.has(code);
    const character = key === "Enter" ? "\r" : key;
    this.held.set(code, key);
    if (isCharacter(key)) runTimeCode.noteTyped(key);

    let goesOn = this.#raise("keydown", code, key, { repeat });
    const { ctrlKey, metaKey } = this.modifiers();
    if (goesOn && (key === "Enter" || isCharacter(key)) && !ctrlKey && !metaKey) {
      const charCode = character.codePointAt(0);
      goesOn = this.#raise("keypress", code, key, {
        repeat,
        charCode,
        keyCode: charCode,
        which: charCode,
      });
    }
    this.isTypingPrevented = !goesOn;
    if (!goesOn || key !== "Enter") return;

    const target = controls.focused();
    if (target.matches(PRESSED_BY_ENTER)) controls.click(target);
    else if (isField(target) && target.localName === "input") {
      controls.commit();
      const button = target.form?.querySelector(
        "button:not([type=button], [type=reset]), input[type=submit]",
      );
      if (button) controls.click(button);
      else target.form?.requestSubmit();
    }
  }

  /** @param {string} code */
  release(code) {
    const { controls } = this.#parts;
    const key = `${this.held.get(code)}`;
    const wasPrevented = this.isTypingPrevented;
    this.held.delete(code);
    this.isTypingPrevented = false;
    const goesOn = this.#raise("keyup", code, key, {});
    const target = controls.focused();
    if (goesOn && !wasPrevented && key === " " && target.matches(PRESSED_BY_SPACE))
      controls.click(target);
  }

  /** @type {(type: string, code: string, key: string, more: object) => boolean} */
  #raise(type, code, key, more) {
    const keyCode = keyCodeOf(code, key);
    const side =
      /^(Shift|Control|Alt|Meta)(Left|Right)$/.exec(code)?.[2] ?? /^Numpad/.exec(code)?.[0];
    const location = ["Left", "Right", "Numpad"].indexOf(`${side}`) + 1;
    const settings = { code, key, keyCode, which: keyCode, location, ...this.modifiers(), ...more };
    return this.#page.events.fireInput(
      this.#parts.controls.focused(),
      type,
      settings,
      "KeyboardEvent",
    );
  }
}
