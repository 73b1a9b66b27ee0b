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

/**
 * The numbers in a typed array or a buffer.
 * @type {(object: object) => ArrayLike<number | bigint> | undefined}
 */
export function numbersOf(object) {
  // WebAssembly's memory leaves an empty buffer behind when it grows, which takes no view.
  if (object instanceof DataView) {
    const { buffer } = object;
    return buffer.byteLength > 0
      ? new Uint8Array(buffer, object.byteOffset, object.byteLength)
      : [];
  }
  if (ArrayBuffer.isView(object)) return /** @type {any} */ (object);
  if (!(object instanceof ArrayBuffer)) return undefined;
  return object.byteLength > 0 ? new Uint8Array(object) : [];
}

/**
 * What objects of one class with the same keys have in common.
 * @typedef {object} Shape
 * @property {number} number Its place in the order in which a reader has met its shapes.
 * @property {unknown} prototype
 * @property {string} name
 * @property {boolean} hasItems Whether it holds more than its fields.
 * @property {string[]} listed Its enumerable keys.
 * @property {(string | symbol)[]} fields
 * @property {boolean} listsItsFields Whether those are the same keys.
 */

const WITH_ITEMS = [Map, Set, Date, RegExp];
const NAMESPACES = ["Atomics", "Intl", "JSON", "Math", "Reflect", "WebAssembly", "console"];

/**
 * Whether it is a global object or a namespace such as `Math`, which a library may keep in the
 * state. Each engine has other things in those, as it has other fields in an error.
 * @param {object} object
 */
const isOfTheEngine = (object) =>
  object instanceof Error ||
  Object.getOwnPropertyDescriptor(object, "globalThis")?.value === object ||
  NAMESPACES.includes(Object.getOwnPropertyDescriptor(object, Symbol.toStringTag)?.value);

/** @type {(object: object, listed: string[], number: number) => Shape} */
function newShape(object, listed, number) {
  const keys = isOfTheEngine(object) ? [] : Reflect.ownKeys(object);
  const fields = keys.filter((key) => !getterOf.call(object, key));
  return {
    number,
    prototype: Object.getPrototypeOf(object),
    name: classOf(object),
    hasItems: WITH_ITEMS.some((kind) => object instanceof kind),
    listed,
    fields,
    listsItsFields: fields.length === listed.length && fields.every((key, i) => key === listed[i]),
  };
}

/**
 * Reads the objects of one walk. Looking for getters is slow, so it does that once for each shape.
 */
export class Reader {
  /** By prototype and first key. @type {Map<unknown, Map<unknown, Shape[]>>} */
  #shapes = new Map();
  /** The shape of the last object, which the next one often shares. @type {Shape | undefined} */
  #last;
  /** How many shapes it has met. */
  shapeCount = 0;

  /** @param {object} object Neither a list, nor one that holds bare numbers. */
  shapeOf(object) {
    const prototype = Object.getPrototypeOf(object);
    const listed = Object.keys(object);
    const last = this.#last;
    if (last && last.prototype === prototype && areSame(last.listed, listed)) return last;
    let ofClass = this.#shapes.get(prototype);
    if (!ofClass) {
      ofClass = new Map();
      this.#shapes.set(prototype, ofClass);
    }
    const known = ofClass.get(listed[0]) ?? [];
    let shape;
    for (let i = 0; i < known.length && !shape; i++) {
      if (areSame(known[i].listed, listed)) shape = known[i];
    }
    if (!shape) {
      shape = newShape(object, listed, this.shapeCount++);
      ofClass.set(listed[0], [shape, ...known.slice(0, 7)]);
    }
    this.#last = shape;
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
  for (let i = 0; i < ours.length; i++) if (ours[i] !== theirs[i]) return false;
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

/**
 * Whether a copy of its items, or of its listed fields, would hold all that it does.
 * @param {any} object
 */
export function hasOnlyFields(object) {
  const keys = Object.keys(object);
  if (Array.isArray(object)) return keys.length === 0 || /^\d+$/.test(keys[keys.length - 1]);
  return (
    Reflect.ownKeys(object).length === keys.length &&
    !keys.some((key) => getterOf.call(object, key))
  );
}
