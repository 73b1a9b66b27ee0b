// Lets <sameluck-replay> show a run of a page game, in the game's own frame.

import { GameFrame } from "./game-frame.js";

/** @import { FromFrame } from "../../sealing/page/frame/messages.js" */
/** @import { Position, Projector, Showing } from "../replay/types.js" */

/**
 * @param {Showing} showing
 * @returns {Promise<Projector>}
 */
export async function openProjector({ replay, rulesUrl, screen, signal }) {
  /** @type {(message: FromFrame) => void} */
  let hear = () => {};
  /** The frame's next message of this kind, or its failure. @type {(kind: string) => Promise<any>} */
  const next = (kind) =>
    new Promise((resolve) => {
      hear = (message) => (message.kind === kind || message.kind === "failed") && resolve(message);
    });

  /** A page cannot go back, so going back takes a new frame. */
  async function open() {
    const closing = new AbortController();
    signal.addEventListener("abort", () => closing.abort());
    const frame = new GameFrame(
      new URL("page/", rulesUrl).href,
      replay.game,
      (message) => hear(message),
      closing.signal,
    );
    frame.box.inert = true;
    screen.append(frame.box);
    const ready = await next("ready");
    if (ready.kind === "failed") throw new Error(ready.text);
    frame.tell({ kind: "start", replay, plays: false });
    return { frame, closing, ticksPerSecond: ready.ticksPerSecond };
  }

  let shown = await open();
  /** @type {Position} */
  let position = { step: 0, scores: null };
  return {
    stepsPerSecond: shown.ticksPerSecond,
    async advance(target, { isPlaying, speed }) {
      if (target < position.step) {
        shown.closing.abort();
        shown = await open();
        position = { step: 0, scores: null };
      }
      if (position.failure) return position;
      shown.frame.tell({ kind: "advance", target, isHeard: isPlaying && speed === 1 });
      const { kind, step, scores, text } = await next("advanced");
      position = kind === "failed" ? { ...position, failure: text } : { step, scores };
      return position;
    },
  };
}
