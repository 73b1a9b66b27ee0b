// The root of the code in a page game's frame. It plays a run, or shows a recorded one, as the page around
// it asks. `messages.js` has what the two tell each other.

import { lacksKnownMethods } from "../../sealed/built-ins.js";
import { DEFAULT_TICKS_PER_SECOND } from "../../sealed/clock.js";
import { window } from "../platform/patch.js";
import { browser } from "./browser.js";
import { NEWER_SCRIPT } from "./names.js";
import { Pace } from "./pace.js";
import { Recorder } from "./recorder.js";
import { FrameSide } from "./side.js";
import { Tape } from "./tape.js";

/** @import { PageGame } from "../../../page.js" */
/** @import { Manifest } from "../types.js" */
/** @import { FromFrame, ToFrame } from "./messages.js" */

/** How long the frame replays before it lets the browser paint. */
const SLICE_MILLISECONDS = 30;
/**
 * Sending actions to the page, which stores them, is the dearest part of recording. So they gather for this
 * long, and then wait as long again for a tick that has no input to deliver.
 */
const GATHERING_SECONDS = 0.25;
/** `serve --dev` sets this global, and a run then has a checkpoint for each tick of its first ten minutes. */
const DENSE_STEPS = window.sameluckIsInDevelopment ? 36_000 : 0;

const isHidden = browser.unbound(Document.prototype, "hidden");

/** @type {(message: FromFrame) => void} */
const post = browser.post;

/** @type {(cause: any, kind?: "failed" | "spoilt") => void} */
function fail(cause, kind = "failed") {
  browser.logError(cause);
  post({ kind, text: `${cause?.message ?? cause}` });
}

/** Plays recorded actions towards the step `target`, for one slice of time. @type {(tape: Tape, target: number) => Promise<void>} */
async function advance(tape, target) {
  const until = browser.now() + SLICE_MILLISECONDS;
  while (tape.run.ticks < Math.min(target, tape.recordedSteps) && browser.now() < until)
    await tape.playRecorded();
}

/** Replays the saved actions without sound, to bring a resumed run to where it stopped. @type {(tape: Tape, side: FrameSide) => Promise<void>} */
async function resume(tape, side) {
  side.setSilent(true);
  while (tape.run.ticks < tape.recordedSteps) {
    await advance(tape, Infinity);
    post({ kind: "progress", share: tape.run.ticks / tape.recordedSteps });
    await new browser.Promise((resolve) => browser.setTimeout(resolve));
  }
  side.setSilent(false);
}

/** Goes on with the player's real input, at the game's pace. @type {(tape: Tape, side: FrameSide, game: PageGame) => Recorder} */
function playLive(tape, side, game) {
  const { run } = tape;
  const ticksPerSecond = game.ticksPerSecond ?? DEFAULT_TICKS_PER_SECOND;
  /** @type {unknown[][]} */
  const unsent = [];
  const send = () => post({ kind: "acted", actions: unsent.splice(0) });
  const finishIfOver = () => {
    if (!run.scores) return;
    send();
    side.request("lock", null);
    post({ kind: "finished", scores: [...run.scores], checkpoints: tape.checkpoints });
  };
  /** @param {unknown[]} action */
  const act = (action) => {
    tape.play(action);
    unsent.push(action);
    const patience = action.length === 0 ? GATHERING_SECONDS : 2 * GATHERING_SECONDS;
    if (unsent.length >= patience * ticksPerSecond) send();
    finishIfOver();
  };

  const devices = run.devices();
  const device = browser.isCoarse ? "touch" : "mouse";
  post({ kind: "playing" });
  if (run.ticks > 0) finishIfOver();
  else act(devices.includes(device) && device !== devices[0] ? [["device", device]] : []);

  const recorder = new Recorder(/** @type {any} */ (run.input));
  // A resumed run may have stopped with keys down, the pointer locked or the screen full.
  recorder.releaseAll();
  recorder.add(["unlock"]);
  recorder.add(["shrink"]);
  for (const type of ["pointerup", "keydown"])
    browser.listen(window, type, () => side.setSilent(false));
  browser.listen(document, "visibilitychange", () => {
    side.setSilent(isHidden(document));
    recorder.releaseAll();
    send();
  });

  // A hidden tab gets no frames, and so the game pauses.
  const pace = new Pace(ticksPerSecond);
  /** @param {number} now */
  const frame = (now) => {
    try {
      for (let due = pace.ticksDue(now); due > 0 && run.loop.underway.size === 0; due--) {
        if (run.scores) tape.idle();
        else recorder.take(act);
      }
      browser.requestAnimationFrame(frame);
    } catch (error) {
      fail(error);
    }
  };
  browser.requestAnimationFrame(frame);
  return recorder;
}

/**
 * A game finds only the globals that it would find on the server, so that it takes the same way on both.
 * @param {string} known
 */
function hideUnknownGlobals(known) {
  const names = new Set(known.split(","));
  for (const name of Object.getOwnPropertyNames(window)) {
    if (!names.has(name)) Reflect.deleteProperty(window, name);
  }
}

/** Only an older browser downloads the methods that the language has gained lately. @param {FrameSide} side */
async function fillMissingMethods(side) {
  if (lacksKnownMethods()) side.runScript(await side.readText(NEWER_SCRIPT), NEWER_SCRIPT);
}

/**
 * @param {PageGame} game
 * @param {Manifest} manifest
 * @param {string} globals Those of the server's side, with commas between them.
 */
export function open(game, manifest, globals) {
  const side = new FrameSide(fail);
  const filled = fillMissingMethods(side);
  /** @type {Tape} */
  let tape;
  /** @type {Recorder | undefined} */
  let recorder;

  /** @param {ToFrame} message */
  async function hear(message) {
    await filled;
    if (message.kind === "start") {
      hideUnknownGlobals(globals);
      tape = new Tape(game, manifest, side, message.replay);
      tape.denseSteps = DENSE_STEPS;
      if (!message.plays) return;
      try {
        await resume(tape, side);
      } catch (error) {
        return fail(error, "spoilt");
      }
      recorder = playLive(tape, side, game);
    } else if (message.kind === "advance") {
      if (side.isSilent === message.isHeard) side.setSilent(!message.isHeard);
      await advance(tape, message.target);
      const { scores, ticks } = tape.run;
      post({ kind: "advanced", step: ticks, scores: scores && [...scores], digest: tape.digest() });
    } else if (message.kind === "shrunk") recorder?.add(["shrink"]);
  }
  browser.listen(
    window,
    "message",
    (event) => event.source === browser.parent && hear(event.data).catch(fail),
  );
  browser.listen(document, "DOMContentLoaded", () => {
    post({
      kind: "ready",
      size: [...game.size],
      ticksPerSecond: game.ticksPerSecond ?? DEFAULT_TICKS_PER_SECOND,
    });
  });
}
