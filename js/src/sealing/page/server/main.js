// The root of the code that plays a page game on a server. It runs in a new realm for each run.

// This comes first, since the libraries take globals as they load.
import "./prelude.js";
import { fillNewerBuiltIns } from "../../../polyfills/newer.js";
import { atob, TextEncoder } from "../../../polyfills/text.js";
import { bytesOfBinary } from "../platform/files.js";
import { ignore, window } from "../platform/patch.js";
import { SAMPLE_RATE } from "../platform/web-audio.js";
import { Run } from "../run.js";
import { AudioBuffer, installAudio } from "./audio.js";
import { installCanvas } from "./canvas.js";
import { estimateStyle } from "./computed-style.js";
import { openWindow } from "./dom.js";
import { pictureOfSize, sizeOfPicture } from "./pictures.js";
import { Places } from "./places.js";
import { sampleActions } from "./samples.js";

/** @import { PageGame } from "../../../page.js" */
/** @import { Start } from "../run.js" */
/** @import { Manifest, Side } from "../types.js" */

/**
 * What a server needs of the page's folder. Of a picture, a sound or a font that is only its length.
 * @typedef {object} Contents
 * @property {Manifest} manifest
 * @property {string} html
 * @property {Record<string, {text?: string, base64?: string, length?: number}>} files
 * @property {Record<string, string>} maps
 */

/**
 * Lets a tool watch a run, and change the answers that are real only in the frame.
 * @typedef {object} Watcher
 * @property {(what: string, place: () => string) => boolean} [reading] Says whether to change this answer.
 * @property {(message: string, place: string) => void} [error]
 */

/** @typedef {{runScript: (text: string, name: string) => unknown, console: Pick<Console, "error">, watcher: Watcher}} Host */

const MAX_LOGGED_ERRORS = 5;

/** Changes a stand-in's answer, as a real browser's might differ from it. @param {any} value */
const varied = (value) =>
  typeof value === "number" ? value * 1.25 + 0.25 : `${(Number.parseFloat(value) || 0) + 17}px`;

/** @type {(contents: Contents, host: Host, places: Places, noteReading: (what: string) => void) => Side} */
function createSide({ manifest, files }, { runScript, console, watcher }, places, noteReading) {
  /** @type {Set<string>} */
  const logged = new Set();
  let blobs = 0;

  /** @param {string} path */
  function read(path) {
    const { text, base64, length } = files[path];
    const { size } = manifest.files[path];
    if (text !== undefined) return new TextEncoder().encode(text);
    if (base64 !== undefined) return bytesOfBinary(atob(base64));
    return size ? pictureOfSize(size, length) : new Uint8Array(length ?? 0);
  }

  /** @type {Side} */
  const side = {
    hasLayout: false,
    isSilent: true,
    runScript: (text, name) => void runScript(text, name),
    read,
    readText: (path) => files[path].text ?? "",
    addressOf: () => `blob:null/${++blobs}`,
    revoke: ignore,
    decodeImage: (_, { bytes }) => (bytes ? sizeOfPicture(bytes) : []),
    decodeSound: (_context, _bytes, seconds) =>
      new AudioBuffer({
        length: seconds * SAMPLE_RATE,
        sampleRate: SAMPLE_RATE,
        numberOfChannels: 2,
      }),
    estimateStyle: (styles, element, name) => estimateStyle(side, styles, element, name),
    setPlaying: ignore,
    request: ignore,
    tell: ignore,
    placeOf(error) {
      const place = places.of(error);
      return place && ` (${place})`;
    },
    report(error) {
      const message = `${error}`;
      if (logged.has(message) || logged.size >= MAX_LOGGED_ERRORS) return;
      logged.add(message);
      if (watcher.error) watcher.error(message, places.of(error));
      else console.error(`Uncaught ${message}${side.placeOf(/** @type {Error} */ (error))}`);
    },
    reading(what, value) {
      noteReading(what);
      return watcher.reading?.(what, () => places.of(new Error())) ? varied(value) : value;
    },
  };
  return side;
}

export class ServerRun extends Run {
  #places;
  /** When and where the game has last asked for each answer that is real only in the frame. @type {Map<string, {tick: number, trace: Error}>} */
  #readings = new Map();

  /**
   * @param {PageGame} game
   * @param {Contents} contents
   * @param {Start} start
   * @param {Host} host
   */
  constructor(game, contents, start, host) {
    const places = new Places(contents.maps);
    const side = createSide(contents, host, places, (what) => this.#noteReading(what));
    super(game, contents.manifest, side, start);
    this.#places = places;
    // A game's own chatter is for its player's console, and would flood a server's log.
    window.console = new Proxy({}, { get: (own, name) => Reflect.get(own, name) ?? ignore });
    /** @type {any} */ (Error).stackTraceLimit = 40;
    for (const name of ["SharedArrayBuffer", "Atomics", "setImmediate", "clearImmediate"])
      delete window[name];
    fillNewerBuiltIns();
    openWindow(contents.html, contents.manifest.page);
    installCanvas(side);
    installAudio();
  }

  /** Some actions that a player might take now, for bots. */
  samples() {
    return this.input ? sampleActions(this.input, this.ticks) : [[]];
  }

  /** The estimated answers that the game has read, the latest first. They may explain a rejected run. */
  readings() {
    return [...this.#readings]
      .sort(([, a], [, b]) => b.tick - a.tick)
      .map(([what, { tick, trace }]) => `${what} in tick ${tick} (${this.#places.of(trace)})`);
  }

  /** @param {string} what */
  #noteReading(what) {
    if (this.#readings.get(what)?.tick !== this.ticks)
      this.#readings.set(what, { tick: this.ticks, trace: new Error() });
  }
}
