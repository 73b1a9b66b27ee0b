// Listeners and the dispatch of events. The browser never learns of the game's listeners, so no event that
// it raises by itself can reach them.

import { createEventClasses } from "./event-classes.js";
import { define, recordsOf, window } from "./patch.js";

/** @import { Code } from "./code.js" */
/** @import { Loop } from "./loop.js" */

/** @typedef {{callback: any, capture: boolean, once?: boolean, isRemoved?: boolean}} Listener */

/** The events that have a property such as `onclick`. */
const HANDLED =
  `abort animationend animationiteration animationstart beforeinput blur cancel canplay
  canplaythrough change click close contextmenu dblclick drag dragend dragenter dragleave dragover dragstart
  drop ended error finish focus focusin focusout fullscreenchange gamepadconnected gamepaddisconnected input
  keydown keypress keyup load loadeddata loadedmetadata loadend loadstart message mousedown mouseenter
  mouseleave mousemove mouseout mouseover mouseup mousewheel pause play playing pointercancel pointerdown
  pointerenter pointerleave pointerlockchange pointermove pointerout pointerover pointerup progress
  readystatechange reset resize scroll seeked statechange submit timeupdate toggle transitionend
  visibilitychange wheel`.split(/\s+/);

/** A target with no listener for one of these events gets it under its old name. @type {Record<string, string>} */
const OLD_NAMES = {
  animationend: "webkitAnimationEnd",
  animationiteration: "webkitAnimationIteration",
  animationstart: "webkitAnimationStart",
  transitionend: "webkitTransitionEnd",
  wheel: "mousewheel",
};

/** @param {any} options */
const capturesBy = (options) => Boolean(typeof options === "object" ? options?.capture : options);

export class Events {
  /** The types that the game has listened to anywhere. @type {Set<string>} */
  heard = new Set();
  /** Gives what an event does unless it is prevented. @type {(event: any) => ((isPrevented: boolean) => void) | undefined} */
  defaultOf = () => undefined;
  /** @type {(target: any) => Map<string, Listener[]>} */
  #listenersOf = recordsOf(() => new Map());
  /** The values of `onclick` and the like. @type {(target: any) => Map<string, unknown>} */
  #handlersOf = recordsOf(() => new Map());
  #loop;
  #code;

  /**
   * @param {Loop} loop
   * @param {Code} code
   */
  constructor(loop, code) {
    this.#loop = loop;
    this.#code = code;
    this.classes = createEventClasses(() => loop.timers.now);
    define(window, { ...this.classes, event: undefined });
    this.#replaceMethods();
    this.addHandlerProperties(HANDLED);

    let isReporting = false;
    loop.onError = (/** @type {any} */ error) => {
      if (isReporting) return;
      isReporting = true;
      this.fire(window, "error", { error, message: `${error?.message}` }, "ErrorEvent");
      isReporting = false;
    };
  }

  /**
   * Raises an event, as a browser would. It gives false if a listener has prevented its default.
   * @param {any} target
   * @param {string} type
   * @param {object} [settings]
   */
  fire(target, type, settings, className = "Event") {
    const event = new this.classes[className](type, settings);
    event.isTrusted = true;
    return this.dispatch(target, event);
  }

  /** Like `fire`, for an event of the player's that bubbles and can be prevented. @type {(target: any, type: string, settings: object, className: string) => boolean} */
  fireInput(target, type, settings, className) {
    const usual = { bubbles: true, cancelable: true, composed: true, view: window };
    return this.fire(target, type, { ...usual, ...settings }, className);
  }

  /**
   * @param {any} target
   * @param {any} event
   */
  dispatch(target, event) {
    const path = pathOf(target, event);
    const outer = window.event;
    Object.assign(event, { target, path });
    window.event = event;
    const finish = this.defaultOf(event);
    for (const at of [...path].reverse()) this.#notify(at, event, true);
    for (const at of event.bubbles ? path : [target]) this.#notify(at, event, false);
    window.event = outer;
    Object.assign(event, {
      currentTarget: null,
      eventPhase: 0,
      cancelBubble: false,
      isStopped: false,
    });
    finish?.(event.defaultPrevented);
    return !event.defaultPrevented;
  }

  /**
   * Whether `target` itself listens to one of these.
   * @param {any} target
   * @param {string[]} types
   */
  listens(target, types) {
    const listeners = this.#listenersOf(target);
    return types.some((type) => listeners.get(type)?.length || target.hasAttribute?.(`on${type}`));
  }

  /**
   * @param {any} at
   * @param {any} event
   * @param {boolean} capture
   */
  #notify(at, event, capture) {
    if (event.cancelBubble) return;
    const { type } = event;
    event.currentTarget = at;
    event.eventPhase = capture ? 1 : 3;
    if (at === event.target) event.eventPhase = 2;
    if (!capture && !this.#handlersOf(at).has(type)) this.#runHandler(at, type, event);

    const ofTarget = this.#listenersOf(at);
    const heardType = ofTarget.get(type)?.length ? type : OLD_NAMES[type];
    for (const listener of [...(ofTarget.get(heardType) ?? [])]) {
      const { callback } = listener;
      if (event.isStopped) return;
      if (listener.capture !== capture || listener.isRemoved) continue;
      if (listener.once) this.#remove(at, heardType, callback, capture);
      this.#loop.call(() =>
        typeof callback === "function" ? callback.call(at, event) : callback.handleEvent(event),
      );
    }
  }

  /** The value of a property such as `onclick`, or else the code in the attribute of that name. @type {(target: any, type: string) => any} */
  #handlerOf(target, type) {
    const handlers = this.#handlersOf(target);
    if (handlers.has(type)) return handlers.get(type);
    const element = target === window && type === "load" ? document.body : target;
    const text = element?.getAttribute?.(`on${type}`);
    return text ? this.#code.handler(element, text) : null;
  }

  /** @type {(target: any, type: string, event: any) => void} */
  #runHandler(target, type, event) {
    const handler = this.#handlerOf(target, type);
    if (typeof handler !== "function") return;
    const values =
      target === window && type === "error" ? [event.message, "", 0, 0, event.error] : [event];
    if (this.#loop.call(() => handler.apply(target, values)) === false) event.preventDefault();
  }

  /** @type {(target: any, type: string, callback: any, options?: any) => void} */
  #add(target, type, callback, options) {
    const capture = capturesBy(options);
    const ofTarget = this.#listenersOf(target);
    const listeners = ofTarget.get(type) ?? [];
    const isKnown = listeners.some((it) => it.callback === callback && it.capture === capture);
    if (!callback || isKnown || options?.signal?.aborted) return;
    ofTarget.set(type, [...listeners, { callback, capture, once: options?.once }]);
    this.heard.add(type);
    options?.signal?.addEventListener("abort", () => this.#remove(target, type, callback, capture));
  }

  /** @type {(target: any, type: string, callback: any, capture: boolean) => void} */
  #remove(target, type, callback, capture) {
    const listeners = this.#listenersOf(target).get(type) ?? [];
    const index = listeners.findIndex((it) => it.callback === callback && it.capture === capture);
    if (index >= 0) listeners.splice(index, 1)[0].isRemoved = true;
  }

  /** Removes the side's own `onclick` and the like, and gives every target our methods. */
  #replaceMethods() {
    const { EventTarget } = window;
    const prototypes = Object.getOwnPropertyNames(window)
      .filter((name) => /^[A-Z]/.test(name))
      .map((name) => window[name]?.prototype)
      .filter((prototype) => prototype instanceof EventTarget);
    for (const owner of new Set([window, ...prototypes.flatMap(chainOf)])) {
      for (const name of Object.getOwnPropertyNames(owner)) {
        if (/^(on[a-z]+|dispatchEvent|(add|remove)EventListener)$/.test(name)) delete owner[name];
      }
    }

    const events = this;
    define(EventTarget.prototype, {
      /** @type {(type: string, callback: unknown, options: unknown) => void} */
      addEventListener(type, callback, options) {
        events.#add(this ?? window, type, callback, options);
      },
      /** @type {(type: string, callback: unknown, options: unknown) => void} */
      removeEventListener(type, callback, options) {
        events.#remove(this ?? window, type, callback, capturesBy(options));
      },
      /** @param {unknown} event */
      dispatchEvent(event) {
        // The server's DOM library raises events of its own through this method.
        return event instanceof events.classes.Event
          ? events.dispatch(this ?? window, event)
          : true;
      },
    });
    define(document, {
      createEvent: (/** @type {string} */ name) =>
        new (this.classes[name.replace(/s$/, "")] ?? this.classes.Event)(""),
    });
  }

  /** Gives every target properties such as `onclick`. @param {string[]} types */
  addHandlerProperties(types) {
    const events = this;
    for (const type of types) {
      /** @param {any} target */
      const ownerFor = (target) => (type === "load" && target === document.body ? window : target);
      Object.defineProperty(window.EventTarget.prototype, `on${type}`, {
        configurable: true,
        get() {
          return events.#handlerOf(ownerFor(this), type);
        },
        set(handler) {
          const target = ownerFor(this);
          const handlers = events.#handlersOf(target);
          if (!handlers.has(type)) {
            events.#add(target, type, (/** @type {any} */ event) =>
              events.#runHandler(target, type, event),
            );
          }
          handlers.set(type, typeof handler === "function" ? handler : null);
        },
      });
    }
  }
}

/** A prototype and those that it inherits from, up to that of `EventTarget`. @type {(prototype: object) => object[]} */
const chainOf = (prototype) =>
  prototype instanceof window.EventTarget
    ? [prototype, ...chainOf(Object.getPrototypeOf(prototype))]
    : [];

/** The targets that an event passes, from the inside out. @type {(target: any, event: any) => any[]} */
function pathOf(target, event) {
  const path = [];
  for (let at = target; at; ) {
    path.push(at);
    if (at === window) break;
    if (at === document) at = event.type === "load" ? null : window;
    else at = at.parentNode ?? (event.composed && at.nodeType === 11 ? at.host : null);
  }
  return path;
}
