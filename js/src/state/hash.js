import { eachItem, isObject, numbersOf, Reader } from "./parts.js";

// The words that say what follows. Stored checkpoints depend on every word and on their order.
const NUMBER = 1;
const TEXT = 2;
const OBJECT = 3;
const AGAIN = 4;
const END = 5;
const OTHER = 6;
const LIST = 7;

const BUFFERED_WORDS = 1024;
const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);
/** Which half of a float has its sign on this machine. */
const HIGH = new Int32Array(Float64Array.of(-0).buffer).findIndex(Boolean);

/**
 * A hash of all that `state` reaches, and of which parts are one object.
 * @param {unknown} state
 */
export const hashState = (state) => new Hasher().digest(state);

/**
 * A game has only a few checkpoints, so most of this runs before the engine has optimised it. It
 * therefore makes few calls: it writes words to a buffer, and mixes a whole buffer at once.
 */
class Hasher {
  lanes = Int32Array.of(0x6a09e667, 0xbb67ae85);
  /** It has room for a few words beyond those at which it is mixed. */
  words = new Int32Array(BUFFERED_WORDS + 8);
  length = 0;
  /**
   * Objects and texts by the order of finding, so that each is read once.
   * @type {Map<unknown, number>}
   */
  seen = new Map();
  /**
   * The objects to read. The first is a placeholder, since V8 is slower if an empty list changes
   * its kind.
   * @type {any[]}
   */
  queue = [this.seen];
  reader = new Reader();

  /**
   * It goes breadth first, since a physics world has chains of any length.
   * @param {unknown} state
   */
  digest(state) {
    this.writeValues([state]);
    for (let next = 1; next < this.queue.length; next++) this.writeObject(this.queue[next]);
    this.mix();
    return Array.from(this.lanes, (lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
  }

  mix() {
    const { lanes, words, length } = this;
    let first = lanes[0];
    let second = lanes[1];
    for (let i = 0; i < length; i++) {
      const product = Math.imul(first ^ words[i], 0x9e3779b1);
      first = product ^ (product >>> 15);
      second = Math.imul(second + first, 0x85ebca6b) ^ (second >>> 13);
    }
    lanes[0] = first;
    lanes[1] = second;
    this.length = 0;
  }

  /** @param {number} word */
  write(word) {
    this.words[this.length++] = word;
    if (this.length >= BUFFERED_WORDS) this.mix();
  }

  /** @param {any} object */
  writeObject(object) {
    const items = Array.isArray(object) ? object : numbersOf(object);
    this.write(items ? LIST : OBJECT);
    this.writeValues(items ?? this.fieldsOf(object));
    this.write(END);
  }

  /** Writes what comes before an object's fields, and gives their values. @param {any} object */
  fieldsOf(object) {
    const { shapeCount } = this.reader;
    const shape = this.reader.shapeOf(object);
    if (shape.number < shapeCount) this.write(shape.number);
    // It leaves out the class's name, which a page's minifier may change.
    else this.writeValues([shape.name !== "", ...shape.fields]);
    if (shape.hasItems) this.writeValues(itemsOf(object));
    return shape.listsItsFields ? Object.values(object) : valuesOf(object, shape.fields);
  }

  /** @param {ArrayLike<unknown>} values */
  writeValues(values) {
    const { words } = this;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      // An engine may give NaN any bits, so it is written apart.
      if (typeof value === "number" && !Number.isNaN(value)) {
        float[0] = value;
        const { length } = this;
        words[length] = NUMBER;
        words[length + 1] = halves[HIGH];
        words[length + 2] = halves[1 - HIGH];
        this.length = length + 3;
        if (length >= BUFFERED_WORDS) this.mix();
      } else this.writeOther(value);
    }
  }

  /** @param {unknown} value Anything but a number, though it may be NaN. */
  writeOther(value) {
    if (value == null || typeof value === "boolean") {
      return this.write(value ? -2 : value === false ? -3 : value === null ? -4 : -5);
    }
    if (typeof value === "number") {
      this.write(NUMBER);
      return this.write(-1);
    }
    const known = this.seen.get(value);
    if (known !== undefined) {
      this.write(AGAIN);
      return this.write(known);
    }
    this.seen.set(value, this.seen.size);
    if (isObject(value)) {
      this.queue.push(value);
      return this.write(OBJECT);
    }
    const text = typeof value === "function" ? "function" : String(value);
    this.write(typeof value === "string" ? TEXT : OTHER);
    this.write(text.length);
    for (let i = 0; i < text.length; i++) this.write(text.charCodeAt(i));
  }
}

/** @type {(object: any, keys: (string | symbol)[]) => unknown[]} */
const valuesOf = (object, keys) => keys.map((key) => object[key]);

/** @param {object} object */
function itemsOf(object) {
  /** @type {unknown[]} */
  const items = [];
  eachItem(object, (_, item) => items.push(item));
  return items;
}
