// Makes the realm's global object a window, with happy-dom's document.

import * as Internal from "happy-dom/lib/PropertySymbol.js";
import GlobalWindow from "happy-dom/lib/window/GlobalWindow.js";
import { URL } from "whatwg-url";
import { HOME } from "../platform/files.js";
import { define, ignore, recordsOf, window } from "../platform/patch.js";
import { installInlineStyles } from "./inline-style.js";

/** What the library has and a page game does not, since its platform has no version of it that is the same on both sides. */
const LEFT_OUT =
  /^(happyDOM|global|process|Buffer|gc|(set|clear)Immediate|WebSocket|Performance\w+|\w*Stream\w*|Clipboard\w*|Permission\w*|Cookie\w*|cookieStore|File|FormData|(at|de)tachEvent|Touch|createImageBitmap|constructor)$/;

/** Classes that the library has and no browser's window does, so a frame would lack them. */
const IN_NO_BROWSER = new Set(
  `BeforeInputEvent CSSFontFaceLoadEvent DOMTransactionEvent DeviceLightEvent DeviceProximityEvent
  EditingBeforeInputEvent FetchEvent HTMLFormControlCollection
  RTCIdentityErrorEvent RTCIdentityEvent RelatedEvent SVGEvent SVGZoomEvent SensorEvent
  UserProximityEvent`.split(/\s+/),
);

/**
 * @param {string} html
 * @param {string} name The HTML file's.
 */
export function openWindow(html, name) {
  define(window, { URL });
  const library = /** @type {any} */ (new GlobalWindow({ url: new URL(name, HOME).href }));
  for (const key of Object.getOwnPropertyNames(library)) {
    const isLeftOut = LEFT_OUT.test(key) || IN_NO_BROWSER.has(key) || key.startsWith("on");
    if (!(key in window) && !isLeftOut) window[key] = library[key];
  }
  const target = Object.getPrototypeOf(library.Node.prototype);
  window.EventTarget = target.constructor;
  delete target.attachEvent;
  delete target.detachEvent;

  const reloads = { assign: ignore, reload: ignore, replace: ignore };
  // A frame's top window is of another origin, and refuses nearly everything.
  const top = new Proxy(Object.create(null), {
    get(_, key) {
      if (key === "postMessage") return ignore;
      throw new Error("the top window is of another origin");
    },
  });
  define(window, {
    window,
    self: window,
    frames: window,
    top,
    location: Object.assign(new URL(name, HOME), reloads),
  });
  define(document, { location: window.location });
  library.open = ignore;

  mendElements();
  mendSheets();
  installInlineStyles();
  Object.setPrototypeOf(window, withNamedElements(target));
  library.document.write(html);
}

/** An element with an id is a global of that name, unless the game has its own. @param {object} prototype */
const withNamedElements = (prototype) =>
  new Proxy(Object.create(prototype), {
    has: (rest, key) =>
      key in rest || (typeof key === "string" && document.getElementById(key) !== null),
    get(rest, key, receiver) {
      if (key in rest || typeof key !== "string") return Reflect.get(rest, key, receiver);
      return document.getElementById(key) ?? undefined;
    },
  });

function mendElements() {
  const { HTMLElement, HTMLImageElement } = window;
  // Images load through the page's platform, and the library must not answer first.
  delete HTMLImageElement.prototype[Internal.onSetAttribute];
  define(HTMLElement.prototype, {
    get innerText() {
      return this.textContent;
    },
    set innerText(text) {
      const lines = `${text ?? ""}`.split("\n");
      const parts = lines.flatMap((line, index) =>
        index > 0 ? [document.createElement("br"), line] : [line],
      );
      this.replaceChildren(...parts.filter((part) => part !== ""));
    },
    get draggable() {
      return this.getAttribute("draggable") === "true";
    },
    set draggable(isDraggable) {
      this.setAttribute("draggable", `${Boolean(isDraggable)}`);
    },
  });
  for (const name of ["width", "height"]) {
    const fallback = name === "width" ? 300 : 150;
    Object.defineProperty(window.HTMLCanvasElement.prototype, name, {
      configurable: true,
      get() {
        const pixels = Number.parseInt(this.getAttribute(name), 10);
        return pixels >= 0 ? pixels : fallback;
      },
      set(pixels) {
        this.setAttribute(name, (pixels | 0) < 0 ? fallback : pixels | 0);
      },
    });
  }
}

/** The library knows no sheet for a `<link>`, and games add rules to the first sheet that they find. */
function mendSheets() {
  const { CSSStyleSheet } = window;
  const linkedSheetOf = recordsOf(() => new CSSStyleSheet());
  define(document, {
    get styleSheets() {
      const owners = [...document.querySelectorAll("style, link[rel=stylesheet]")];
      return owners.map((owner) => /** @type {any} */ (owner).sheet ?? linkedSheetOf(owner));
    },
  });
}
