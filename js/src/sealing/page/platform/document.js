// Runs the page's scripts, and takes the document through its stages of loading.

import { define, ignore, window, wrap } from "./patch.js";

/** @import { Page } from "../types.js" */
/** @import { Code } from "./code.js" */
/** @import { Images } from "./images.js" */

/** The build gives the page's scripts this type, so that the browser leaves them to us. */
export const SCRIPT_TYPE = "text/x-sameluck";

const CLASSIC_TYPE = /^((text|application)\/(x-)?(java|ecma)script.*)?$/i;

/**
 * @param {Page} page
 * @param {Code} code
 * @param {Images} images
 */
export function openDocument({ changes, events, files, loop, manifest, side }, code, images) {
  let readyState = "loading";
  /** @type {any} */
  let currentScript = null;
  let scriptsLoading = 0;
  /** The scripts that the game has made, and not yet put into the document. Those in its markup never run. */
  const made = new Set();

  /** @type {(script: any, text: string, name: string) => void} */
  function run(script, text, name) {
    currentScript = script;
    loop.call(() => side.runScript(text, name));
    currentScript = null;
  }

  /** Runs a script in the next tick, after those that were started before. @param {any} script */
  function start(script) {
    const address = script.getAttribute("src");
    const resource = address === null ? undefined : files.find(address);
    scriptsLoading++;
    loop.load(
      () => resource && files.readText(resource),
      (text) => {
        scriptsLoading--;
        if (address === null) {
          const linesAbove = "\n".repeat(script.getAttribute("data-line") ?? 0);
          return run(script, linesAbove + script.textContent, manifest.page);
        }
        const mayRun = resource && (resource.path !== undefined || code.mayRun(text));
        if (mayRun) run(script, text, resource.path ?? "script");
        events.fire(script, mayRun ? "load" : "error");
      },
    );
  }

  /** @param {string} state */
  function enter(state) {
    readyState = state;
    events.fire(document, "readystatechange");
  }

  function completeOnceLoaded() {
    if (images.loading + scriptsLoading > 0) return loop.load(ignore, completeOnceLoaded);
    enter("complete");
    events.fire(window, "load");
    events.fire(window, "pageshow");
    /** @type {any} */ (document.querySelector("[autofocus]"))?.focus();
  }

  /** @param {string[]} texts */
  function write(...texts) {
    const holder = document.createElement("template");
    holder.innerHTML = texts.join("");
    const scripts = [...holder.content.querySelectorAll("script")];
    const place = currentScript && document.body.contains(currentScript) ? currentScript : null;
    (place?.parentNode ?? document.body).insertBefore(holder.content, place);
    if (currentScript) scripts.forEach(start);
  }

  define(document, {
    get readyState() {
      return readyState;
    },
    get currentScript() {
      return currentScript;
    },
    write,
    writeln: (/** @type {string[]} */ ...texts) => write(...texts, "\n"),
  });
  define(window.HTMLScriptElement.prototype, {
    get src() {
      return this.hasAttribute("src") ? files.absolute(this.getAttribute("src")) : "";
    },
    set src(address) {
      this.setAttribute("src", address);
    },
  });
  wrap(document, "createElement", (original, name, options) => {
    const element = original(name, options);
    if (element.localName === "script") made.add(element);
    return element;
  });
  changes.follow("structure", () => {
    for (const script of made) {
      if (!script.isConnected) continue;
      made.delete(script);
      if (!CLASSIC_TYPE.test(script.getAttribute("type") ?? "")) continue;
      if (script.hasAttribute("src")) start(script);
      else if (code.mayRun(script.textContent)) run(script, script.textContent, "script");
    }
  });

  const scripts = [...document.querySelectorAll(`script[type="${SCRIPT_TYPE}"]`)];
  const deferred = scripts.filter(
    (script) => script.hasAttribute("defer") && script.hasAttribute("src"),
  );
  for (const script of scripts) if (!deferred.includes(script)) start(script);
  loop.load(ignore, () => enter("interactive"));
  for (const script of deferred) start(script);
  loop.load(ignore, () => events.fire(document, "DOMContentLoaded", { bubbles: true }));
  images.follow();
  loop.load(ignore, completeOnceLoaded);
}
