// `fetch`, `XMLHttpRequest` and `FileReader`. They reach the page's own files, and no network.

import { btoa } from "../../../polyfills/text.js";
import { bufferOf, HOME, textOf } from "./files.js";
import { define, domError, ignore, window } from "./patch.js";

/** @import { Page } from "../types.js" */

/** @typedef {{status: number, type: string, bytes: Uint8Array}} Answer */

/** @extends {Map<string, any>} */
class Headers extends Map {
  /** @param {any} [entries] */
  constructor(entries = {}) {
    super(Symbol.iterator in entries ? entries : Object.entries(entries));
  }
  /** @param {string} name */
  get(name) {
    return super.get(name.toLowerCase()) ?? null;
  }
  /** @param {string} name */
  has(name) {
    return super.has(name.toLowerCase());
  }
  /** @type {(name: string, value: unknown) => this} */
  set(name, value) {
    return super.set(name.toLowerCase(), `${value}`);
  }
  /** @type {(name: string, value: unknown) => void} */
  append(name, value) {
    this.set(name, value);
  }
}

/** @param {Page} page */
export function installNetwork(page) {
  const { files, loop } = page;

  /**
   * Answers in the next tick, as a static server would. Another site cannot be reached.
   * @param {string} address
   * @param {(answer: Answer | undefined) => void} deliver
   */
  function get(address, deliver) {
    const resource = files.find(address);
    if (resource) {
      const { type } = resource;
      return loop.load(
        () => files.read(resource),
        (bytes) => deliver({ status: 200, type, bytes }),
      );
    }
    const isOurs = files.absolute(address).startsWith(HOME);
    return loop.load(ignore, () =>
      deliver(isOurs ? { status: 404, type: "text/plain", bytes: new Uint8Array() } : undefined),
    );
  }

  define(window, {
    Headers,
    ...createFetch(page, get),
    ...createAbortController(page),
    XMLHttpRequest: createRequestClass(page, get),
    FileReader: createFileReader(page),
  });
}

/** @typedef {(address: string, deliver: (answer: Answer | undefined) => void) => void} Get */

/** @type {(page: Page, get: Get) => object} */
function createFetch({ files, loop }, get) {
  class Request {
    /** @param {any} source */
    constructor(source, settings = {}) {
      Object.assign(this, { method: "GET", headers: new Headers() }, settings);
      this.url = files.absolute(source.url ?? source);
    }
  }

  class Response {
    url = "";
    #bytes;
    /** @param {unknown} body */
    constructor(body = "", { status = 200, headers = {} } = {}) {
      this.#bytes = files.bytesOf(body ?? "");
      this.status = status;
      this.ok = status >= 200 && status < 300;
      this.statusText = this.ok ? "OK" : "Not Found";
      this.headers = new Headers(headers);
    }
    arrayBuffer() {
      return loop.Promise.resolve(bufferOf(this.#bytes));
    }
    bytes() {
      return loop.Promise.resolve(this.#bytes.slice());
    }
    blob() {
      const type = this.headers.get("content-type") ?? "";
      return loop.Promise.resolve(new files.Blob([this.#bytes], { type }));
    }
    text() {
      return loop.Promise.resolve(textOf(this.#bytes));
    }
    json() {
      return this.text().then(JSON.parse);
    }
    clone() {
      return Object.assign(new Response(this.#bytes), this);
    }
  }

  /** @type {(source: unknown, settings?: {signal?: any}) => Promise<Response>} */
  const fetch = (source, settings) =>
    new loop.Promise((resolve, reject) => {
      const { url } = new Request(source);
      get(url, (answer) => {
        if (settings?.signal?.aborted) return reject(settings.signal.reason);
        if (!answer)
          return reject(new TypeError(`a page game has no network, and cannot fetch ${url}`));
        const { bytes, status, type } = answer;
        const headers = { "content-type": type, "content-length": bytes.length };
        return resolve(Object.assign(new Response(bytes, { status, headers }), { url }));
      });
    });
  return { Request, Response, fetch };
}

/** @param {Page} page */
function createAbortController({ events, loop }) {
  class AbortSignal extends window.EventTarget {
    aborted = false;
    /** @type {unknown} */
    reason;
    throwIfAborted() {
      if (this.aborted) throw this.reason;
    }
    /** @param {number} delay */
    static timeout(delay) {
      const controller = new AbortController();
      loop.timers.set(() => controller.abort(), delay);
      return controller.signal;
    }
  }
  class AbortController {
    signal = new AbortSignal();
    abort(reason = domError("AbortError", "it was aborted")) {
      if (this.signal.aborted) return;
      Object.assign(this.signal, { aborted: true, reason });
      events.fire(this.signal, "abort");
    }
  }
  return { AbortController, AbortSignal };
}

/** @type {(page: Page, get: Get) => unknown} */
function createRequestClass({ events, files, loop }, get) {
  const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
  const { DOMParser } = window;

  class XMLHttpRequest extends window.EventTarget {
    readyState = STATES.UNSENT;
    status = 0;
    statusText = "";
    responseType = "";
    responseURL = "";
    /** @type {unknown} */
    response = "";
    withCredentials = false;
    upload = new window.EventTarget();
    /** @type {Answer | undefined} */
    #answer;
    /** It rises with each `open` and `abort`, so that an earlier request's answer is dropped. */
    #round = 0;

    /** @type {(method: string, address: string, isAsync?: boolean) => void} */
    open(_method, address, isAsync = true) {
      if (!isAsync) {
        throw loop.fail(
          "a page game has no synchronous XMLHttpRequest: open it with true, or use fetch",
        );
      }
      this.#round++;
      this.responseURL = files.absolute(address);
      this.#enter(STATES.OPENED);
    }

    send() {
      const round = this.#round;
      get(this.responseURL, (answer) => {
        if (round === this.#round) this.#receive(answer);
      });
    }

    abort() {
      this.#round++;
      this.readyState = STATES.UNSENT;
    }

    get responseText() {
      return this.#answer ? textOf(this.#answer.bytes) : "";
    }

    get responseXML() {
      const isXml = this.#answer?.type.includes("xml") || this.responseType === "document";
      return isXml ? new DOMParser().parseFromString(this.responseText, "application/xml") : null;
    }

    /** @param {string} name */
    getResponseHeader(name) {
      return name.toLowerCase() === "content-type" ? (this.#answer?.type ?? null) : null;
    }

    getAllResponseHeaders() {
      return this.#answer ? `content-type: ${this.#answer.type}\r\n` : "";
    }

    setRequestHeader() {}
    overrideMimeType() {}

    /** @param {number} state */
    #enter(state) {
      this.readyState = state;
      events.fire(this, "readystatechange");
    }

    /** @param {Answer | undefined} answer */
    #receive(answer) {
      const size = answer?.bytes.length ?? 0;
      const progress = { lengthComputable: true, loaded: size, total: size };
      this.#answer = answer;
      if (answer) {
        this.status = answer.status;
        this.statusText = answer.status === 200 ? "OK" : "Not Found";
        this.response = this.#decode(answer);
        events.fire(this, "progress", progress, "ProgressEvent");
      }
      this.#enter(STATES.DONE);
      events.fire(this, answer ? "load" : "error", progress, "ProgressEvent");
      events.fire(this, "loadend", progress, "ProgressEvent");
    }

    /** @param {Answer} answer */
    #decode({ bytes, type }) {
      if (this.responseType === "arraybuffer") return bufferOf(bytes);
      if (this.responseType === "blob") return new files.Blob([bytes], { type });
      if (this.responseType === "document") return this.responseXML;
      if (this.responseType !== "json") return this.responseText;
      try {
        return JSON.parse(this.responseText);
      } catch {
        return null;
      }
    }
  }
  Object.assign(XMLHttpRequest.prototype, STATES);
  return Object.assign(XMLHttpRequest, STATES);
}

/** @param {Page} page */
function createFileReader({ events, files, loop }) {
  return class FileReader extends window.EventTarget {
    readyState = 0;
    /** @type {unknown} */
    result = null;

    /** @param {unknown} blob */
    readAsArrayBuffer(blob) {
      this.#give(bufferOf(files.bytesOf(blob)));
    }
    /** @param {unknown} blob */
    readAsText(blob) {
      this.#give(textOf(files.bytesOf(blob)));
    }
    /** @param {any} blob */
    readAsDataURL(blob) {
      const binary = Array.from(files.bytesOf(blob), (byte) => String.fromCharCode(byte)).join("");
      this.#give(`data:${blob.type};base64,${btoa(binary)}`);
    }
    /** @param {unknown} result */
    #give(result) {
      loop.load(ignore, () => {
        Object.assign(this, { readyState: 2, result });
        events.fire(this, "load");
        events.fire(this, "loadend");
      });
    }
  };
}
