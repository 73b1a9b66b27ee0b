// What a page can learn of the machine, the browser and the window around it. There are two devices, one
// with a mouse and one with a touch screen, and every player has one of those.

import { matchesMedia } from "./media-queries.js";
import { define, ignore, window } from "./patch.js";

/** @import { Input } from "../input/input.js" */
/** @import { Page } from "../types.js" */

const SYSTEMS = {
  mouse: { name: "X11; Linux x86_64", platform: "Linux x86_64", kind: "" },
  touch: { name: "Linux; Android 10; K", platform: "Linux armv81", kind: "Mobile " },
};

const LOCALIZED = [
  "Collator",
  "DateTimeFormat",
  "ListFormat",
  "NumberFormat",
  "PluralRules",
  "RelativeTimeFormat",
];

/**
 * @param {Page} page
 * @param {Input} input
 */
export function installDevice(page, input) {
  const { device, events, game, side } = page;
  const [width, height] = game.size;
  const listeners = { addEventListener: ignore, removeEventListener: ignore };
  const resolved = () => page.loop.Promise.resolve();
  const orientation = {
    ...listeners,
    type: width >= height ? "landscape-primary" : "portrait-primary",
    angle: 0,
    lock: resolved,
    unlock: ignore,
  };

  define(window, {
    innerWidth: width,
    innerHeight: height,
    outerWidth: width,
    outerHeight: height,
    screenX: 0,
    screenY: 0,
    // A pointer's place on the page is recorded without the scrolling, which only the frame has.
    scrollX: 0,
    scrollY: 0,
    pageXOffset: 0,
    pageYOffset: 0,
    devicePixelRatio: game.pixelRatio ?? 1,
    isSecureContext: true,
    screen: {
      width,
      height,
      availWidth: width,
      availHeight: height,
      colorDepth: 24,
      pixelDepth: 24,
      orientation,
    },
    visualViewport: { ...listeners, width, height, scale: 1, offsetLeft: 0, offsetTop: 0 },
    navigator: createNavigator(page, input),
    history: {
      length: 1,
      state: null,
      pushState: ignore,
      replaceState: ignore,
      back: ignore,
      go: ignore,
    },
    parent: window,
    opener: null,
    frameElement: null,
    matchMedia: (/** @type {string} */ media) => ({
      ...listeners,
      media,
      matches: matchesMedia(media, page),
      addListener: ignore,
      removeListener: ignore,
    }),
    alert: (text = "") => side.tell(`${text}`),
    confirm(text = "") {
      side.tell(`${text}`);
      return true;
    },
    prompt: (/** @type {unknown} */ _, answer = "") => `${answer}`,
    open: () => null,
    close: ignore,
    focus: ignore,
    blur: ignore,
    print: ignore,
  });
  define(document, {
    hidden: false,
    visibilityState: "visible",
    hasFocus: () => true,
    defaultView: window,
  });
  define(window.performance, { timing: { navigationStart: 0 } });
  if (device === "touch")
    events.addHandlerProperties(["touchstart", "touchmove", "touchend", "touchcancel"]);
  setDefaultLocale(page);
}

/** @type {(page: Page, input: Input) => object} */
function createNavigator({ device, loop }, input) {
  const { name, platform, kind } = SYSTEMS[device];
  const appVersion = `5.0 (${name}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 ${kind}Safari/537.36`;
  return {
    userAgent: `Mozilla/${appVersion}`,
    appVersion,
    appName: "Netscape",
    product: "Gecko",
    vendor: "Google Inc.",
    platform,
    language: "en-US",
    languages: ["en-US", "en"],
    maxTouchPoints: device === "touch" ? 5 : 0,
    hardwareConcurrency: 4,
    cookieEnabled: true,
    onLine: true,
    plugins: [],
    mimeTypes: [],
    getGamepads: () => input.gamepads.list(),
    vibrate: () => true,
    sendBeacon: () => true,
    clipboard: { writeText: () => loop.Promise.resolve() },
  };
}

/** Makes `Intl` use American English, UTC and the game's clock, unless it is told otherwise. @param {Page} page */
function setDefaultLocale({ loop }) {
  for (const name of LOCALIZED) {
    /** @type {(Class: any, values: any[]) => object} */
    const create = (Class, [locale = "en-US", options]) => {
      const made = new Class(locale, { timeZone: "UTC", ...options });
      if (name !== "DateTimeFormat") return made;
      const { format } = made;
      define(made, { format: (date = loop.clock.date()) => format(date) });
      return made;
    };
    window.Intl[name] = new Proxy(window.Intl[name], {
      construct: create,
      apply: (Class, _, values) => create(Class, values),
    });
  }
}
