// The events of CSS animations and transitions, and of `element.animate`. They come by the game's clock,
// when the styles say that they are due, while the frame's browser shows the movement.

import { define, ignore, window } from "./patch.js";

/** @import { Page } from "../types.js" */
/** @import { Styles } from "./styles.js" */

/** @typedef {{name: string, duration: number, delay: number, count: number}} Timing */

const KEYWORD =
  /^(normal|reverse|alternate(-reverse)?|none|forwards|backwards|both|running|paused|auto|linear|ease(-in)?(-out)?|step-(start|end)|allow-discrete|initial|inherit|unset)$/;
const TIME = /^-?[\d.]+m?s$/;

/** The longhands of each shorthand, and the part of a timing that each gives. */
const LONGHANDS = {
  animation: { name: "name", duration: "duration", delay: "delay", "iteration-count": "count" },
  transition: { property: "name", duration: "duration", delay: "delay" },
};

/** @param {string} time */
const millisecondsOf = (time) =>
  Math.round(Number.parseFloat(time) * (time.endsWith("ms") ? 1 : 1000)) || 0;

/** @param {string} count */
const countOf = (count) => (count === "infinite" ? Infinity : Number(count));

/**
 * @param {Styles} styles
 * @param {any} element
 * @param {"animation" | "transition"} kind
 * @returns {Timing[]}
 */
function timingsOf(styles, element, kind) {
  /** @param {string} name */
  const listOf = (name) =>
    styles
      .valueOf(element, name)
      .replace(/[\w-]+\([^)]*\)/g, "")
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  const written = listOf(kind).map((item) => {
    const words = item.split(/\s+/);
    const [duration, delay] = words.filter((word) => TIME.test(word));
    const count = words.find((word) => /^([\d.]+|infinite)$/.test(word));
    const name = words.find((word) => !TIME.test(word) && word !== count && !KEYWORD.test(word));
    return { name, duration, delay, count };
  });
  const longhands = Object.entries(LONGHANDS[kind]).map(([suffix, part]) => ({
    part,
    values: listOf(`${kind}-${suffix}`),
  }));
  const length = longhands[0].values.length || written.length || longhands[1].values.length;

  return Array.from({ length }, (_, index) => {
    /** @type {Record<string, string | undefined>} */
    const parts = { ...written[index % written.length] };
    for (const { part, values } of longhands)
      parts[part] = values[index % values.length] ?? parts[part];
    return {
      name: parts.name ?? (kind === "transition" ? "all" : "none"),
      duration: millisecondsOf(parts.duration ?? ""),
      delay: millisecondsOf(parts.delay ?? ""),
      count: countOf(parts.count ?? "1"),
    };
  }).filter(({ name }) => name !== "none");
}

/**
 * @param {Page} page
 * @param {Styles} styles
 * @returns {() => void} Looks for new animations, if the document has changed.
 */
export function installAnimations(page, styles) {
  const { changes, events } = page;
  const { timers } = page.loop;
  /** For each element, what stops each of its animations, by name. @type {Map<any, Map<string, () => void>>} */
  const animations = new Map();
  /** The styles of each element that has a transition, and the timers of its transitions. @type {Map<any, {style: Map<string, string>, timers: Map<string, number>}>} */
  const transitions = new Map();

  /** @type {(element: any, timing: Timing) => () => void} */
  function start(element, { name, duration, delay, count }) {
    /** @type {(type: string, rounds: number) => void} */
    const raise = (type, rounds) =>
      void events.fire(
        element,
        type,
        { bubbles: true, animationName: name, elapsedTime: (rounds * duration) / 1000 },
        "AnimationEvent",
      );
    /** @param {number} rounds How many have been completed. */
    const advance = (rounds) => {
      const isOver = rounds >= count || (rounds > 0 && duration === 0);
      if (!isOver)
        timer = timers.set(
          () => advance(Math.min(rounds + 1, count)),
          Math.min(1, count - rounds) * duration,
        );
      if (rounds === 0) raise("animationstart", 0);
      else raise(isOver ? "animationend" : "animationiteration", rounds);
    };
    let timer = timers.set(() => advance(0), delay);
    return () => timers.clear(timer);
  }

  /** The elements that have had such a style, and those that have it now. @type {(kind: "animation" | "transition", known: Map<any, unknown>) => Set<any>} */
  const candidates = (kind, known) =>
    new Set([...known.keys(), ...changes.elements().filter((it) => styles.mentions(it, kind))]);

  function updateAnimations() {
    for (const element of candidates("animation", animations)) {
      const timings = styles.isDisplayed(element) ? timingsOf(styles, element, "animation") : [];
      const running = animations.get(element) ?? new Map();
      for (const [name, stop] of running) {
        if (timings.some((timing) => timing.name === name)) continue;
        stop();
        running.delete(name);
      }
      for (const timing of timings)
        if (!running.has(timing.name)) running.set(timing.name, start(element, timing));
      if (running.size > 0) animations.set(element, running);
      else animations.delete(element);
    }
  }

  function updateTransitions() {
    for (const element of candidates("transition", transitions)) {
      const before = transitions.get(element);
      if (!styles.isDisplayed(element) || !styles.mentions(element, "transition")) {
        for (const timer of before?.timers.values() ?? []) timers.clear(timer);
        transitions.delete(element);
        continue;
      }
      const style = styles.of(element);
      transitions.set(element, { style, timers: before?.timers ?? new Map() });
      if (!before) continue;
      const changed = [...new Set([...style.keys(), ...before.style.keys()])].filter(
        (name) =>
          style.get(name) !== before.style.get(name) &&
          !/^(transition|animation|display|position|pointer-events|cursor|z-index|--)/.test(name),
      );
      const timings = changed.length > 0 ? timingsOf(styles, element, "transition") : [];
      for (const propertyName of changed) {
        const timing = timings.findLast(
          ({ name }) => name === "all" || `${propertyName}-`.startsWith(`${name}-`),
        );
        timers.clear(before.timers.get(propertyName));
        if (!timing || timing.duration + timing.delay <= 0) continue;
        const settings = { bubbles: true, propertyName, elapsedTime: timing.duration / 1000 };
        const end = () => events.fire(element, "transitionend", settings, "TransitionEvent");
        before.timers.set(propertyName, timers.set(end, timing.duration + timing.delay));
      }
    }
  }

  installAnimate(page);
  return changes.follow("looks", () => {
    updateAnimations();
    updateTransitions();
  });
}

/** @param {Page} page */
function installAnimate({ events, loop }) {
  const { animate } = window.Element.prototype;

  class Animation extends window.EventTarget {
    playState = "idle";
    #timer = 0;
    #shown;
    #length;
    #resolve = ignore;
    finished = new loop.Promise((resolve) => {
      this.#resolve = () => resolve(this);
    });

    /** @param {any} shown The frame's own animation. @param {number} length */
    constructor(shown, length) {
      super();
      this.#shown = shown;
      this.#length = length;
      this.play();
    }

    play() {
      if (this.playState === "running") return;
      this.#enter("running", "play");
      if (Number.isFinite(this.#length))
        this.#timer = loop.timers.set(() => this.#end(), this.#length);
    }
    pause() {
      this.#enter("paused", "pause");
    }
    cancel() {
      this.#enter("idle", "cancel");
    }
    finish() {
      this.#enter("finished", "finish");
      loop.post(() => this.#end());
    }
    commitStyles() {}

    /** @type {(state: string, method: string) => void} */
    #enter(state, method) {
      loop.timers.clear(this.#timer);
      this.playState = state;
      this.#shown?.[method]();
    }
    #end() {
      this.playState = "finished";
      this.#resolve();
      events.fire(this, "finish");
    }
  }

  define(window.Element.prototype, {
    /** @type {(frames: unknown, options: any) => Animation} */
    animate(frames, options) {
      const {
        duration = 0,
        delay = 0,
        iterations = 1,
      } = typeof options === "object" ? options : { duration: options };
      const shown = typeof animate === "function" ? animate.call(this, frames, options) : undefined;
      return new Animation(shown, delay + duration * iterations);
    },
    getAnimations: () => [],
  });
  define(window, { Animation });
}
