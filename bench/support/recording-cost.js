// Reads from a Chromium trace what recording adds to each frame of a page game.
//
// The browser never calls a page game's code, so every call that it makes into JavaScript, in the game's
// frame and in the page around it, is ours: hearing input, the tick, the message to the page, and saving the
// run. Within those calls the game marks where each of its own callbacks starts and ends. The cost is the
// CPU time of the calls less that of the game's callbacks, summed from one animation frame to the next.
//
// CPU time leaves out the waits for a core, which Chromium's software drawing causes. The cost includes the
// garbage collection and layout that our calls set off, and some of the tracing. It does not include our
// stand-ins for what the game itself calls, such as `Math.sin`.

/** @typedef {{name: string, ph: string, pid: number, tid: number, ts: number, dur?: number, tts: number, tdur?: number, args: any}} TraceEvent */

export const TRACE_CATEGORIES = ["devtools.timeline", "v8.execute"];

/** Put this before the game's scripts. It marks each of their callbacks in the trace. */
export const MARK_CALLBACKS = `
const marked = (callback) => typeof callback !== "function" ? callback : function (...values) {
  console.timeStamp("game starts");
  try { return callback.apply(this, values); } finally { console.timeStamp("game ends"); }
};
for (const name of ["requestAnimationFrame", "setTimeout", "setInterval"]) {
  const schedule = window[name];
  window[name] = (callback, ...rest) => schedule(marked(callback), ...rest);
}
// A listener keeps one marked form, so that the game can remove it again.
const markedListeners = new WeakMap();
for (const name of ["addEventListener", "removeEventListener"]) {
  const change = EventTarget.prototype[name];
  EventTarget.prototype[name] = function (type, listener, options) {
    if (listener && !markedListeners.has(listener)) markedListeners.set(listener, marked(listener));
    change.call(this, type, markedListeners.get(listener), options);
  };
}`;

/** @param {TraceEvent} event */
const isCall = ({ name, ph }) => ph === "X" && /^(FunctionCall|RunMicrotasks)$/.test(name);

/** @param {TraceEvent} event */
const markOf = ({ name, args }) => (name === "TimeStamp" ? args.data.message : undefined);

/**
 * The milliseconds for each animation frame in which the game ran, from the least to the most.
 * @param {TraceEvent[]} trace
 */
export function costsOfFrames(trace) {
  const events = trace.toSorted((a, b) => a.ts - b.ts || (b.dur ?? 0) - (a.dur ?? 0));
  const gameThread = events.find(markOf)?.tid;
  /** @type {{microseconds: number, hasGame: boolean}[]} */
  const frames = [];
  /** When each thread's outermost call ends. A call within that one is counted already. @type {Map<number, number>} */
  const busyUntil = new Map();
  let gameStart = 0;
  for (const event of events) {
    if (event.name === "FireAnimationFrame" && event.tid === gameThread)
      frames.push({ microseconds: 0, hasGame: false });
    const frame = frames.at(-1);
    if (!frame) continue;
    if (isCall(event) && event.ts >= (busyUntil.get(event.tid) ?? 0)) {
      busyUntil.set(event.tid, event.ts + (event.dur ?? 0));
      frame.microseconds += event.tdur ?? 0;
    } else if (markOf(event) === "game starts") {
      gameStart = event.tts;
    } else if (markOf(event) === "game ends") {
      frame.microseconds -= event.tts - gameStart;
      frame.hasGame = true;
    }
  }
  // The trace ends in the middle of the last frame.
  const whole = frames.slice(0, -1).filter(({ hasGame }) => hasGame);
  return whole.map(({ microseconds }) => microseconds / 1000).sort((a, b) => a - b);
}
