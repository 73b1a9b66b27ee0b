// Turns a real pointer's position into the one that is recorded.

import { nameOf } from "../input/targets.js";
import { lineageOf } from "../platform/patch.js";
import { browser } from "./browser.js";

/** @import { Input } from "../input/input.js" */

const rectOf = browser.unbound(Element.prototype, "getBoundingClientRect");
const borderLeftOf = browser.unbound(Element.prototype, "clientLeft");
const borderTopOf = browser.unbound(Element.prototype, "clientTop");

/** A canvas that covers this much of the window is the game's screen. */
const SHARE_OF_A_SCREEN = 0.2;

/** The canvas by which all places are measured, if the game has one. @param {Input} input */
function screenOf({ page, parts }) {
  const [width, height] = page.game.size;
  let screen;
  let largest = SHARE_OF_A_SCREEN * width * height;
  for (const canvas of document.querySelectorAll("canvas")) {
    const area = parts.layout.extent(canvas, 0).pixels * parts.layout.extent(canvas, 1).pixels;
    if (area < largest) continue;
    screen = canvas;
    largest = area;
  }
  return screen;
}

/**
 * The game is told that a canvas lies in the window's corner, with the size of our model. So a place is
 * recorded as it would be if that were true, however the browser has really placed and scaled the canvas.
 * @param {Input} input
 * @param {any} element What the pointer is on.
 * @param {number} x
 * @param {number} y
 * @returns {(string | number)[]} The target's name, the place in the window and, unless that is the same, in the target.
 */
export function placeFor(input, element, x, y) {
  const { layout, styles } = input.parts;
  const target =
    lineageOf(element).find((it) => styles.isReachable(it)) ?? document.documentElement;
  const canvas = target.localName === "canvas" ? target : screenOf(input);
  let place = [x, y];
  if (canvas) {
    const { left, top, width, height } = rectOf(canvas);
    const borders = [borderLeftOf(canvas), borderTopOf(canvas)];
    place = [x - left, y - top].map((pixels, axis) => {
      const share = (pixels - borders[axis]) / ([width, height][axis] - 2 * borders[axis] || 1);
      return (
        (canvas === target ? Math.min(1, Math.max(0, share)) : share) *
        layout.extent(canvas, axis).pixels
      );
    });
  }
  const { left, top } = rectOf(target);
  const offset = canvas && target.contains(canvas) ? [] : [x - left, y - top];
  // Adding zero turns a rounded −0, which JSON lacks, into 0.
  return [nameOf(target), ...[...place, ...offset].map((pixels) => Math.round(pixels) + 0)];
}
