// Turns what the player does to a text field, a list or a slider into edits. The browser changes a field at
// once, but the game may see the change only in the tick that delivers it.

import { MAX_EDIT_LENGTH } from "../input/input.js";
import { nameOf } from "../input/targets.js";
import { accessorOf } from "../platform/patch.js";

/** @import { Input } from "../input/input.js" */

/** @param {any} field */
const valueAccessor = (field) => accessorOf(Object.getPrototypeOf(field), "value");

/** The one replacement that makes `after` of `before`. @type {(before: string, after: string) => [number, number, string]} */
function editBetween(before, after) {
  const old = Array.from(before);
  const fresh = Array.from(after);
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  while (tail < shorter - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const start = old.slice(0, head).join("").length;
  const removed = old.slice(head, old.length - tail).join("").length;
  return [
    start,
    removed,
    fresh
      .slice(head, fresh.length - tail)
      .slice(0, MAX_EDIT_LENGTH / 2)
      .join(""),
  ];
}

export class Fields {
  /** The value that the game last saw in each field that the player has been at. @type {Map<any, string>} */
  #seen = new Map();
  /** @type {Map<any, {value: string, start: number | null, end: number | null}>} */
  #changed = new Map();

  /** Call this before the browser may change the field. @param {any} field */
  watch(field) {
    if (!this.#seen.has(field)) this.#seen.set(field, valueAccessor(field).get(field));
  }

  /** Notes what the browser has made of the fields since the last tick. */
  collect() {
    for (const [field, seen] of this.#seen) {
      const value = valueAccessor(field).get(field);
      if (value !== seen)
        this.#changed.set(field, { value, start: field.selectionStart, end: field.selectionEnd });
    }
  }

  /** The input for this field's change, if it has one. @param {any} field */
  editOf(field) {
    const changed = this.#changed.get(field);
    return (
      changed && ["edit", nameOf(field), ...editBetween(`${this.#seen.get(field)}`, changed.value)]
    );
  }

  /**
   * Puts the old values back for the tick. If it has nothing but an edit, the field stays as it is, since
   * setting it would end the composing of a word on a phone.
   * @param {Input} input
   * @param {any[]} inputs
   */
  beforeTick(input, inputs) {
    for (const field of this.#changed.keys()) {
      const seen = `${this.#seen.get(field)}`;
      const isAlone = inputs.length === 1 && inputs[0][0] === "edit" && this.#changed.size === 1;
      if (isAlone) input.valuesBefore.set(field, seen);
      else valueAccessor(field).set(field, seen);
    }
  }

  /** @param {Input} input */
  afterTick(input) {
    for (const [field, { value, start, end }] of this.#changed) {
      const hasMoved = typeof start === "number" && field.selectionStart !== start;
      if (hasMoved && valueAccessor(field).get(field) === value)
        field.setSelectionRange(start, end);
    }
    this.#changed.clear();
    input.valuesBefore.clear();
    for (const field of this.#seen.keys()) {
      if (field.isConnected) this.#seen.set(field, valueAccessor(field).get(field));
      else this.#seen.delete(field);
    }
  }
}
