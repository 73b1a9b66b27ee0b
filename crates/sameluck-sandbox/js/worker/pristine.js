// Finds out whether a game has changed anything that the next game in its realm would see.
//
// Reading the descriptors of every built-in costs as much as a new realm. But an assignment can
// only change a value or add an enumerable key, and those are quick to see. All other changes need
// `defineProperty` or one of its kin, which note the objects that they are given.

const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { getOwnPropertySymbols, hasOwn, is, keys } = Object;

/** Evaluates to objects that lead to the built-ins which no global leads to. */
export const HIDDEN_BUILT_INS = `[
  [].keys(), new Map().keys(), new Set().keys(), ""[Symbol.iterator](), "".matchAll(/(?:)/g),
  [].keys().map(String), Iterator.from({ next() {} }),
  function* () {}, async function () {}, async function* () {},
].map(Object.getPrototypeOf)`;

/** An object as it was before any game ran. */
class Original {
  /** @param {any} object */
  constructor(object) {
    this.object = object;
    this.prototype = getPrototypeOf(object);
    this.isExtensible = isExtensible(object);
    this.keys = ownKeys(object);
    /** @type {any[]} */
    this.fields = this.keys.map((key) => getOwnPropertyDescriptor(object, key));
    this.enumerableKeys = keys(object).length;
    this.symbols = getOwnPropertySymbols(object).length;
  }

  /** Whether no assignment or deletion can have changed it, apart from adding a key. */
  keepsItsValues() {
    const { object, keys, fields } = this;
    if (getPrototypeOf(object) !== this.prototype) return false;
    if (isExtensible(object) !== this.isExtensible) return false;
    for (let i = 0; i < keys.length; i++) {
      if (!hasOwn(object, keys[i])) return false;
      if (fields[i].writable && !is(object[keys[i]], fields[i].value)) return false;
    }
    return true;
  }

  hasNoNewKeys() {
    if (keys(this.object).length !== this.enumerableKeys) return false;
    return getOwnPropertySymbols(this.object).length === this.symbols;
  }

  isExactlyTheSame() {
    const now = new Original(this.object);
    /** @type {(field: any, i: number) => boolean} */
    const isSame = (field, i) =>
      now.keys[i] === this.keys[i] && keys(field).every((it) => is(field[it], now.fields[i][it]));
    return now.keys.length === this.keys.length && this.fields.every(isSame);
  }
}

/**
 * Records all that `roots` reach, and gives a function that says whether it is still the same.
 * @param {any} global
 * @param {unknown[]} roots
 * @param {object} except An object that may change, and through which nothing is reached.
 */
export function recordRealm(global, roots, except) {
  /** @type {Map<unknown, Original>} */
  const originals = new Map();
  /** @type {Set<Original>} */
  const redefined = new Set();
  noteDefinitions(global, (object) => {
    const original = originals.get(object);
    if (original) redefined.add(original);
  });

  const found = new Set([global, ...roots]);
  for (const object of found) {
    if (Object(object) !== object || object === except) continue;
    const original = new Original(object);
    originals.set(object, original);
    found.add(original.prototype);
    for (const { value, get, set } of original.fields) found.add(value).add(get).add(set);
  }

  const all = [...originals.values()];
  // Most are methods with no enumerable key. One copy of them all shows whether any has gained one.
  const isBare = (/** @type {Original} */ it) => it.fields.every((field) => !field.enumerable);
  const bare = all.filter(isBare).map((it) => it.object);
  const others = all.filter((it) => !isBare(it));
  return () => {
    // These come first, since a new getter must not be called.
    if (![...redefined].every((it) => it.isExactlyTheSame())) return false;
    redefined.clear();
    return (
      ownKeys(Object.assign(Object.create(null), ...bare)).length === 0 &&
      others.every((it) => it.hasNoNewKeys()) &&
      all.every((it) => it.keepsItsValues())
    );
  };
}

/** @type {(global: any, note: (object: unknown) => void) => void} */
function noteDefinitions(global, note) {
  /** @type {(owner: any, name: string, targetOf: (self: unknown, parts: unknown[]) => unknown) => void} */
  const watch = (owner, name, targetOf) => {
    owner[name] = new Proxy(owner[name], {
      apply(define, self, parts) {
        note(targetOf(self, parts));
        return Reflect.apply(define, self, parts);
      },
    });
  };
  watch(global.Object, "defineProperty", (_, parts) => parts[0]);
  watch(global.Object, "defineProperties", (_, parts) => parts[0]);
  watch(global.Reflect, "defineProperty", (_, parts) => parts[0]);
  watch(global.Object.prototype, "__defineGetter__", (self) => self);
  watch(global.Object.prototype, "__defineSetter__", (self) => self);
}
