// Notices what the rules do with promises, which can swallow a fault or leave work for later.

import { OVERFLOWED, STEPS, shared } from "./lines.js";

const SPARE_CALLS = 1000;

/** What the rules' promises have done since these were last cleared. */
export const promises = { wereUsed: false, ranLater: false };
/** The step in which each promise was settled. @type {WeakMap<object, number>} */
export const settledAt = new WeakMap();

/** The prototypes of promises that are the worker's, or a DOM library's in a realm of `newRealm`. */
export const unwatched = new WeakSet([Promise.prototype]);

export const letPromisesRun = () => new Promise(setImmediate);

/** @type {(calls: number) => number} */
const descend = (calls) => (calls === 0 ? 0 : descend(calls - 1) + 1);

/** The rules' promises are those of their own realm. @param {(promise: object) => void} note */
const ofRules = (note) => (/** @type {object} */ promise) => {
  if (!unwatched.has(Object.getPrototypeOf(promise))) note(promise);
};

process.getBuiltinModule("node:v8").promiseHooks.createHook({
  init: ofRules(() => {
    promises.wereUsed = true;
    // At the stack's very end Node cannot report a rejection, so this looks for it a little earlier.
    try {
      descend(SPARE_CALLS);
    } catch {
      shared[OVERFLOWED] = 1;
    }
  }),
  before: ofRules(() => {
    promises.ranLater = true;
  }),
  settled: ofRules((promise) => {
    promises.wereUsed = true;
    settledAt.set(promise, shared[STEPS]);
  }),
});
