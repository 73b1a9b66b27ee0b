// What browsers and QuickJS have, and Node 20 lacks. Each is added only where it is missing.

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

fill(Object, {
  groupBy(items, keyOf) {
    const found = groups(items, (/** @type {unknown[]} */ ...parts) =>
      asPropertyKey(keyOf(...parts)),
    );
    return Object.setPrototypeOf(Object.fromEntries(found), null);
  },
});
fill(Map, { groupBy: groups });
fill(Error, { isError: (value) => value instanceof Error });
fill(global, { queueMicrotask: (job) => void Promise.resolve().then(() => job()) });
fill(Promise, {
  try: async (work, ...parts) => work(...parts),
  withResolvers() {
    /** @type {Record<string, unknown>} */
    const parts = {};
    const promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
    return { promise, ...parts };
  },
});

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

/** The other set need only have `size`, `has` and `keys`. @type {(set: any) => unknown[]} */
const itemsOf = (set) => [...{ [Symbol.iterator]: () => set.keys() }];

fill(Set.prototype, {
  union(other) {
    return new Set([...this, ...itemsOf(other)]);
  },
  intersection(other) {
    // The smaller one gives the order.
    const [small, large] = this.size <= other.size ? [this, other] : [other, this];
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

const iterators = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
fill(global, { Iterator: Object.assign(function Iterator() {}, { prototype: iterators }) });
fill(global.Iterator, {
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

export {};
