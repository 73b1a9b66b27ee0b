// Messages that a page sends to itself. Libraries use them to run work as soon as they can.

import { define, ignore, window } from "./patch.js";

/** @import { Page } from "../types.js" */

/** @param {Page} page */
export function installMessages({ events, loop }) {
  /** @type {(target: unknown, data: unknown, source?: unknown) => void} */
  const send = (target, data, source) =>
    loop.post(() => events.fire(target, "message", { data, source }, "MessageEvent"));

  class MessagePort extends window.EventTarget {
    start = ignore;
    close = ignore;
  }

  class MessageChannel {
    port1 = Object.assign(new MessagePort(), {
      postMessage: (/** @type {unknown} */ data) => send(this.port2, data),
    });
    port2 = Object.assign(new MessagePort(), {
      postMessage: (/** @type {unknown} */ data) => send(this.port1, data),
    });
  }

  // The clock stands still within a tick, so a loop that works while time remains needs this to end.
  function idleDeadline() {
    let remaining = 10;
    return { didTimeout: false, timeRemaining: () => Math.max(0, remaining--) };
  }

  define(window, {
    MessageChannel,
    MessagePort,
    postMessage: (/** @type {unknown} */ data) => send(window, data, window),
    requestIdleCallback: (/** @type {Function} */ task) =>
      loop.timers.set(() => task(idleDeadline()), 1),
    cancelIdleCallback: (/** @type {number} */ id) => loop.timers.clear(id),
    reportError: (/** @type {unknown} */ error) =>
      loop.call(() => {
        throw error;
      }),
  });
}
