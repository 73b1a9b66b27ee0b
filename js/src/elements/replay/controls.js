// The row of buttons under a replay, and the keys that do the same.

import { h, svg } from "../dom.js";

/** @import { Playback } from "./playback.js" */
/** @import { ReplayTexts } from "./texts.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** Page Up and Page Down move by this share of the replay. */
const PAGE_SHARE = 0.1;

/** @param {string} path */
const icon = (path) => svg("0 0 12 12", `<path d="${path}"/>`);

export class Controls {
  /** @type {Playback | undefined} */
  #playback;
  #toggle = h("button", { id: "toggle", part: "button toggle", type: "button" });
  #back = h("button", { part: "button", type: "button" }, icon("M2 1h2v10H2zM10 1v10L4 6z"));
  #forward = h("button", { part: "button", type: "button" }, icon("M8 1h2v10H8zM2 1v10l6-5z"));
  #slider = /** @type {HTMLInputElement} */ (h("input", { type: "range", part: "slider", min: 0 }));
  #position = h("span", { id: "position", part: "position" });
  #speed = /** @type {HTMLSelectElement} */ (h("select", { part: "speed" }));
  node = h("div.controls", { part: "controls", hidden: true });

  constructor() {
    this.#speed.append(...SPEEDS.map((value) => h("option", { value }, `${value}×`)));
    this.#speed.value = "1";
    this.node.append(this.#toggle, this.#back, this.#forward);
    this.node.append(this.#slider, this.#position, this.#speed);
    this.#toggle.onclick = () => this.#playOrPause();
    this.#back.onclick = () => this.#move(-1);
    this.#forward.onclick = () => this.#move(1);
    this.#slider.oninput = () => this.#playback?.seek(this.#slider.valueAsNumber);
    this.#speed.onchange = () => this.#applySpeed();
  }

  /** Without a playback, the controls are hidden. @param {Playback | undefined} playback */
  attach(playback) {
    this.#playback = playback;
    this.node.hidden = !playback;
    this.#slider.max = `${playback?.steps ?? 0}`;
    this.#applySpeed();
  }

  /** @param {ReplayTexts} texts */
  label(texts) {
    this.#back.setAttribute("aria-label", texts.back);
    this.#forward.setAttribute("aria-label", texts.forward);
    this.#slider.setAttribute("aria-label", texts.step);
    this.#speed.setAttribute("aria-label", texts.speed);
  }

  /** @param {ReplayTexts} texts */
  update(texts) {
    if (!this.#playback) return;
    const { isPlaying, target, step, steps } = this.#playback;
    const label = isPlaying ? texts.pause : texts.play;
    // Replacing the text between a press and its release would lose the click in Safari.
    if (this.#toggle.textContent !== label) this.#toggle.textContent = label;
    this.#slider.value = `${target ?? step}`;
    this.#position.textContent = `${target ?? step} / ${steps}`;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const playback = this.#playback;
    const control = /** @type {Element} */ (event.composedPath()[0]);
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = control !== this.#slider && control.matches("input, select, textarea");
    if (!playback || isTaken || isTyping) return;
    if (event.key === " " && control.matches("button")) return;
    const page = Math.ceil(playback.steps * PAGE_SHARE);
    /** @type {Record<string, (() => void) | undefined>} */
    const commands = {
      " ": () => event.repeat || this.#playOrPause(),
      ArrowLeft: () => this.#move(-1),
      ArrowRight: () => this.#move(1),
      PageDown: () => this.#move(-page),
      PageUp: () => this.#move(page),
      Home: () => playback.seek(0),
      End: () => playback.seek(playback.steps),
      "-": () => this.#shiftSpeed(-1),
      "+": () => this.#shiftSpeed(1),
    };
    const command = commands[event.key];
    if (!command) return;
    event.preventDefault();
    command();
  }

  #playOrPause() {
    if (this.#playback?.isPlaying) this.#playback.pause();
    else this.#playback?.play();
  }

  /** @param {number} steps */
  #move(steps) {
    this.#playback?.seek((this.#playback.target ?? this.#playback.step) + steps);
  }

  /** @param {number} places */
  #shiftSpeed(places) {
    this.#speed.value = `${SPEEDS[this.#speed.selectedIndex + places] ?? this.#speed.value}`;
    this.#applySpeed();
  }

  #applySpeed() {
    if (this.#playback) this.#playback.speed = Number(this.#speed.value);
  }
}
