// Small tools for replacing parts of the web platform.

/** @type {any} */
export const window = globalThis;

export const ignore = () => {};

/**
 * Copies `members` onto `owner`, getters and setters as such. They stay configurable, since a game may
 * declare a global of the same name.
 * @param {object} owner
 * @param {ThisType<any> & Record<string, any>} members
 */
export function define(owner, members) {
  Object.defineProperties(owner, Object.getOwnPropertyDescriptors(members));
}

/**
 * Replaces a method. The replacement gets the old one, bound to the same object, before its arguments.
 * @param {any} owner
 * @param {string} name
 * @param {(this: any, original: (...values: any[]) => any, ...values: any[]) => any} replacement
 */
export function wrap(owner, name, replacement) {
  const original = owner[name] ?? ignore;
  define(owner, {
    [name](/** @type {unknown[]} */ ...values) {
      return replacement.call(this, original.bind(this), ...values);
    },
  });
}

/**
 * The getter and setter that `owner` has for `name` now, to be used after they have been replaced.
 * @param {any} owner
 * @param {string} name
 * @returns {{get: (object: any) => any, set: (object: any, value: unknown) => void}}
 */
export function accessorOf(owner, name) {
  const get = owner.__lookupGetter__(name);
  const set = owner.__lookupSetter__(name);
  return {
    get: (object) => get?.call(object),
    set: (object, value) => set?.call(object, value),
  };
}

/**
 * Keeps a record for each object, made when it is first asked for.
 * @template Record
 * @param {(object: any) => Record} create
 * @returns {(object: any) => Record}
 */
export function recordsOf(create) {
  const records = new WeakMap();
  return (object) => {
    if (!records.has(object)) records.set(object, create(object));
    return records.get(object);
  };
}

/** An element and those around it, from the inside out. @param {any} element */
export function lineageOf(element) {
  const lineage = [];
  for (let at = element; at; at = at.parentElement) lineage.push(at);
  return lineage;
}

/** @type {(name: string, message: string) => Error} */
export const domError = (name, message) => Object.assign(new Error(message), { name });
