// Notices that something other than the rules has changed the state.

import { brief } from "../game/json.js";
import { isObject, Reader } from "./parts.js";
import { stepWithin } from "./paths.js";

/** @import { Key } from "./parts.js" */

/** What every object that a state reaches held at one moment. */
export class Baseline {
  #reader = new Reader();
  /** Each object, and the one in which it was found. @type {Map<object, object | undefined>} */
  #holders = new Map();
  /** The keys and values of each object in turn. @type {any[]} */
  #parts = [];
  /** Where each object's parts end. @type {number[]} */
  #ends = [];

  #nameOf;

  /**
   * @param {object} state
   * @param {(key: Key) => string} [nameOf] What to call one of its own parts.
   */
  constructor(state, nameOf = (key) => `state${stepWithin(state, key)}`) {
    this.#nameOf = nameOf;
    const holders = this.#holders.set(state, undefined);
    const parts = this.#parts;
    let holder = state;
    /** @type {(key: Key, value: unknown) => void} */
    const note = (key, value) => {
      parts.push(key, value);
      if (isObject(value) && !holders.has(value)) holders.set(value, holder);
    };
    for (holder of holders.keys()) {
      this.#reader.eachPart(holder, note);
      this.#ends.push(parts.length);
    }
  }

  /** How many values there are to compare. */
  get size() {
    return this.#parts.length / 2;
  }

  /** Says what has changed since, if anything has. */
  change() {
    const parts = this.#parts;
    let at = 0;
    let end = 0;
    let index = 0;
    /** @type {[Key, string] | undefined} */
    let found;
    /** @type {(key: Key, value: unknown) => void} */
    const compare = (key, value) => {
      if (found) return;
      if (at === end) found = [key, "was added"];
      else if (key !== parts[at]) found = [parts[at], "was removed"];
      else if (Object.is(value, parts[at + 1])) at += 2;
      else found = [key, `was ${brief(parts[at + 1])}, and is ${brief(value)}`];
    };
    for (const object of this.#holders.keys()) {
      end = this.#ends[index++];
      this.#reader.eachPart(object, compare);
      if (at < end) found ??= [parts[at], "was removed"];
      if (found) return `${this.#pathOf(object, found[0])} ${found[1]}`;
    }
    return undefined;
  }

  /**
   * The path to a changed part. Holders are compared before their parts, so the way there is unchanged.
   * @param {object} object
   * @param {Key} key
   */
  #pathOf(object, key) {
    let path = "";
    for (let holder = this.#holders.get(object); holder; holder = this.#holders.get(object)) {
      path = stepWithin(object, key) + path;
      key = this.#keyOf(object, holder);
      object = holder;
    }
    return this.#nameOf(key) + path;
  }

  /** @type {(part: object, holder: object) => Key} */
  #keyOf(part, holder) {
    /** @type {Key | undefined} */
    let found;
    this.#reader.eachPart(holder, (key, value) => {
      if (value === part) found ??= key;
    });
    return found ?? "?";
  }
}
