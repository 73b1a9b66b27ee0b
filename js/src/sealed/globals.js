// The global object that sealed code sees.

import * as portable from "../math/index.js";
import { createClock } from "./clock.js";
import { clone } from "./clone.js";
import { SHARED_GLOBALS } from "./names.js";
import { atob, btoa, TextDecoder, TextEncoder } from "./text.js";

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
  for (const [name, value] of Object.entries({ ...exact, ...portable, pow, random })) {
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
 * @param {() => number} random
 * @returns {any}
 */
export function createGlobal(random) {
  const shared = SHARED_GLOBALS.filter((name) => name in host).map((name) => [name, host[name]]);
  const global = {
    ...Object.fromEntries(shared),
    ...createClock(),
    Math: createMath(random),
    crypto: createCrypto(random),
    WeakRef: StrongRef,
    FinalizationRegistry: IdleRegistry,
    TextEncoder,
    TextDecoder,
    atob,
    btoa,
    structuredClone: clone,
    // An heir, so that a package that replaces `console.warn` leaves the page's alone.
    console: Object.create(host.console ?? new Proxy({}, { get: () => () => {} })),
  };
  return Object.assign(global, { globalThis: global, self: global, global });
}
