// A list as exact odds deal from it: sorted into kinds, whose items the rules treat alike.

import { isData } from "/sameluck/state/unsaved.js";

/** @typedef {(item: any) => unknown} Key */
/** @typedef {(key: Key | undefined) => Key | undefined} Regroup Gives the key to use for the rules' own. */

/**
 * @typedef {object} Kinds
 * @property {number[]} starts Where each kind begins in the sorted list, and then the list's length.
 * @property {number[] | undefined} order The places of the items in sorted order, unless they are in it.
 */

/** @type {(one: number | string, other: number | string) => number} */
function byName(one, other) {
  if (typeof one !== typeof other) return typeof one === "number" ? -1 : 1;
  return one < other ? -1 : Number(one > other);
}

/** What is not JSON data is a kind of its own. @type {(kind: any, place: number) => number | string} */
function nameOf(kind, place) {
  if (Number.isFinite(kind)) return kind;
  const text = JSON.stringify(kind);
  return text !== undefined && isData(kind) ? text : `#${place}`;
}

/** @type {(list: any[], key: Key | undefined) => Kinds} */
export function kindsOf(list, key) {
  const starts = [0];
  let previous = nameOf(key ? key(list[0]) : list[0], 0);
  for (let place = 1; place < list.length; place++) {
    const name = nameOf(key ? key(list[place]) : list[place], place);
    if (name === previous) continue;
    if (byName(previous, name) > 0) return kindsOfUnsorted(list, key);
    starts.push(place);
    previous = name;
  }
  starts.push(list.length);
  return { starts, order: undefined };
}

/** @type {(list: any[], key: Key | undefined) => Kinds} */
function kindsOfUnsorted(list, key) {
  const places = placesOfEach(list.map((item, place) => nameOf(key ? key(item) : item, place)));
  const starts = [0];
  const order = [];
  for (const name of [...places.keys()].sort(byName)) {
    for (const place of places.get(name) ?? []) order.push(place);
    starts.push(order.length);
  }
  return { starts, order };
}

/**
 * Where each different item stands in a list.
 * @template T
 * @param {ArrayLike<T>} list
 */
export function placesOfEach(list) {
  /** @type {Map<T, number[]>} */
  const items = new Map();
  for (let place = 0; place < list.length; place++) {
    const places = items.get(list[place]);
    if (places) places.push(place);
    else items.set(list[place], [place]);
  }
  return items;
}

/** Sorts a list by its kinds, so that equal bags are equal states. @type {(list: any[], kinds: Kinds) => void} */
export function arrange(list, { order }) {
  if (!order) return;
  const items = list.slice();
  for (let place = 0; place < order.length; place++) list[place] = items[order[place]];
}

/** Removes the items at these ascending places. @type {(list: any[], places: number[]) => void} */
export function removeAll(list, places) {
  for (let index = 0; index < places.length; index++) {
    const end = index + 1 < places.length ? places[index + 1] : list.length;
    for (let place = places[index] + 1; place < end; place++) list[place - index - 1] = list[place];
  }
  for (let index = 0; index < places.length; index++) list.pop();
}

/** Removes an item as real play does. @type {(list: any[], place: number) => any} */
export function swapRemove(list, place) {
  const item = list[place];
  list[place] = list[list.length - 1];
  list.pop();
  return item;
}
