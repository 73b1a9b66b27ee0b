// One stable sort for every engine. The build writes `list.sort` as `sortingOf(list, "sort").sort`.

/** @typedef {(a: any, b: any) => any} Compare */

const SHORT_RUN = 12;

/**
 * Merge sort, with insertion for short runs. It asks only whether `compare(earlier, later) > 0`, so
 * a comparator that returns a boolean, or never 0, gives one order too.
 * @param {any[]} items
 * @param {Compare} compare
 * @param {number} start
 * @param {number} end
 */
function mergeSort(items, compare, start, end) {
  if (end - start <= SHORT_RUN) {
    for (let next = start + 1; next < end; next++) {
      const item = items[next];
      let at = next;
      for (; at > start && compare(items[at - 1], item) > 0; at--) items[at] = items[at - 1];
      items[at] = item;
    }
    return;
  }
  const middle = (start + end) >>> 1;
  mergeSort(items, compare, start, middle);
  mergeSort(items, compare, middle, end);
  if (!(compare(items[middle - 1], items[middle]) > 0)) return;
  const left = items.slice(start, middle);
  for (let at = start, fromLeft = 0, fromRight = middle; fromLeft < left.length; at++) {
    const takesRight = fromRight < end && compare(left[fromLeft], items[fromRight]) > 0;
    items[at] = takesRight ? items[fromRight++] : left[fromLeft++];
  }
}

/**
 * As the language has it, `undefined` goes to the end unasked, and holes after it.
 * @param {any} list
 * @param {Compare} compare
 */
function sortInPlace(list, compare) {
  const { length } = list;
  const items = [];
  let filled = 0;
  for (let i = 0; i < length; i++) {
    if (list[i] !== undefined) items.push(list[i]);
    else if (i in list) filled++;
  }
  filled += items.length;
  mergeSort(items, compare, 0, items.length);
  for (let i = 0; i < filled; i++) list[i] = items[i];
  for (let i = filled; i < length; i++) delete list[i];
  return list;
}

/** Holds the list between `sortingOf` and the call, which would otherwise lose its `this`. */
class Receiver {
  /** @type {any} */
  sort;
  /** @type {any} */
  toSorted;
  /** @param {unknown} list */
  constructor(list) {
    this.list = list;
  }
}

/** The engine's own methods, and what stands in for each. @type {Map<unknown, Function>} */
const standIns = new Map();
for (const kind of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
  /** @param {any} list */
  const copyOf = (list) => (kind === Array.prototype ? Array.from(list) : list.slice());
  for (const key of ["sort", "toSorted"].filter((key) => key in kind)) {
    const own = kind[key];
    /** @this {any} @param {unknown} compare */
    function standIn(compare) {
      const list = this instanceof Receiver ? this.list : this;
      // With no comparator there is only one right order.
      if (typeof compare !== "function") return own.call(list, compare);
      return sortInPlace(key === "sort" ? list : copyOf(list), /** @type {Compare} */ (compare));
    }
    standIns.set(own, standIn);
  }
}

/**
 * What to read `key` from: `object` itself, unless that would give the engine's sort.
 * @param {any} object
 * @param {"sort" | "toSorted"} key
 * @param {unknown} method Differs from `object[key]` only for `super.sort`.
 */
export function sortingOf(object, key, method = object?.[key]) {
  const standIn = standIns.get(method);
  if (!standIn && method === object?.[key]) return object;
  const receiver = new Receiver(object);
  receiver[key] = standIn ?? /** @type {Function} */ (method)?.bind(object);
  return receiver;
}

/** For `const { sort } = Array.prototype`. @param {any} list */
export const withSorting = (list) =>
  Object.assign(Object.create(list), {
    sort: standIns.get(list.sort),
    toSorted: standIns.get(list.toSorted),
  });
