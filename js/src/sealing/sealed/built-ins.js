// Sealed code shares `Array`, `String` and the like with the page around it. Their methods that differ
// between engines are exchanged while sealed code runs, and put back afterwards. However the code reaches
// such a method, by a computed name or a kept reference, it gets ours.

import { fromAsyncOn } from "../../polyfills/newer.js";
import { KNOWN_METHODS } from "./known-methods.js";
import { localeStandIns } from "./locale.js";
import { sortingStandIns } from "./sorting.js";

/** @import { Unportable } from "./locale.js" */

/**
 * Methods to put in place of those of `owner`.
 * @typedef {{owner: any, methods: Record<string, unknown>}} StandIn
 */

/** @param {unknown} value */
const isEngineFunction = (value) =>
  typeof value === "function" && /\[native code\]/.test(Function.prototype.toString.call(value));

/**
 * Each built-in class and prototype, with the names of the methods that sealed code finds on it. An engine
 * may lack the owner itself.
 * @returns {{owner: any, names: string[]}[]}
 */
function knownMethods() {
  const TypedArray = Object.getPrototypeOf(Int8Array);
  /** @param {string} list */
  const namesIn = (list) => list.match(/\w+/g) ?? [];
  return Object.entries(KNOWN_METHODS).flatMap(([name, { own, instance }]) => {
    const owner = name === "TypedArray" ? TypedArray : /** @type {any} */ (globalThis)[name];
    const owners = [{ owner, names: namesIn(own) }];
    if (instance !== undefined) owners.push({ owner: owner?.prototype, names: namesIn(instance) });
    return owners;
  });
}

/** Whether this engine needs `fillNewerBuiltIns`. */
export const lacksKnownMethods = () =>
  knownMethods().some(({ owner, names }) => names.some((name) => !owner?.[name]));

/** @type {(known: {owner: any, names: string[]}) => StandIn} */
function hideUnknown({ owner, names }) {
  const kept = new Set(["constructor", "prepareStackTrace", ...names]);
  const unknown = Object.getOwnPropertyNames(owner).filter((name) => {
    if (kept.has(name)) return false;
    const { value, writable } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    return writable && isEngineFunction(value);
  });
  return { owner, methods: Object.fromEntries(unknown.map((name) => [name, undefined])) };
}

/**
 * Gives a function that exchanges the engine's methods for ours. Calling it again puts them back.
 * An engine that lacks known methods must have had `fillNewerBuiltIns` first.
 * @param {PromiseConstructor} SealedPromise
 * @param {Unportable} unportable
 */
export function createExchange(SealedPromise, unportable) {
  const standIns = [
    ...sortingStandIns(),
    ...localeStandIns(unportable),
    { owner: Array, methods: { fromAsync: fromAsyncOn(SealedPromise) } },
    ...knownMethods().map(hideUnknown),
  ];
  const places = standIns.flatMap(({ owner, methods }) =>
    Object.entries(methods)
      .filter(([name]) => name in owner)
      .map(([name, resting]) => ({ owner, name, resting })),
  );
  return () => {
    for (const place of places) {
      const active = place.owner[place.name];
      place.owner[place.name] = place.resting;
      place.resting = active;
    }
  };
}
