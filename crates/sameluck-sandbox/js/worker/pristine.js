// Finds out whether a game has changed anything that the next game in its realm would see.
//
// Reading the descriptors of every built-in costs as much as a new realm. But an assignment or a
// deletion can only change a value, remove a key or add an enumerable one, and those are quick to
// see, as is freezing. Any other change needs one of the functions below, which note their targets.

const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
const { getOwnPropertySymbols, hasOwn, is, keys } = Object;

const REDEFINERS = {
  Object: ["defineProperty", "defineProperties"],
  Reflect: ["defineProperty"],
  methods: ["__defineGetter__", "__defineSetter__"],
};

/** Evaluates to the built-ins that no global leads to. */
export const HIDDEN_BUILT_INS = `[
  [].keys(), new Map().keys(), new Set().keys(), ""[Symbol.iterator](), "".matchAll(/(?:)/g),
  [].keys().map(String), Iterator.from({ next() {} }),
  function* () {}, async function () {}, async function* () {},
].map(Object.getPrototypeOf)`;

/** An object's prototype and fields, as a list to compare. @param {object} object */
function describe(object) {
  /** @type {unknown[]} */
  const parts = [getPrototypeOf(object)];
  for (const key of ownKeys(object)) {
    const field = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(object, key));
    parts.push(key, field.value, field.get, field.set);
    parts.push(field.writable, field.enumerable, field.configurable);
  }
  return parts;
}

/**
 * Records all that `roots` reach, and gives a function that says whether it is still the same.
 * @param {any} global
 * @param {unknown[]} roots
 * @param {object} except An object that may change, and through which nothing is reached.
 */
export function recordRealm(global, roots, except) {
  /** @type {Map<any, unknown[]>} */
  const originals = new Map();
  /** @type {Set<object>} */
  const redefined = new Set();
  noteRedefinitions(global, (object) => originals.has(object) && redefined.add(object));

  const found = new Set([global, ...roots]);
  for (const object of found) {
    if (object === except || Object(object) !== object) continue;
    const description = describe(object);
    originals.set(object, description);
    for (const part of description)
      if (typeof part === "object" || typeof part === "function") found.add(part);
  }

  const isAsAssigned = quickCheckOf([...originals.keys()]);
  /** @param {object} object */
  function isAsDescribed(object) {
    const now = describe(object);
    const original = originals.get(object) ?? [];
    return now.length === original.length && now.every((part, i) => is(part, original[i]));
  }
  return () => {
    // These come first, since a new getter must not be called.
    const isSame = [...redefined].every(isAsDescribed) && isAsAssigned();
    redefined.clear();
    return isSame;
  };
}

/** @param {object[]} objects */
const gather = (objects) => Object.assign(Object.create(null), ...objects);

/**
 * Gives a function that says whether no assignment, deletion or freezing has changed the objects. It runs
 * after every game, so what it reads lies in flat lists.
 * @param {any[]} objects
 */
function quickCheckOf(objects) {
  const prototypes = objects.map(getPrototypeOf);
  const wereExtensible = objects.map(isExtensible);
  /** An object, a key and its value in turn. @type {any[]} */
  const values = [];
  /** An object and a key in turn, for each key whose deletion no value would show. @type {any[]} */
  const presences = [];
  for (const object of objects) {
    for (const key of ownKeys(object)) {
      const { writable, configurable, value } = getOwnPropertyDescriptor(object, key) ?? {};
      if (writable) values.push(object, key, value);
      const showsDeletion =
        writable && value !== undefined && !(key in (getPrototypeOf(object) ?? {}));
      if (configurable && !showsDeletion) presences.push(object, key);
    }
  }
  // Most objects are methods, with a few keys that are not enumerable. Copying them all into one
  // object is the quickest way to see whether any has gained a key.
  const isBare = (/** @type {any} */ it) =>
    ownKeys(it).length <= 3 &&
    ownKeys(it).every((key) => !Object.prototype.propertyIsEnumerable.call(it, key));
  const bare = objects.filter(isBare);
  const others = objects.filter((it) => !isBare(it));
  const addedKeys = (/** @type {any} */ it) => keys(it).length + getOwnPropertySymbols(it).length;
  const counts = others.map(addedKeys);

  return () => {
    for (let i = 0; i < objects.length; i++) {
      if (getPrototypeOf(objects[i]) !== prototypes[i]) return false;
      if (isExtensible(objects[i]) !== wereExtensible[i]) return false;
    }
    for (let i = 0; i < presences.length; i += 2) {
      if (!hasOwn(presences[i], presences[i + 1])) return false;
    }
    for (let i = 0; i < values.length; i += 3) {
      if (!is(values[i][values[i + 1]], values[i + 2])) return false;
    }
    return (
      ownKeys(gather(bare)).length === 0 && others.every((it, i) => addedKeys(it) === counts[i])
    );
  };
}

/** @type {(global: any, note: (object: any) => unknown) => void} */
function noteRedefinitions(global, note) {
  for (const [ownerName, names] of Object.entries(REDEFINERS)) {
    const areMethods = ownerName === "methods";
    const owner = areMethods ? global.Object.prototype : global[ownerName];
    for (const name of names) {
      owner[name] = new Proxy(owner[name], {
        apply(redefine, self, parts) {
          note(areMethods ? self : parts[0]);
          return Reflect.apply(redefine, self, parts);
        },
      });
    }
  }
}
