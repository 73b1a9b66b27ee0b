// What today's browsers have and Node 20 lacks. Each is added only where it is missing.

import { newerByteMethods } from "./newer-bytes.js";
import { f16round, sumPrecise } from "./newer-math.js";

/** @type {any} */
const global = globalThis;

/** @type {(owner: any, methods: Record<string, (this: any, ...parts: any[]) => unknown>) => void} */
function fill(owner, methods) {
  for (const [name, value] of Object.entries(methods)) {
    if (!(name in owner))
      Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}

/** @type {(items: Iterable<unknown>, keyOf: Function) => Map<any, unknown[]>} */
function groups(items, keyOf) {
  const found = new Map();
  let index = 0;
  for (const item of items) {
    const key = keyOf(item, index++);
    if (!found.get(key)?.push(item)) found.set(key, [item]);
  }
  return found;
}

/** @param {unknown} key */
const asPropertyKey = (key) => (typeof key === "symbol" ? key : String(key));

/** The other set need only have `size`, `has` and `keys`. @type {(set: any) => unknown[]} */
const itemsOf = (set) => [...{ [Symbol.iterator]: () => set.keys() }];

/** @param {string} character */
function escapeCharacter(character) {
  if (/[\^$\\.*+?()[\]{}|/]/.test(character)) return `\\${character}`;
  const control = "\t\n\v\f\r".indexOf(character);
  if (control >= 0) return `\\${"tnvfr"[control]}`;
  const code = character.charCodeAt(0).toString(16);
  return code.length <= 2 ? `\\x${code.padStart(2, "0")}` : `\\u${code.padStart(4, "0")}`;
}

/**
 * What `RegExp.escape` escapes: a leading letter or digit, all signs but `_`, spaces and lone
 * surrogates.
 */
const ESCAPED = /^[a-zA-Z0-9]|[!-/:-@[-^`{-~\s\p{Surrogate}]/gu;

/**
 * `Array.fromAsync`, on the promises of the code that calls it.
 * @param {PromiseConstructor} Promises
 * @returns {(source: any, change?: (item: any, index: number) => unknown) => Promise<unknown[]>}
 */
export const fromAsyncOn =
  (Promises) =>
  (source, change = (item) => item) => {
    /** @type {unknown[]} */
    const items = [];
    /** @type {(iterator: any) => Promise<unknown[]>} */
    const drain = (iterator) =>
      Promises.resolve(iterator.next()).then(({ done, value }) => {
        if (done) return items;
        return Promises.resolve(value)
          .then((item) => change(item, items.length))
          .then((item) => {
            items.push(item);
            return drain(iterator);
          });
      });
    return Promises.resolve().then(() =>
      drain(source[Symbol.asyncIterator]?.() ?? Array.from(source).values()),
    );
  };

export function fillNewerBuiltIns() {
  fillCollections();
  fillIterators();
  fill(Array, { fromAsync: fromAsyncOn(Promise) });
  fill(Math, { f16round, sumPrecise });
  fill(RegExp, { escape: (text) => text.replace(ESCAPED, escapeCharacter) });
  fill(Uint8Array, newerByteMethods.statics);
  fill(Uint8Array.prototype, newerByteMethods.instance);
  fill(Error, { isError: (value) => value instanceof Error });
  fill(global, { queueMicrotask: (job) => void Promise.resolve().then(() => job()) });
  fill(Promise, {
    try: (work, ...parts) => new Promise((resolve) => resolve(work(...parts))),
    withResolvers() {
      /** @type {Record<string, unknown>} */
      const parts = {};
      const promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
      return { promise, ...parts };
    },
  });
}

function fillCollections() {
  fill(Object, {
    groupBy(items, keyOf) {
      const found = groups(items, (/** @type {unknown[]} */ ...parts) =>
        asPropertyKey(keyOf(...parts)),
      );
      return Object.setPrototypeOf(Object.fromEntries(found), null);
    },
  });
  fill(Map, { groupBy: groups });

  for (const { prototype } of [Map, WeakMap]) {
    fill(prototype, {
      getOrInsert(key, value) {
        return this.getOrInsertComputed(key, () => value);
      },
      getOrInsertComputed(key, make) {
        return (this.has(key) ? this : this.set(key, make(key))).get(key);
      },
    });
  }

  fill(Set.prototype, {
    union(other) {
      return new Set([...this, ...itemsOf(other)]);
    },
    intersection(other) {
      // The smaller one gives the order.
      const small = this.size <= other.size ? this : other;
      const large = small === this ? other : this;
      return new Set(itemsOf(small).filter((item) => large.has(item)));
    },
    difference(other) {
      return new Set(itemsOf(this).filter((item) => !other.has(item)));
    },
    symmetricDifference(other) {
      return new Set([
        ...this.difference(other),
        ...itemsOf(other).filter((item) => !this.has(item)),
      ]);
    },
    isSubsetOf(other) {
      return itemsOf(this).every((item) => other.has(item));
    },
    isSupersetOf(other) {
      return itemsOf(other).every((item) => this.has(item));
    },
    isDisjointFrom(other) {
      return this.intersection(other).size === 0;
    },
  });
}

function fillIterators() {
  const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  fill(global, { Iterator: Object.assign(function Iterator() {}, { prototype: iterators }) });
  fill(global.Iterator, {
    *concat(...sources) {
      for (const source of sources) yield* source;
    },
    *from(source) {
      yield* source[Symbol.iterator] ? source : { [Symbol.iterator]: () => source };
    },
  });
  fill(iterators, {
    *map(change) {
      let index = 0;
      for (const item of this) yield change(item, index++);
    },
    *filter(keeps) {
      let index = 0;
      for (const item of this) if (keeps(item, index++)) yield item;
    },
    *flatMap(change) {
      for (const items of this.map(change)) yield* global.Iterator.from(items);
    },
    *take(count) {
      let left = Math.trunc(count);
      if (left === 0) return void this.return?.();
      for (const item of this) {
        yield item;
        if (--left === 0) return;
      }
    },
    drop(count) {
      return this.filter(
        (/** @type {unknown} */ _, /** @type {number} */ index) => index >= Math.trunc(count),
      );
    },
    toArray() {
      return [...this];
    },
    forEach(visit) {
      for (const _ of this.map(visit));
    },
    find(fits) {
      for (const item of this.filter(fits)) return item;
    },
    some(fits) {
      for (const _ of this.filter(fits)) return true;
      return false;
    },
    every(fits) {
      return !this.some((/** @type {unknown[]} */ ...parts) => !fits(...parts));
    },
    reduce(add, ...start) {
      let index = 0;
      for (const item of this) {
        start[0] = start.length > 0 ? add(start[0], item, index) : item;
        index++;
      }
      if (start.length > 0) return start[0];
      throw new TypeError("Reduce of a done iterator with no initial value");
    },
  });
}
