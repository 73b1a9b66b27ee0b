// The frame in which a page game runs, scaled to the width that it is given.

import { h } from "../dom.js";

/** @import { FromFrame, ToFrame } from "../../sealing/page/frame/messages.js" */

/** A frame that has said nothing by then has not loaded. */
const LOADING_MILLISECONDS = 120_000;

export class GameFrame {
  /** It has the game's proportions, and holds the frame. */
  box = h("div");
  #frame;
  /** That of the window which the game sees. */
  size = [4, 3];

  /**
   * @param {string} url Of the game's page.
   * @param {string} title
   * @param {(message: FromFrame) => void} hear
   * @param {AbortSignal} signal Removes the frame.
   */
  constructor(url, title, hear, signal) {
    // Without `allow-same-origin` the frame has an origin of its own, so it reaches no token and no storage.
    const sandbox = "allow-scripts allow-pointer-lock";
    this.#frame = /** @type {HTMLIFrameElement} */ (
      h("iframe", { src: url, title, sandbox, allow: "autoplay *; gamepad *" })
    );
    Object.assign(this.box.style, {
      position: "relative",
      overflow: "hidden",
      aspectRatio: "4 / 3",
    });
    Object.assign(this.#frame.style, {
      position: "absolute",
      border: "0",
      transformOrigin: "0 0",
      background: "#fff",
      colorScheme: "light",
      visibility: "hidden",
    });
    this.box.append(this.#frame);

    const giveUp = () => hear({ kind: "failed", text: "the game's page did not load" });
    let timer = setTimeout(giveUp, LOADING_MILLISECONDS);
    let isReady = false;
    // A game's page says that it is ready before it has loaded, so this one is an error page.
    this.#frame.onload = () => {
      clearTimeout(timer);
      if (!isReady) timer = setTimeout(giveUp, 5000);
    };
    const resizing = new ResizeObserver(() => this.#fit());
    resizing.observe(this.box);
    /** @param {MessageEvent<FromFrame>} event */
    const onMessage = ({ source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      if (data?.kind === "ready") {
        isReady = true;
        clearTimeout(timer);
        this.size = data.size;
        this.#fit();
      }
      hear(data);
    };
    addEventListener("message", onMessage, { signal });
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      resizing.disconnect();
      this.box.remove();
    });
  }

  /** @param {ToFrame} message */
  tell(message) {
    this.#frame.contentWindow?.postMessage(message, "*");
  }

  focus() {
    this.#frame.focus({ preventScroll: true });
  }

  /** In full screen the box has the screen's proportions, and the game lies in its middle. */
  #fit() {
    const [width, height] = this.size;
    const { box } = this;
    box.style.aspectRatio = `${width} / ${height}`;
    const scale = Math.min(box.clientWidth / width, (box.clientHeight + 1) / height);
    Object.assign(this.#frame.style, {
      width: `${width}px`,
      height: `${height}px`,
      left: `${Math.floor((box.clientWidth - scale * width) / 2)}px`,
      top: `${Math.max(0, Math.floor((box.clientHeight - scale * height) / 2))}px`,
      transform: `scale(${scale})`,
      visibility: "",
    });
  }
}
