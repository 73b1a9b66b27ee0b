// Leaves out of a state the fields that the rules never read, such as the last dice, which are only
// shown. States that differ in nothing else are then one state.
//
// That is no guess. The rules get a copy in which such a field holds a stand-in, and any look at a
// stand-in ends the survey, which starts again with that field kept. So if a survey finishes, no run
// has depended on what was left out.

/**
 * A field is named by its path, as a JSON list of names in which `null` means each item of a list.
 * @typedef {object} Field
 * @property {string | undefined} path Only if this field is left out.
 * @property {Map<string | null, Field>} parts
 */

/** What a state's text has in place of a field. Rules can tell these apart without a look inside. */
const VALUE = "(unread)";
const LIST = "(unread list)";
const OBJECT = "(unread object)";

/** Gets from a guarded object to the plain one. */
const UNGUARDED = Symbol();

const TRAPS = /** @type {const} */ ([
  "defineProperty",
  "deleteProperty",
  "get",
  "getOwnPropertyDescriptor",
  "getPrototypeOf",
  "has",
  "isExtensible",
  "ownKeys",
  "preventExtensions",
  "set",
  "setPrototypeOf",
]);

/** @type {(field: Field | undefined, holder: object, key: string | number) => Field | undefined} */
const partOf = (field, holder, key) =>
  field?.parts.get(Array.isArray(holder) ? null : /** @type {string} */ (key));

/** @param {unknown} value */
function markOf(value) {
  if (value === undefined) return undefined;
  if (typeof value !== "object" || value === null) return VALUE;
  return Array.isArray(value) ? LIST : OBJECT;
}

export class Mask {
  /** @type {Field} */
  #root = { path: undefined, parts: new Map() };
  /** @type {Map<string, ProxyHandler<object>>} */
  #handlers = new Map();
  #isOutlining = false;
  #onRead;

  /**
   * @param {readonly string[]} paths
   * @param {(path: string) => never} onRead
   */
  constructor(paths, onRead) {
    this.#onRead = onRead;
    for (const path of paths) {
      let field = this.#root;
      for (const name of JSON.parse(path)) {
        const part = field.parts.get(name) ?? { path: undefined, parts: new Map() };
        field.parts.set(name, part);
        field = part;
      }
      field.path = path;
    }
  }

  /**
   * The state with a mark in place of each field that is left out. The state itself does not change.
   * @param {any} value
   * @returns {any}
   */
  hide(value, field = this.#root) {
    if (field.path !== undefined) return markOf(value);
    if (field.parts.size === 0 || typeof value !== "object" || value === null) return value;
    const plain = value[UNGUARDED] ?? value;
    if (Array.isArray(plain)) {
      const each = field.parts.get(null);
      return each ? plain.map((item) => this.hide(item, each)) : plain;
    }
    // An object of a class stays as it is, so that it is refused as no JSON.
    if (Object.getPrototypeOf(plain) !== Object.prototype) return plain;
    const hidden = { ...plain };
    for (const [name, part] of field.parts) {
      if (name !== null && Object.hasOwn(hidden, name))
        hidden[name] = this.hide(hidden[name], part);
    }
    return hidden;
  }

  /**
   * A function that makes copies of what `hide` gave, with stand-ins for its marks.
   * @param {any} value An object or a list.
   * @returns {() => any}
   */
  copier(value) {
    return this.#copier(value, this.#root);
  }

  /** The JSON of a view, which may pass a stand-in on without looking at it. @param {unknown} view */
  outline(view) {
    this.#isOutlining = true;
    try {
      return JSON.stringify(view);
    } finally {
      this.#isOutlining = false;
    }
  }

  /** @type {(value: any, field: Field | undefined) => () => any} */
  #copier(value, field) {
    const names = Array.isArray(value) ? undefined : Object.keys(value);
    const mayHaveMarks = field !== undefined && field.parts.size > 0;
    /** @type {{key: string | number, copy: () => any}[]} */
    const inner = [];
    let needsGuard = false;
    for (let index = 0; index < (names ?? value).length; index++) {
      const key = names ? names[index] : index;
      const item = value[key];
      const part = mayHaveMarks ? partOf(field, value, key) : undefined;
      if (part?.path === undefined) {
        if (typeof item === "object" && item !== null)
          inner.push({ key, copy: this.#copier(item, part) });
      } else if (item === LIST || item === OBJECT) {
        const handler = this.#standInHandler(part.path);
        inner.push({ key, copy: () => new Proxy(item === LIST ? [] : {}, handler) });
      } else needsGuard = true;
    }
    if (!names && inner.length === 0 && !needsGuard) return () => value.slice();
    const guard = needsGuard ? this.#guardHandler(field) : undefined;
    return () => {
      const copy = names ? { ...value } : value.slice();
      for (let index = 0; index < inner.length; index++)
        copy[inner[index].key] = inner[index].copy();
      return guard ? new Proxy(copy, guard) : copy;
    };
  }

  /** A number or a text can have no stand-in, so the object that holds it is guarded. @param {Field | undefined} field */
  #guardHandler(field) {
    /** @type {(holder: any, key: any) => any} */
    const read = (holder, key) => {
      const value = holder[key];
      const path = value === VALUE ? partOf(field, holder, key)?.path : undefined;
      return path === undefined ? value : this.#onRead(path);
    };
    return /** @type {ProxyHandler<any>} */ ({
      get: (holder, key) => (key === UNGUARDED ? holder : read(holder, key)),
      set: (holder, key, value) => Reflect.set(holder, key, value),
      getOwnPropertyDescriptor(holder, key) {
        read(holder, key);
        return Reflect.getOwnPropertyDescriptor(holder, key);
      },
    });
  }

  /** @param {string} path */
  #standInHandler(path) {
    const known = this.#handlers.get(path);
    if (known) return known;
    const read = () => this.#onRead(path);
    /** @type {ProxyHandler<object>} */
    const handler = Object.fromEntries(TRAPS.map((trap) => [trap, read]));
    // A history grows without being read. Its new length is a stand-in too.
    const append = () => new Proxy({}, handler);
    handler.get = (target, key) => {
      if (Array.isArray(target) && (key === "push" || key === "unshift")) return append;
      return key === "toJSON" && this.#isOutlining ? () => VALUE : read();
    };
    this.#handlers.set(path, handler);
    return handler;
  }
}
