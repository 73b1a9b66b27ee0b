// The frame's side of a page game: real files, pictures and sound.

import { ignore, window } from "../platform/patch.js";
import { SAMPLE_RATE } from "../platform/web-audio.js";
import { browser } from "./browser.js";

/** @import { Side } from "../types.js" */

/** The pauses before each new try of a file that did not come. */
const RETRY_MILLISECONDS = [300, 1000, 3000, 6000];

const { unbound } = browser;
const decodeImage = unbound(HTMLImageElement.prototype, "decode");
const naturalWidth = unbound(HTMLImageElement.prototype, "naturalWidth");
const naturalHeight = unbound(HTMLImageElement.prototype, "naturalHeight");
const play = unbound(HTMLMediaElement.prototype, "play");
const pause = unbound(HTMLMediaElement.prototype, "pause");
const resume = unbound(AudioContext.prototype, "resume");
const suspend = unbound(AudioContext.prototype, "suspend");
const decodeAudioData = unbound(AudioContext.prototype, "decodeAudioData");
const requestPointerLock = unbound(Element.prototype, "requestPointerLock");
const { TextDecoder } = window;

/**
 * Lets the frame load only the game's own files, and run only the scripts that we give it.
 * @returns {string} The nonce of those scripts.
 */
function restrictFrame() {
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  const folder = new URL(".", location.href).href;
  const policy = browser.createElement("meta");
  policy.httpEquiv = "Content-Security-Policy";
  policy.content = `default-src ${folder} data: blob: 'unsafe-inline'; script-src 'nonce-${nonce}' 'unsafe-eval'; frame-src 'none'; object-src 'none'; form-action 'none'; base-uri 'none'`;
  document.head.append(policy);
  policy.remove();
  return nonce;
}

/** @implements {Side} */
export class FrameSide {
  hasLayout = true;
  isSilent = false;
  #nonce = restrictFrame();
  /** The media elements and audio contexts that the game wants to hear. @type {Set<any>} */
  #players = new Set();
  /** @type {{error: unknown} | undefined} */
  #thrown;
  #isInScript = false;
  #fail;

  /** @param {(cause: string) => void} fail Hears that a file cannot be had. */
  constructor(fail) {
    this.#fail = fail;
    browser.listen(window, "error", (event) => {
      if (!this.#isInScript || event.target !== window) return;
      this.#thrown = { error: event.error };
      event.preventDefault();
    });
  }

  /** A script element, since only that has the scope which a page's scripts share. @type {Side["runScript"]} */
  runScript(text, name) {
    const script = browser.createElement("script");
    const wasInScript = this.#isInScript;
    script.nonce = this.#nonce;
    script.text = `${text}\n//# sourceURL=${encodeURI(name)}`;
    this.#isInScript = true;
    document.head.append(script);
    this.#isInScript = wasInScript;
    script.remove();
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.error;
  }

  /** A load never fails on the server, so a file that cannot be fetched must stop the game. @param {string} path */
  async read(path) {
    const address = path.split("/").map(encodeURIComponent).join("/");
    for (const wait of [0, ...RETRY_MILLISECONDS]) {
      if (wait > 0) await new browser.Promise((resolve) => browser.setTimeout(resolve, wait));
      try {
        const response = await browser.fetch(address);
        if (response.ok) return new Uint8Array(await response.arrayBuffer());
      } catch {
        // The connection may come back before the next try.
      }
    }
    this.#fail(`the file ${path} could not be loaded`);
    return new browser.Promise(ignore);
  }

  /** @param {string} path */
  async readText(path) {
    return new TextDecoder().decode(await this.read(path));
  }

  /** @type {Side["addressOf"]} */
  addressOf(bytes, type) {
    return browser.createObjectURL(new browser.Blob([/** @type {any} */ (bytes)], { type }));
  }

  /** @param {string} address */
  revoke(address) {
    browser.revokeObjectURL(address);
  }

  /** @param {any} image */
  async decodeImage(image) {
    // Decoding ahead is refused for very large pictures, which load all the same.
    await decodeImage(image).catch((/** @type {unknown} */ error) => {
      if (naturalWidth(image) === 0) throw error;
    });
    return [naturalWidth(image), naturalHeight(image)];
  }

  /** A browser that lacks the codec plays silence. @type {Side["decodeSound"]} */
  decodeSound(context, bytes, seconds) {
    return decodeAudioData(context, bytes.slice().buffer).catch(() =>
      context.createBuffer(2, Math.max(1, seconds * SAMPLE_RATE), SAMPLE_RATE),
    );
  }

  /** @type {Side["setPlaying"]} */
  setPlaying(player, isPlaying) {
    if (isPlaying) this.#players.add(player);
    else this.#players.delete(player);
    this.#sound(player, isPlaying && !this.isSilent);
  }

  /** Also call this after a gesture, before which a browser makes no sound. @param {boolean} isSilent */
  setSilent(isSilent) {
    this.isSilent = isSilent;
    for (const player of this.#players) {
      if (player.paused) this.#players.delete(player);
      else this.#sound(player, !isSilent);
    }
  }

  /** @type {(player: any, isHeard: boolean) => void} */
  #sound(player, isHeard) {
    const isElement = player.localName !== undefined;
    const [start, stop] = isElement ? [play, pause] : [resume, suspend];
    (isHeard ? start : stop)(player)?.catch(ignore);
  }

  /** @type {Side["request"]} */
  request(kind, element) {
    if (this.isSilent) return;
    if (kind === "enlarge") browser.post({ kind: "enlarge", isWanted: element !== null });
    else if (element) requestPointerLock(element)?.catch(ignore);
    else browser.exitPointerLock?.();
  }

  /** @param {string} text */
  tell(text) {
    if (!this.isSilent) browser.post({ kind: "notice", text });
  }

  /** @param {unknown} error */
  report(error) {
    browser.logError(error);
    if (this.isSilent) browser.post({ kind: "uncaught", text: `${error}` });
  }

  placeOf() {
    return "";
  }

  /** @type {Side["reading"]} */
  reading(_, value) {
    return value;
  }
}
