import { eachItem, isObject, numbersOf, Reader } from "./parts.js";

/** @import { Shape } from "./parts.js" */

const [NUMBER, TEXT, OBJECT, AGAIN, END, OTHER, LIST] = [1, 2, 3, 4, 5, 6, 7];

/**
 * A hash of all that `state` reaches, and of which parts are one object.
 * @param {unknown} state
 */
export const hashState = (state) => new Hasher().digest(state);

/** A class, so that the code which the engine compiles for one checkpoint serves the next. */
class Hasher {
  lanes = Int32Array.of(0x6a09e667, 0xbb67ae85);
  bits = new DataView(new ArrayBuffer(8));
  /** Objects and texts by the order of finding, so that each is read once. @type {Map<unknown, number>} */
  seen = new Map();
  /** @type {Map<Shape, number>} */
  shapes = new Map();
  /** It starts with an object, so that the engine never sees it change its kind. @type {object[]} */
  queue = [this.seen];
  reader = new Reader();

  /** It goes breadth first, since a physics world has chains of any length. @param {unknown} state */
  digest(state) {
    this.mixValue(state);
    for (let next = 1; next < this.queue.length; next++) this.mixObject(this.queue[next]);
    return Array.from(this.lanes, (lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
  }

  /** @param {number} word */
  mix(word) {
    const { lanes } = this;
    const low = Math.imul(lanes[0] ^ word, 0x9e3779b1);
    lanes[0] = low ^ (low >>> 15);
    lanes[1] = Math.imul(lanes[1] + lanes[0], 0x85ebca6b) ^ (lanes[1] >>> 13);
  }

  /** An engine may give NaN any bits. @param {number} number */
  mixNumber(number) {
    this.mix(NUMBER);
    if (Number.isNaN(number)) return this.mix(-1);
    this.bits.setFloat64(0, number);
    this.mix(this.bits.getInt32(0));
    this.mix(this.bits.getInt32(4));
  }

  /** @param {unknown} value */
  mixValue(value) {
    if (typeof value === "number") return this.mixNumber(value);
    if (value == null || typeof value === "boolean") {
      return this.mix(value ? -2 : value === false ? -3 : value === null ? -4 : -5);
    }
    const known = this.seen.get(value);
    if (known !== undefined) {
      this.mix(AGAIN);
      return this.mix(known);
    }
    this.seen.set(value, this.seen.size);
    if (!isObject(value)) return this.mixText(value);
    this.queue.push(value);
    this.mix(OBJECT);
  }

  /** @param {unknown} value */
  mixText(value) {
    const text = typeof value === "function" ? "function" : String(value);
    this.mix(typeof value === "string" ? TEXT : OTHER);
    this.mix(text.length);
    for (let i = 0; i < text.length; i++) this.mix(text.charCodeAt(i));
  }

  /** @param {any} object */
  mixObject(object) {
    const items = Array.isArray(object) ? object : numbersOf(object);
    this.mix(items ? LIST : OBJECT);
    if (items) for (let i = 0; i < items.length; i++) this.mixValue(items[i]);
    else this.mixFields(object);
    this.mix(END);
  }

  /** @param {any} object */
  mixFields(object) {
    const shape = this.reader.shapeOf(object);
    const { name, hasItems, fields } = shape;
    const known = this.shapes.get(shape);
    if (known === undefined) {
      this.shapes.set(shape, this.shapes.size);
      // Not the class's name, which a page's minifier may change.
      for (const part of [name !== "", ...fields]) this.mixValue(part);
    } else this.mix(known);
    if (hasItems) eachItem(object, (_, item) => this.mixValue(item));
    for (let i = 0; i < fields.length; i++) this.mixValue(object[fields[i]]);
  }
}
