// The classes of events. They are ours on both sides, so that an event has the same fields everywhere.

import { define } from "./patch.js";

const MODIFIERS = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };

/** @param {string} names */
const zeros = (names) => Object.fromEntries(names.split(" ").map((name) => [name, 0]));

/** Each class with its parent, and its own fields with their defaults. @type {[string, string, object][]} */
const SUBCLASSES = [
  ["CustomEvent", "Event", { detail: null }],
  ["ErrorEvent", "Event", { message: "", error: undefined }],
  ["MessageEvent", "Event", { data: null, origin: "null", source: null, ports: [] }],
  ["ProgressEvent", "Event", { lengthComputable: false, loaded: 0, total: 0 }],
  ["AnimationEvent", "Event", { animationName: "", elapsedTime: 0, pseudoElement: "" }],
  ["TransitionEvent", "Event", { propertyName: "", elapsedTime: 0, pseudoElement: "" }],
  ["GamepadEvent", "Event", { gamepad: null }],
  ["SubmitEvent", "Event", { submitter: null }],
  ["UIEvent", "Event", { view: null, detail: 0, which: 0 }],
  ["FocusEvent", "UIEvent", { relatedTarget: null }],
  ["InputEvent", "UIEvent", { data: null, inputType: "", isComposing: false }],
  [
    "KeyboardEvent",
    "UIEvent",
    {
      ...MODIFIERS,
      ...zeros("keyCode charCode location"),
      key: "",
      code: "",
      repeat: false,
      isComposing: false,
    },
  ],
  ["TouchEvent", "UIEvent", { ...MODIFIERS, touches: [], targetTouches: [], changedTouches: [] }],
  [
    "MouseEvent",
    "UIEvent",
    {
      ...MODIFIERS,
      ...zeros("button buttons x y clientX clientY pageX pageY screenX screenY"),
      ...zeros("offsetX offsetY layerX layerY movementX movementY"),
      relatedTarget: null,
    },
  ],
  [
    "WheelEvent",
    "MouseEvent",
    zeros("deltaX deltaY deltaZ deltaMode wheelDelta wheelDeltaX wheelDeltaY"),
  ],
  ["DragEvent", "MouseEvent", { dataTransfer: null }],
  [
    "PointerEvent",
    "MouseEvent",
    {
      ...zeros("pointerId pressure tiltX tiltY twist"),
      width: 1,
      height: 1,
      pointerType: "",
      isPrimary: false,
    },
  ],
];

/**
 * @param {() => number} now
 * @returns {Record<string, any>}
 */
export function createEventClasses(now) {
  class Event {
    /** @type {any} */
    target = null;
    /** @type {any} */
    currentTarget = null;
    eventPhase = 0;
    defaultPrevented = false;
    cancelBubble = false;
    isTrusted = false;
    timeStamp = now();
    /** Set by `stopImmediatePropagation`. */
    isStopped = false;
    /** @type {any[]} */
    path = [];

    /**
     * @param {string} type
     * @param {any} [settings]
     */
    constructor(type, settings) {
      this.type = type;
      this.bubbles = Boolean(settings?.bubbles);
      this.cancelable = Boolean(settings?.cancelable);
      this.composed = Boolean(settings?.composed);
    }

    get srcElement() {
      return this.target;
    }
    get returnValue() {
      return !this.defaultPrevented;
    }
    set returnValue(value) {
      if (value === false) this.preventDefault();
    }
    preventDefault() {
      if (this.cancelable) this.defaultPrevented = true;
    }
    stopPropagation() {
      this.cancelBubble = true;
    }
    stopImmediatePropagation() {
      this.cancelBubble = true;
      this.isStopped = true;
    }
    composedPath() {
      return [...this.path];
    }
    /** @type {(type: string, bubbles?: boolean, cancelable?: boolean) => void} */
    initEvent(type, bubbles = false, cancelable = false) {
      Object.assign(this, { type, bubbles, cancelable });
    }
  }
  Object.assign(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

  /** @type {Record<string, any>} */
  const classes = { Event };
  for (const [name, parent, defaults] of SUBCLASSES) {
    const fields = Object.entries(defaults);
    const Parent = classes[parent];
    classes[name] = class extends Parent {
      /** @param {string} type @param {any} [settings] */
      constructor(type, settings) {
        super(type, settings);
        for (const [field, fallback] of fields) this[field] = settings?.[field] ?? fallback;
      }
    };
  }
  for (const [name, value] of Object.entries(classes))
    Object.defineProperty(value, "name", { value: name });
  define(classes.CustomEvent.prototype, {
    /** @type {(type: string, bubbles: boolean, cancelable: boolean, detail: unknown) => void} */
    initCustomEvent(type, bubbles, cancelable, detail) {
      Object.assign(this, { type, bubbles, cancelable, detail });
    },
  });
  define(classes.UIEvent.prototype, {
    /** @param {string} key */
    getModifierState(key) {
      return this[`${key.toLowerCase().replace("control", "ctrl")}Key`] === true;
    },
  });
  define(classes.PointerEvent.prototype, {
    getCoalescedEvents() {
      return [this];
    },
  });
  Object.assign(classes.WheelEvent, { DOM_DELTA_PIXEL: 0, DOM_DELTA_LINE: 1, DOM_DELTA_PAGE: 2 });
  return classes;
}
