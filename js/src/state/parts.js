// What any state is made of. Functions, getters, private fields and weak collections stay closed:
// opening them would run the game's code, or is not possible.

/** @typedef {string | number | symbol} Key */

// @ts-expect-error The quickest test for a getter, and in every engine, has no type.
const { __lookupGetter__: getterOf } = Object.prototype;

/** @type {(value: unknown) => value is object} */
export const isObject = (value) => typeof value === "object" && value !== null;

/** The name of an object's class; empty for a list or a plain object. @param {object} object */
export function classOf(object) {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype || prototype === Array.prototype || prototype === null) {
    return "";
  }
  return String(prototype.constructor?.name) || "class";
}

/** The numbers in a typed array or a buffer. @type {(object: object) => ArrayLike<number | bigint> | undefined} */
export function numbersOf(object) {
  if (ArrayBuffer.isView(object)) {
    const { buffer, byteOffset, byteLength } = object;
    return object instanceof DataView
      ? new Uint8Array(buffer, byteOffset, byteLength)
      : /** @type {any} */ (object);
  }
  if (!(object instanceof ArrayBuffer)) return undefined;
  // WebAssembly's memory leaves an empty buffer behind when it grows, which takes no view.
  return object.byteLength > 0 ? new Uint8Array(object) : [];
}

/**
 * What objects of one class with the same keys have in common.
 * @typedef {object} Shape
 * @property {string} name
 * @property {boolean} hasItems Whether it holds more than its fields.
 * @property {string[]} listed Its enumerable keys.
 * @property {(string | symbol)[]} fields
 */

const WITH_ITEMS = [Map, Set, Date, RegExp];

/** @type {(object: object, listed: string[]) => Shape} */
const newShape = (object, listed) => ({
  name: classOf(object),
  hasItems: WITH_ITEMS.some((kind) => object instanceof kind),
  listed,
  // Each engine gives an error other fields.
  fields:
    object instanceof Error
      ? []
      : Reflect.ownKeys(object).filter((key) => !getterOf.call(object, key)),
});

/** Reads the objects of one walk. Looking for getters is slow, so it does that once for each shape. */
export class Reader {
  /** By prototype and first key. @type {Map<unknown, Map<unknown, Shape[]>>} */
  #shapes = new Map();

  /** @param {object} object Neither a list, nor one that holds bare numbers. */
  shapeOf(object) {
    const [prototype, listed] = [Object.getPrototypeOf(object), Object.keys(object)];
    let ofClass = this.#shapes.get(prototype);
    if (!ofClass) {
      ofClass = new Map();
      this.#shapes.set(prototype, ofClass);
    }
    const known = ofClass.get(listed[0]) ?? [];
    for (const shape of known) if (areSame(shape.listed, listed)) return shape;
    const shape = newShape(object, listed);
    ofClass.set(listed[0], [shape, ...known.slice(0, 7)]);
    return shape;
  }

  /**
   * Calls `visit` with each part, in the order of making. A Map's keys and values alternate, under
   * the numbers from 0.
   * @param {any} object
   * @param {(key: Key, value: unknown) => void} visit
   */
  eachPart(object, visit) {
    const items = Array.isArray(object) ? object : numbersOf(object);
    if (items) {
      for (let index = 0; index < items.length; index++) visit(index, items[index]);
      return;
    }
    const { hasItems, fields } = this.shapeOf(object);
    if (hasItems) eachItem(object, visit);
    for (let i = 0; i < fields.length; i++) visit(fields[i], object[fields[i]]);
  }
}

/** @type {(ours: string[], theirs: string[]) => boolean} */
function areSame(ours, theirs) {
  if (ours.length !== theirs.length) return false;
  for (let i = 1; i < ours.length; i++) if (ours[i] !== theirs[i]) return false;
  return true;
}

/** @type {(object: any, visit: (key: Key, value: unknown) => void) => void} */
export function eachItem(object, visit) {
  let index = 0;
  if (object instanceof Map) {
    for (const [key, value] of object) {
      visit(index++, key);
      visit(index++, value);
    }
  } else if (object instanceof Set) for (const item of object) visit(index++, item);
  else if (object instanceof Date) visit("time", object.getTime());
  else visit("source", String(object));
}

/** Whether a copy of its items, or of its listed fields, would hold all that it does. @param {any} object */
export function hasOnlyFields(object) {
  const keys = Object.keys(object);
  if (Array.isArray(object)) return keys.length === 0 || /^\d+$/.test(keys[keys.length - 1]);
  return (
    Reflect.ownKeys(object).length === keys.length &&
    !keys.some((key) => getterOf.call(object, key))
  );
}
