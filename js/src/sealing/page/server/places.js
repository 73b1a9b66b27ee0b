// Finds the lines of the game's own code in a stack trace.

import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";

/** The names under which our own scripts run. */
const OURS = /^sameluck:|^node:|^file:|^\[worker eval|^\/|^rules\.js$/;
const FRAME = /(?:\(|at (?:async )?)([^()]+?):(\d+):(\d+)\)?$/;
/** In a line as long as this, only the column says where. */
const LONG_LINE = 400;
const SHOWN_FILES = 2;

export class Places {
  #maps;
  /** @type {Map<string, TraceMap>} */
  #opened = new Map();

  /** @param {Record<string, string>} maps The source map of each script that has one. */
  constructor(maps) {
    this.#maps = maps;
  }

  /** Such as `engine.js:800, called from game.js:12`, or an empty text. @param {any} error */
  of(error) {
    /** The first line of each file. @type {Map<string, string>} */
    const places = new Map();
    for (const frame of `${error?.stack}`.split("\n")) {
      const [, script, line, column] = FRAME.exec(frame) ?? [];
      if (!script || OURS.test(script)) continue;
      const { file, place } = this.#original(script, Number(line), Number(column));
      if (!places.has(file)) places.set(file, place);
    }
    const [first, ...callers] = places.values();
    const own = callers.filter((place) => !place.includes("node_modules/"));
    return [first, ...own]
      .slice(0, first?.includes("node_modules/") || own.length > 0 ? SHOWN_FILES : 1)
      .join(", called from ");
  }

  /** @type {(script: string, line: number, column: number) => {file: string, place: string}} */
  #original(script, line, column) {
    if (Object.hasOwn(this.#maps, script) && !this.#opened.has(script)) {
      this.#opened.set(script, new TraceMap(this.#maps[script]));
    }
    const map = this.#opened.get(script);
    const found = map && originalPositionFor(map, { line, column: column - 1 });
    const at = found?.source
      ? { file: found.source, line: found.line, column: found.column + 1 }
      : { file: script, line, column };
    return {
      file: at.file,
      place: `${at.file}:${at.line}${at.column > LONG_LINE ? `:${at.column}` : ""}`,
    };
  }
}
