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
 * What our model of the page says about a pointer on this element.
 * @param {Input} input
 * @param {any} element
 */
function surroundingsOf(input, element) {
  const { layout, styles } = input.parts;
  const target =
    lineageOf(element).find((it) => styles.isReachable(it)) ?? document.documentElement;
  const canvas = target.localName === "canvas" ? target : screenOf(input);
  const size = canvas && [0, 1].map((axis) => layout.extent(canvas, axis).pixels);
  return { element, target, name: nameOf(target), canvas, size };
}

/**
 * Gives a function of the element that a pointer is on and of its real position. That function returns the
 * target's name, the place in the window and, unless that is the same, the place in the target.
 *
 * The game is told that a canvas lies in the window's corner, with the size of our model. So a place is
 * recorded as it would be if that were true, however the browser has really placed and scaled the canvas.
 * @param {Input} input
 * @returns {(element: any, x: number, y: number) => (string | number)[]}
 */
export function createPlacer(input) {
  /** A pointer moves in nearly every tick, and mostly stays on one element. @type {ReturnType<typeof surroundingsOf> | undefined} */
  let last;
  const forgetIfChanged = input.page.changes.lazily("looks", () => {
    last = undefined;
  });
  return (element, x, y) => {
    forgetIfChanged();
    // Changes within a shadow tree go unnoticed.
    if (!last || last.element !== element || !document.contains(element ?? null))
      last = surroundingsOf(input, element);
    const { target, name, canvas, size } = last;
    let place = [x, y];
    if (canvas) {
      const { left, top, width, height } = rectOf(canvas);
      const borders = [borderLeftOf(canvas), borderTopOf(canvas)];
      place = [x - left, y - top].map((pixels, axis) => {
        const share = (pixels - borders[axis]) / ([width, height][axis] - 2 * borders[axis] || 1);
        return (canvas === target ? Math.min(1, Math.max(0, share)) : share) * size[axis];
      });
    }
    if (!target.contains(canvas ?? null)) {
      const { left, top } = rectOf(target);
      place.push(x - left, y - top);
    }
    // Adding zero turns a rounded −0, which JSON lacks, into 0.
    return [name, ...place.map((pixels) => Math.round(pixels) + 0)];
  };
}
