// Web Audio. The game schedules sound by its own clock, and each call converts that time to the browser's.

import { accessorOf, define, recordsOf, window, wrap } from "./patch.js";

/** @import { Page } from "../types.js" */

/** Games fill buffers with a random number for each sample, so every device must have the same rate. */
export const SAMPLE_RATE = 44_100;
/** The two clocks jitter against each other. Following only a larger drift keeps a rhythm even. */
const MAX_DRIFT_SECONDS = 0.05;

/** The methods of a parameter that take a time, and the place of that argument. */
const TIMED_METHODS = {
  setValueAtTime: 1,
  linearRampToValueAtTime: 1,
  exponentialRampToValueAtTime: 1,
  setTargetAtTime: 1,
  setValueCurveAtTime: 1,
  cancelScheduledValues: 0,
  cancelAndHoldAtTime: 0,
};

/** @param {Page} page */
export function installWebAudio({ events, files, loop, side }) {
  const { timers } = loop;
  const SideContext = window.AudioContext;
  const sideTime = accessorOf(SideContext.prototype, "currentTime");
  /** A parameter does not know its context. Its times come from the one that was last asked for the time. @type {any} */
  let lastAsked;

  class AudioContext extends SideContext {
    #state = "running";
    #seconds = 0;
    #since = timers.now;
    #ahead = 0;

    constructor() {
      super({ sampleRate: SAMPLE_RATE });
      lastAsked = this;
      side.setPlaying(this, true);
    }

    get currentTime() {
      lastAsked = this;
      return this.#seconds + (this.#state === "running" ? (timers.now - this.#since) / 1000 : 0);
    }
    get state() {
      return this.#state;
    }
    get baseLatency() {
      return 0;
    }
    get outputLatency() {
      return 0;
    }
    get audioWorklet() {
      return undefined;
    }
    getOutputTimestamp() {
      return { contextTime: this.currentTime, performanceTime: timers.now };
    }
    resume() {
      return this.#enter("running");
    }
    suspend() {
      return this.#enter("suspended");
    }
    close() {
      return this.#enter("closed");
    }

    /** @type {(buffer: ArrayBuffer, onDecoded?: (sound: any) => void) => Promise<unknown>} */
    decodeAudioData(buffer, onDecoded) {
      const bytes = files.bytesOf(buffer);
      const duration = files.secondsOf({ bytes, type: "" });
      return loop
        .promise(() => side.decodeSound(this, bytes, duration))
        .then((/** @type {any} */ sound) => {
          define(sound, { duration, length: Math.round(duration * SAMPLE_RATE) });
          onDecoded?.(sound);
          return sound;
        });
    }

    /** @param {string} state */
    #enter(state) {
      if (this.#state !== state && this.#state !== "closed") {
        this.#seconds = this.currentTime;
        this.#since = timers.now;
        this.#state = state;
        side.setPlaying(this, state === "running");
        loop.post(() => events.fire(this, "statechange"));
      }
      return loop.Promise.resolve();
    }

    /** A time of the game's, by the side's clock. @type {(context: AudioContext, time: number) => number} */
    static toSideTime(context, time) {
      if (!(time > 0)) return time;
      const ahead = (sideTime.get(context) ?? 0) - context.currentTime;
      if (Math.abs(ahead - context.#ahead) > MAX_DRIFT_SECONDS) context.#ahead = ahead;
      return Math.max(0, time + context.#ahead);
    }
  }

  /** Only a browser throws at calls such as a ramp to zero, so such errors are ignored. @param {() => void} sound */
  function quietly(sound) {
    try {
      sound();
    } catch (error) {
      if (!side.isSilent) side.report(error);
    }
  }

  for (const [name, timeAt] of Object.entries(TIMED_METHODS)) {
    wrap(window.AudioParam.prototype, name, function (original, ...values) {
      values[timeAt] = AudioContext.toSideTime(lastAsked, values[timeAt]);
      quietly(() => original(...values));
      return this;
    });
  }

  const scheduleOf = recordsOf(() => ({ timer: 0, end: Infinity, isSounding: false }));
  /** Raises `ended` at this time of the source's context, unless it ends before. @type {(source: any, time: number) => void} */
  function endAt(source, time) {
    const schedule = scheduleOf(source);
    if (!(time < schedule.end)) return;
    timers.clear(schedule.timer);
    schedule.end = time;
    const delay = Math.ceil((time - source.context.currentTime) * 1000);
    schedule.timer = timers.set(() => events.fire(source, "ended"), delay);
  }

  for (const { prototype } of [window.AudioBufferSourceNode, window.AudioScheduledSourceNode]) {
    wrap(prototype, "start", function (original, when = 0, offset, duration) {
      const begins = Math.max(when, this.context.currentTime);
      const rest = this.buffer && !this.loop ? this.buffer.duration - (offset ?? 0) : Infinity;
      endAt(this, begins + Math.min(duration ?? Infinity, rest));
      // While a replay is fast-forwarded, only looping sounds are started.
      if (side.isSilent && !this.loop) return;
      scheduleOf(this).isSounding = true;
      quietly(() => original(AudioContext.toSideTime(this.context, when), offset, duration));
    });
  }
  wrap(window.AudioScheduledSourceNode.prototype, "stop", function (original, when = 0) {
    endAt(this, Math.max(when, this.context.currentTime));
    if (scheduleOf(this).isSounding)
      quietly(() => original(AudioContext.toSideTime(this.context, when)));
  });
  wrap(window.AudioNode.prototype, "disconnect", (original, ...values) =>
    quietly(() => original(...values)),
  );
  define(window, { AudioContext, webkitAudioContext: AudioContext });
}
