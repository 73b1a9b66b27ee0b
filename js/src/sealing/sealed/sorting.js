// `sort` and `toSorted`, with one order in every engine.

import { mergeSort, timsort } from "./timsort.js";

/** @import { StandIn } from "./built-ins.js" */

/** @typedef {(a: any, b: any) => any} Compare */

const TYPED_ARRAYS = Object.getPrototypeOf(Int8Array.prototype);

/**
 * As the language has it, `undefined` goes to the end unasked, and holes after it.
 * @param {any} list
 * @param {Compare} compare
 */
function sortArray(list, compare) {
  const { length } = list;
  const items = [];
  let undefinedItems = 0;
  for (let i = 0; i < length; i++) {
    if (list[i] !== undefined) items.push(list[i]);
    else if (i in list) undefinedItems++;
  }
  if (items.length > 1) timsort(items, (a, b) => compare(a, b) < 0);
  const filled = items.length + undefinedItems;
  for (let i = 0; i < filled; i++) list[i] = items[i];
  for (let i = filled; i < length; i++) delete list[i];
  return list;
}

/**
 * @param {any} list
 * @param {Compare} compare
 */
function sortTypedArray(list, compare) {
  list.set(mergeSort(Array.from(list), (a, b) => !(compare(a, b) > 0)));
  return list;
}

/**
 * @param {any} prototype
 * @param {(list: any, compare: Compare) => any} sortInPlace
 * @param {(list: any) => any} copy
 * @returns {StandIn}
 */
function sortsOf(prototype, sortInPlace, copy) {
  const engineSort = prototype.sort;
  /** With no comparator there is only one right order. @type {(list: any, compare: any) => any} */
  const sortWith = (list, compare) =>
    typeof compare === "function" ? sortInPlace(list, compare) : engineSort.call(list, compare);
  const methods = {
    /** @param {unknown} compare */
    sort(compare) {
      return sortWith(this, compare);
    },
    /** @param {unknown} compare */
    toSorted(compare) {
      return sortWith(copy(this), compare);
    },
  };
  return { owner: prototype, methods };
}

export const sortingStandIns = () => [
  sortsOf(Array.prototype, sortArray, (list) => Array.from(list)),
  sortsOf(TYPED_ARRAYS, sortTypedArray, (list) => list.slice()),
];
