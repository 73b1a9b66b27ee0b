/**
 * @typedef {object} Loop
 * @property {() => void} start Starts ticking, or goes on after `stop`.
 * @property {() => void} stop Pauses. It may be called from `tick`.
 * @property {() => boolean} isRunning
 */

/**
 * After a stall the game goes on where it was, instead of racing through what the player missed.
 */
const LONGEST_FRAME_MS = 250;

/**
 * Calls `tick` at a fixed rate whatever the display's, and `draw` once a frame.
 * @param {object} settings
 * @param {number} settings.ticksPerSecond
 * @param {() => void} settings.tick Plays one action.
 * @param {(progress: number) => void} [settings.draw] `progress` is how far the next tick is along,
 *   from 0 to 1, for smooth movement.
 * @returns {Loop}
 */
export function fixedTimestep({ ticksPerSecond, tick, draw }) {
  if (!(ticksPerSecond > 0 && ticksPerSecond <= 10_000)) {
    throw new RangeError(`ticksPerSecond must be above 0 and at most 10000, not ${ticksPerSecond}`);
  }
  /** @type {number | undefined} */
  let request;
  /** @type {number | undefined} */
  let lastFrameMs;
  let ticksDue = 0;

  const isRunning = () => request !== undefined;

  function stop() {
    if (request !== undefined) cancelAnimationFrame(request);
    request = lastFrameMs = undefined;
  }

  /** @param {number} nowMs */
  function frame(nowMs) {
    ticksDue +=
      (Math.min(nowMs - (lastFrameMs ?? nowMs), LONGEST_FRAME_MS) * ticksPerSecond) / 1000;
    lastFrameMs = nowMs;
    request = requestAnimationFrame(frame);
    try {
      for (; ticksDue >= 1 && isRunning(); ticksDue--) tick();
      ticksDue %= 1;
      draw?.(isRunning() ? ticksDue : 1);
    } catch (error) {
      stop();
      throw error;
    }
  }

  function start() {
    request ??= requestAnimationFrame(frame);
  }

  return { start, stop, isRunning };
}
