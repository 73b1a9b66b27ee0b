import { eachItem, isObject, numbersOf, Reader } from "./parts.js";

/** @import { Shape } from "./parts.js" */

const [NUMBER, TEXT, OBJECT, AGAIN, END, OTHER, LIST] = [1, 2, 3, 4, 5, 6, 7];

/**
 * A hash of all that `state` reaches, and of which parts are one object. It goes breadth first, since
 * a physics world has chains of any length.
 * @param {unknown} state
 */
export function hashState(state) {
  const lanes = Int32Array.of(0x6a09e667, 0xbb67ae85);
  /** @param {number} word */
  const mix = (word) => {
    const low = Math.imul(lanes[0] ^ word, 0x9e3779b1);
    lanes[0] = low ^ (low >>> 15);
    lanes[1] = Math.imul(lanes[1] + lanes[0], 0x85ebca6b) ^ (lanes[1] >>> 13);
  };
  const bits = new DataView(new ArrayBuffer(8));
  /** An engine may give NaN any bits. @param {number} number */
  const mixNumber = (number) => {
    if (Number.isNaN(number)) return mix(-1);
    bits.setFloat64(0, number);
    mix(bits.getInt32(0));
    mix(bits.getInt32(4));
  };
  /** Objects and texts by the order of finding, so that each is read once. @type {Map<unknown, number>} */
  const seen = new Map();
  /** @type {object[]} */
  const queue = [];

  /** @param {unknown} value */
  function mixValue(value) {
    if (typeof value === "number") {
      mix(NUMBER);
      return mixNumber(value);
    }
    if (value == null || typeof value === "boolean") {
      return mix(value ? -2 : value === false ? -3 : value === null ? -4 : -5);
    }
    const known = seen.get(value);
    if (known !== undefined) {
      mix(AGAIN);
      return mix(known);
    }
    seen.set(value, seen.size);
    if (isObject(value)) {
      queue.push(value);
      return mix(OBJECT);
    }
    const text = typeof value === "function" ? "function" : String(value);
    mix(typeof value === "string" ? TEXT : OTHER);
    mix(text.length);
    for (let i = 0; i < text.length; i++) mix(text.charCodeAt(i));
  }
  const reader = new Reader();
  /** @type {Map<Shape, number>} */
  const shapes = new Map();
  /** @param {any} object */
  function mixFields(object) {
    const shape = reader.shapeOf(object);
    const { name, hasItems, fields } = shape;
    const known = shapes.get(shape);
    if (known === undefined) {
      shapes.set(shape, shapes.size);
      for (const text of [name, ...fields]) mixValue(text);
    } else mix(known);
    if (hasItems) eachItem(object, (_, item) => mixValue(item));
    for (let i = 0; i < fields.length; i++) mixValue(object[fields[i]]);
  }

  mixValue(state);
  for (let next = 0; next < queue.length; next++) {
    const object = queue[next];
    const items = Array.isArray(object) ? object : numbersOf(object);
    mix(items ? LIST : OBJECT);
    if (items) for (let i = 0; i < items.length; i++) mixValue(items[i]);
    else mixFields(object);
    mix(END);
  }
  return Array.from(lanes, (lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
}
