// The page's event loop. The game's code runs only within a tick, in an order that no browser decides.

import { Clock, ClockError } from "../../sealed/clock.js";
import { createGlobals } from "../../sealed/globals.js";
import { JobQueue } from "../../sealed/promise.js";

/** @import { Side } from "../types.js" */

/** @typedef {{deliver: (value: any) => void, fail: (error: any) => void, outcome?: {value: unknown} | {error: unknown}}} Load */

/** Parts of the web platform that a page game never has, since no server could repeat what they do. */
const ABSENT =
  /\b(Worker|SharedWorker|SharedArrayBuffer|WebSocket|WebTransport|EventSource|RTC\w+|indexedDB|caches|BroadcastChannel|createImageBitmap|Notification|speechSynthesis|Speech\w+|MediaRecorder|OfflineAudioContext|AudioWorkletNode|\w+Stream|GPU\w*)\b/;

/** A chain of posted messages gets this many turns in a tick, so that an endless one cannot stop the clock. */
const MAX_MESSAGE_ROUNDS = 16;

/** The browser's own `Promise`, kept because the game's will replace that global. */
const BrowserPromise = Promise;

export class Loop {
  /** Why the game cannot go on. @type {string | undefined} */
  failure;
  /** These run after each task, so that the platform notices what the game has changed. @type {(() => void)[]} */
  afterTask = [];
  /** These run at the end of each tick. @type {(() => void)[]} */
  afterTick = [];
  /** Hears each uncaught error. @type {(error: unknown) => void} */
  onError = () => {};
  #side;
  #jobs = new JobQueue();
  #isInTask = false;
  /** @type {(() => void)[]} */
  #posted = [];
  /** @type {Load[]} */
  #loads = [];
  /** The frame's work on those loads that is not yet done. @type {Set<Promise<void>>} */
  underway = new Set();

  /**
   * @param {string} seed
   * @param {() => number} random
   * @param {Side} side
   */
  constructor(seed, random, side) {
    this.#side = side;
    this.clock = new Clock(() => seed);
    this.timers = this.clock.timers;
    this.globals = {
      ...createGlobals({
        random,
        clock: this.clock,
        jobs: this.#jobs,
        unportable: (_, ask) => ask(),
      }),
      ...this.timers.globals(),
    };
    this.Promise = this.globals.Promise;
  }

  /**
   * Runs code of the game's. As in a browser, an error ends only that code, and promises are settled once
   * no other code of the game's is running.
   * @param {() => any} task
   */
  call = (task) => {
    const isOutermost = !this.#isInTask;
    this.#isInTask = true;
    try {
      return task();
    } catch (error) {
      this.#report(error);
      return undefined;
    } finally {
      if (isOutermost) this.#endTask();
    }
  };

  #endTask() {
    this.#jobs.run(this.#report);
    for (const notice of this.afterTask) this.call(notice);
    this.#jobs.run(this.#report);
    this.clock.forgetReadings();
    this.#isInTask = false;
  }

  /** @param {any} error */
  #report = (error) => {
    const absent = error instanceof ReferenceError && ABSENT.exec(error.message)?.[0];
    if (absent)
      this.fail(
        `a page game has no ${absent}, since a server could not repeat what it does`,
        error,
      );
    else if (error instanceof ClockError) this.fail(error.message, error);
    else this.onError(error);
    this.#side.report(error);
  };

  /**
   * Ends the run with this tick, whatever the game catches.
   * @param {string} cause
   * @param {Error} [error] Its stack says where.
   */
  fail(cause, error = new Error(cause)) {
    this.failure ??= `${cause}${this.#side.placeOf(error)}`;
    return error;
  }

  /** Runs `task` later in this tick, as a task of its own. @param {() => void} task */
  post(task) {
    this.#posted.push(task);
  }

  /**
   * Starts `work` now, and gives the game its outcome in the next tick, however long it takes.
   * @param {() => unknown} work
   * @param {(value: any) => void} deliver
   * @param {(error: any) => void} [fail]
   */
  load(work, deliver, fail = this.#report) {
    /** @type {Load} */
    const load = { deliver, fail };
    this.#loads.push(load);
    try {
      const value = work();
      if (value instanceof BrowserPromise) this.#await(load, value);
      else load.outcome = { value };
    } catch (error) {
      load.outcome = { error };
    }
  }

  /**
   * @param {Load} load
   * @param {Promise<unknown>} work
   */
  #await(load, work) {
    /** @param {Load["outcome"]} outcome */
    const keep = (outcome) => {
      load.outcome = outcome;
      this.underway.delete(waiting);
    };
    const waiting = work.then(
      (value) => keep({ value }),
      (error) => keep({ error }),
    );
    this.underway.add(waiting);
  }

  /** Like `load`, with the outcome as a promise of the game's. @param {() => unknown} work */
  promise(work) {
    return new this.Promise((resolve, reject) => this.load(work, resolve, reject));
  }

  /**
   * @param {number | undefined} ticksPerSecond
   * @param {() => void} deliverInput
   */
  tick(ticksPerSecond, deliverInput) {
    const loads = this.#loads.splice(0);
    this.clock.advance(ticksPerSecond);
    deliverInput();
    for (const { deliver, fail, outcome } of loads) {
      if (!outcome) throw new Error("a tick was played before its files had loaded");
      if ("error" in outcome) fail(outcome.error);
      else deliver(outcome.value);
      this.call(() => {});
    }
    this.#runPosted();
    this.timers.fire(this.call);
    this.#runPosted();
    for (const notice of this.afterTick) notice();
  }

  #runPosted() {
    for (let round = 0; round < MAX_MESSAGE_ROUNDS && this.#posted.length > 0; round++) {
      for (const task of this.#posted.splice(0)) this.call(task);
    }
  }
}
