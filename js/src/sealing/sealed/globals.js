// The globals that replace the engine's own, in sealed rules and in page games alike.

import * as portable from "../../math/index.js";
import { cloneWith } from "../../polyfills/clone.js";
import { f16round, sumPrecise } from "../../polyfills/newer-math.js";
import { createDate } from "./date.js";
import { createPromise } from "./promise.js";
import { createWebAssembly } from "./webassembly.js";

/** @import { Clock } from "./clock.js" */
/** @import { Unportable } from "./locale.js" */
/** @import { Jobs } from "./promise.js" */

const EXACT_MATH =
  `E LN10 LN2 LOG10E LOG2E PI SQRT1_2 SQRT2 abs ceil clz32 floor fround imul max min
  round sign sqrt trunc`.split(/\s+/);

/** @type {any} */
const host = globalThis;

/**
 * A build turns `**` into `Math.pow`, so that must take BigInt too.
 * @type {(base: any, exponent: any) => any}
 */
const pow = (base, exponent) =>
  typeof base === "bigint" || typeof exponent === "bigint"
    ? base ** exponent
    : portable.pow(base, exponent);

/** @param {() => number} random */
function createMath(random) {
  const exact = Object.fromEntries(EXACT_MATH.map((name) => [name, host.Math[name]]));
  const math = Object.defineProperty({}, Symbol.toStringTag, { value: "Math" });
  for (const [name, value] of Object.entries({
    ...exact,
    ...portable,
    f16round,
    sumPrecise,
    pow,
    random,
  })) {
    Object.defineProperty(math, name, { value, writable: true, configurable: true });
  }
  return math;
}

/** Packages that make ids ask for this. @param {() => number} random */
function createCrypto(random) {
  /** @type {<View extends ArrayBufferView>(view: View) => View} */
  const getRandomValues = (view) => {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    for (let i = 0; i < bytes.length; i++) bytes[i] = random() * 256;
    return view;
  };
  /** @param {string} place */
  const digit = (place) =>
    Math.floor(place === "x" ? random() * 16 : 8 + random() * 4).toString(16);
  const randomUUID = () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
  return { getRandomValues, randomUUID };
}

class StrongRef {
  /** @param {object} target */
  constructor(target) {
    this.target = target;
  }
  deref() {
    return this.target;
  }
}

class IdleRegistry {
  register() {}
  unregister() {
    return false;
  }
}

/**
 * @param {{random: () => number, clock: Clock, jobs: Jobs, unportable: Unportable}} sources
 */
export function createGlobals({ random, clock, jobs, unportable }) {
  const SealedPromise = createPromise(jobs);
  const SealedDate = createDate(() => clock.date(), unportable);
  return {
    Date: SealedDate,
    FinalizationRegistry: IdleRegistry,
    Math: createMath(random),
    Promise: SealedPromise,
    WeakRef: StrongRef,
    // QuickJS has none, and the sandbox puts an explanation in its place.
    WebAssembly:
      typeof host.WebAssembly === "object" && "Module" in host.WebAssembly
        ? createWebAssembly(host.WebAssembly, SealedPromise)
        : host.WebAssembly,
    crypto: createCrypto(random),
    performance: clock.performance(),
    queueMicrotask: (/** @type {() => void} */ job) => jobs.add(job),
    structuredClone: cloneWith(SealedDate),
  };
}
