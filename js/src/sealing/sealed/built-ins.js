// Sealed code shares `Array`, `String` and the like with the page around it. Their methods that differ
// between engines are exchanged while sealed code runs, and put back afterwards. However the code reaches
// such a method, by a computed name or a kept reference, it gets ours.

import { fillNewerBuiltIns, fromAsyncOn } from "../../polyfills/newer.js";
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

/** @type {(owner: any, known: string) => StandIn} */
function hideUnknown(owner, known) {
  const names = new Set(["constructor", "prepareStackTrace", ...known.split(/\s+/)]);
  const unknown = Object.getOwnPropertyNames(owner).filter((name) => {
    if (names.has(name)) return false;
    const { value, writable } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    return writable && isEngineFunction(value);
  });
  return { owner, methods: Object.fromEntries(unknown.map((name) => [name, undefined])) };
}

function unknownMethods() {
  const TypedArray = Object.getPrototypeOf(Int8Array);
  return Object.entries(KNOWN_METHODS).flatMap(([name, { own, instance }]) => {
    const owner = name === "TypedArray" ? TypedArray : /** @type {any} */ (globalThis)[name];
    const hidden = [hideUnknown(owner, own)];
    if (instance !== undefined) hidden.push(hideUnknown(owner.prototype, instance));
    return hidden;
  });
}

/**
 * Gives a function that exchanges the engine's methods for ours. Calling it again puts them back.
 * @param {PromiseConstructor} SealedPromise
 * @param {Unportable} unportable
 */
export function createExchange(SealedPromise, unportable) {
  fillNewerBuiltIns();
  const standIns = [
    ...sortingStandIns(),
    ...localeStandIns(unportable),
    { owner: Array, methods: { fromAsync: fromAsyncOn(SealedPromise) } },
    ...unknownMethods(),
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
