// The globals that the DOM library takes as it loads. Its own timers never fire, so it does nothing by itself.

import { atob, btoa, TextDecoder, TextEncoder } from "../../../polyfills/text.js";
import { createPromise } from "../../sealed/promise.js";

const never = () => 0;

Object.assign(globalThis, {
  Promise: createPromise({ add: never, unhandled: new Map() }),
  TextDecoder,
  TextEncoder,
  atob,
  btoa,
  clearImmediate: never,
  clearInterval: never,
  clearTimeout: never,
  performance: { now: never },
  queueMicrotask: never,
  setImmediate: never,
  setInterval: never,
  setTimeout: never,
});
