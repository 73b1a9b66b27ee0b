import { h, svg } from "../../elements/dom.js";
import { fixedTimestep } from "../../loop.js";
import { define, GameElement } from "../shell/element.js";
import { NOTICE_CSS } from "../shell/notice.js";
import { load, store } from "../shell/storage.js";
import { FIELD_CSS, Field, FRUIT } from "./snake/field.js";
import { onSwipe, TurnQueue, wayOfKey } from "./snake/input.js";
import { Music, wakeAudio } from "./snake/music.js";

/** @import { View } from "./snake/field.js" */
/** @import { Way } from "./snake/input.js" */
/** @typedef {import("../../elements/types.js").Frame<View, {type: "ate" | "crashed"}, Way | "none">} Frame */

const TICK_MS = 125;

const en = {
  title: "Snake",
  help: "Arrow keys or WASD steer. Space pauses.",
  swipe: "Swipe or tap the arrows to steer.",
  ready: "Eat the fruit, miss the walls",
  play: "Play",
  pause: "Pause",
  paused: "Paused",
  resume: "Go on",
  fruit: "Fruit",
  over: "You ate # fruit",
  overOne: "You ate 1 fruit",
  full: "You filled the board!",
  mute: "Mute",
  up: "Up",
  right: "Right",
  down: "Down",
  left: "Left",
};

/** @type {typeof en} */
const de = {
  title: "Snake",
  help: "Pfeile oder WASD lenken, Leertaste pausiert.",
  swipe: "Wische oder tippe auf die Pfeile.",
  ready: "Friss Obst, meide die Wände",
  play: "Spielen",
  pause: "Pause",
  paused: "Pausiert",
  resume: "Weiter",
  fruit: "Früchte",
  over: "Du hast # Früchte gefressen",
  overOne: "Du hast 1 Frucht gefressen",
  full: "Du hast das Feld gefüllt!",
  mute: "Ton aus",
  up: "Hoch",
  right: "Rechts",
  down: "Runter",
  left: "Links",
};

const SPEAKER = `<path d="M3 9.5v5h4l5 4v-13l-5 4z" fill="currentColor"/>
  <path class="on" d="M15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12"/><path class="off" d="m16 9 6 6m0-6-6 6"/>`;

const css = `${NOTICE_CSS}${FIELD_CSS}
.board { display: grid; grid: "field score" 1fr "field pad" auto / 552px 1fr; gap: 20px 28px; padding: 0 28px 24px }
.upright .board { grid: "field field" 552px "score pad" 1fr / 1fr 324px; gap: 18px; padding: 0 24px 8px }
.field { grid-area: field; position: relative; border: 6px solid var(--accent); border-radius: 14px; background: light-dark(#e4efd6, #1b2a21); overflow: clip }
.field, .playing, .pad button { touch-action: none }
.notice.low { top: auto; bottom: 22px; translate: -50% 0; width: 480px; gap: 8px; padding: 16px }
.notice b { font-size: 1.2em }
.notice p { font-size: .9em }
.score { display: grid; place-content: center; justify-items: center; border-radius: 18px; background: var(--wash) }
.score svg { width: 56px }
.score b { font-size: 96px; line-height: 1.1; font-variant-numeric: tabular-nums }
.pad { display: grid; grid: ". up ." 1fr "left pause right" 1fr ". down ." 1fr / 1fr 1fr 1fr; gap: 8px; height: 270px }
.pad button { display: grid; place-content: center; padding: 0 }
button svg { width: 38px; fill: none; stroke: currentColor; stroke-width: 2.6; stroke-linecap: round; stroke-linejoin: round }
.up { grid-area: up } .right { grid-area: right } .down { grid-area: down } .left { grid-area: left } .pause { grid-area: pause }
.right svg { rotate: 90deg } .down svg { rotate: 180deg } .left svg { rotate: 270deg }
.pad .pressed { background: var(--accent); color: var(--on-accent) }
.mute { display: flex; align-items: center; gap: 8px }
.mute svg { width: 26px; stroke-width: 2 }
.mute[aria-pressed=true] { background: var(--text); color: var(--surface) }
[aria-pressed=true] .on, [aria-pressed=false] .off { display: none }
`;

/** `<sameluck-snake>` @extends {GameElement<typeof en, Frame>} */
export class SnakeElement extends GameElement {
  stepMs = TICK_MS;
  #field = new Field();
  #turns = new TurnQueue("right");
  /** @type {Music | undefined} */
  #music;
  #isMuted = load("muted") === true;
  /** @type {Record<string, HTMLElement>} */
  #parts = {};
  /**
   * The frame before the one on show, while the snake glides between them.
   * @type {Frame | undefined}
   */
  #before;
  #ticked = Promise.resolve();
  #loop = fixedTimestep({
    ticksPerSecond: 1000 / TICK_MS,
    tick: () => {
      this.#ticked = this.act(this.#turns.take());
    },
    draw: (progress) => this.#ticked.then(() => this.#paint(progress)),
  });

  constructor() {
    super({ id: "snake", texts: { en, de }, css });
    this.addEventListener("sameluck-start", () => {
      this.#turns = new TurnQueue(this.frame.view.heading);
      this.#music = new Music(`${this.seed}`, TICK_MS / 1000);
      this.#pause();
    });
    // This event also fires when the whole window loses the focus.
    this.addEventListener("focusout", this.#pause);
  }

  connectedCallback() {
    super.connectedCallback();
    document.addEventListener("visibilitychange", this.#pause);
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    document.removeEventListener("visibilitychange", this.#pause);
    this.#pause();
  }

  /** @type {GameElement["build"]} */
  build(board, tools) {
    const { text } = this;
    /** @type {(name: Way | "pause", path: string, listeners: object) => HTMLElement} */
    const key = (name, path, listeners) =>
      h(
        `button.${name}`,
        { "aria-label": text[name], tabindex: -1, ...listeners },
        svg("0 0 24 24", `<path d="${path}"/>`),
      );
    const arrows = /** @type {Way[]} */ (["up", "left", "right", "down"]).map((way) =>
      key(way, "m5 15 7-7 7 7", {
        // A press steers at once. A click with no press comes from a screen reader.
        onpointerdown: () => this.#steer(way),
        onclick: (/** @type {MouseEvent} */ click) => click.detail || this.#steer(way),
      }),
    );
    const parts = {
      board,
      notice: h("div.notice"),
      heading: h("b"),
      hint: h("p.muted", {}, matchMedia("(pointer: coarse)").matches ? text.swipe : text.help),
      go: h("button.primary", { onclick: () => this.#toggle() }),
      score: h("b"),
      pause: key("pause", "M9 6v12M15 6v12", { onclick: this.#pause }),
      pad: h("div.pad", {}, ...arrows),
      mute: h("button.mute", { onclick: () => this.#mute() }, svg("0 0 24 24", SPEAKER), text.mute),
    };
    this.#parts = parts;
    parts.notice.append(parts.heading, parts.hint, parts.go);
    parts.pad.append(parts.pause);
    const field = h("div.field", {}, this.#field.node, parts.notice);
    const label = h("span.muted", {}, text.fruit);
    board.append(field, h("p.score", {}, svg("-.6 -.6 1.2 1.2", FRUIT), parts.score, label));
    board.append(parts.pad);
    tools.append(parts.mute);
    onSwipe(
      board,
      ({ target }) => this.#loop.isRunning() || field.contains(/** @type {Node} */ (target)),
      (way) => this.#steer(way),
    );
  }

  /** @param {Frame} frame */
  draw({ step, view, scores }) {
    const { board, notice, heading, hint, go, score, pause, pad, mute } = this.#parts;
    const { text } = this;
    if (scores) this.#loop.stop();
    const isRunning = this.#loop.isRunning();
    board.classList.toggle("playing", isRunning);
    score.textContent = `${view.eaten}`;
    mute.setAttribute("aria-pressed", `${this.#isMuted}`);
    mute.hidden = this.watching;
    pause.toggleAttribute("disabled", !isRunning);
    for (const key of pad.children) {
      key.classList.toggle("pressed", step > 0 && !scores && key.classList.contains(view.heading));
    }

    notice.hidden = isRunning || this.watching || (!!scores && !this.offersNewGame);
    // A low notice leaves the snake's starting place in sight.
    notice.classList.toggle("low", !scores && view.body[view.body.length - 1] < 240);
    heading.textContent = scores ? this.#result(view) : step ? text.paused : text.ready;
    hint.hidden = step > 0;
    go.textContent = scores ? text.newGame : step ? text.resume : text.play;

    if (this.#before?.step !== step - 1) this.#before = undefined;
    if (!isRunning) this.#paint(1);
  }

  /** @param {Frame} frame */
  react({ step, view, events, scores }) {
    this.#before = this.frame;
    if (this.watching) return this.#glide(step);
    if (!this.#isMuted) this.#music?.play(step - 1, events[0]?.type);
    if (scores) this.say(this.#result(view));
    else if (events.length > 0) this.say(`${this.text.fruit}: ${view.eaten}`);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const way = wayOfKey(event);
    if (way) this.#steer(way);
    else if (event.code === "Escape" && this.#loop.isRunning()) this.#pause();
    else if (event.code === "KeyM") this.#mute();
    else if (![" ", "Enter", "p"].includes(event.key)) return false;
    else if (!event.repeat) this.#toggle();
    return true;
  }

  /** @param {number} progress */
  #paint(progress) {
    const { view } = this.frame;
    this.#field.draw(this.#before?.view ?? view, view, this.reducedMotion ? 1 : progress);
  }

  /** A replay has no loop of its own to move the snake between ticks. @param {number} step */
  #glide(step) {
    /** @type {number | undefined} */
    let startMs;
    /** @param {number} nowMs */
    const paint = (nowMs) => {
      if (this.frame.step !== step) return;
      startMs ??= nowMs;
      const progress = Math.min(1, ((nowMs - startMs) * this.speed) / TICK_MS);
      this.#paint(progress);
      if (progress < 1) requestAnimationFrame(paint);
    };
    requestAnimationFrame(paint);
  }

  #toggle() {
    if (this.frame.scores) this.newGame();
    else if (this.#loop.isRunning()) this.#pause();
    else this.#run();
  }

  /** @param {Way} way */
  #steer(way) {
    this.#turns.push(way);
    this.#run();
  }

  #run() {
    if (this.frame.scores) return;
    if (!this.#isMuted) wakeAudio();
    this.focus();
    if (!this.#loop.isRunning()) this.#parts.board.scrollIntoView({ block: "nearest" });
    this.#loop.start();
    this.redraw();
  }

  #pause = () => {
    if (!this.#loop.isRunning()) return;
    this.#loop.stop();
    this.redraw();
  };

  #mute() {
    this.#isMuted = !this.#isMuted;
    store("muted", this.#isMuted);
    if (!this.#isMuted) wakeAudio();
    this.redraw();
  }

  /** @param {View} view */
  #result({ crashed, eaten }) {
    const { full, over, overOne } = this.text;
    return crashed ? (eaten === 1 ? overOne : over.replace("#", `${eaten}`)) : full;
  }
}

define("snake", SnakeElement);
