// What a bot chooses from: the keys and the elements that the game listens to, at about a hand's pace.

import { nameOf } from "../input/targets.js";
import { isField } from "../platform/controls.js";
import { lineageOf, window } from "../platform/patch.js";

/** @import { Input } from "../input/input.js" */

/** A bot presses at the start of this many ticks, and may let go halfway. */
const TICKS_IN_A_ROUND = 8;
const USUAL_KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "Enter"];
const OTHER_KEYS = [
  ...Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZ", (it) => `Key${it}`),
  ...Array.from("0123456789", (it) => `Digit${it}`),
  "Backspace",
];
const KEY_EVENTS = ["keydown", "keyup", "keypress"];
const POINTER_EVENTS = [
  "click",
  "mousedown",
  "mouseup",
  "pointerdown",
  "pointerup",
  "mousemove",
  "pointermove",
  "submit",
  "change",
];
const TARGETS_IN_A_ROUND = 8;
const POINTS_ON_A_CANVAS = 4;

/** Picks a few of `items`, and different ones in each round. @type {<Item>(items: Item[], count: number, round: number) => Item[]} */
const someOf = (items, count, round) =>
  items.length <= count
    ? items
    : Array.from({ length: count }, (_, i) => items[(round * count + i) % items.length]);

/** @type {(input: Input, ticks: number) => unknown[][]} */
export function sampleActions(input, ticks) {
  const round = Math.floor(ticks / TICKS_IN_A_ROUND);
  const phase = ticks % TICKS_IN_A_ROUND;
  let actions = [];
  if (phase === 0) actions.push(...keyPresses(input, round), ...pointerPresses(input, round));
  if (phase === TICKS_IN_A_ROUND / 2) actions.push(releases(input));
  actions = actions.filter((action) => action.length > 0 && input.allows(action));
  return [[], ...actions];
}

/** @type {(input: Input, round: number) => unknown[][]} */
function keyPresses({ page }, round) {
  const listens =
    KEY_EVENTS.some((type) => page.events.heard.has(type)) ||
    page.events.listens(document.body, KEY_EVENTS);
  const codes = listens ? [...USUAL_KEYS, ...someOf(OTHER_KEYS, 3, round)] : [];
  return codes.map((code) => [["keydown", code]]);
}

/** @type {(input: Input, round: number) => unknown[][]} */
function pointerPresses({ page, parts }, round) {
  /** @param {any} element */
  const isHeard = (element) =>
    [...lineageOf(element), document, window].some((target) =>
      page.events.listens(target, POINTER_EVENTS),
    );
  const targets = [...document.querySelectorAll("body, body *")].filter(
    (element) =>
      (element.matches("canvas, button, a, input, textarea") ||
        page.events.listens(element, POINTER_EVENTS) ||
        element.children.length === 0) &&
      (isHeard(element) || element.matches('a[href^="javascript:"]') || isField(element)) &&
      parts.styles.isReachable(element),
  );
  return someOf(targets, TARGETS_IN_A_ROUND, round).flatMap((element) => {
    const name = nameOf(element);
    if (isField(element)) return [[["edit", name, 0, 0, `${round % 10}`]]];
    if (element.localName !== "canvas") return [[["down", 0, name, 1, 1]]];
    // Multiples of these two fractions spread evenly over a square, beginning in its middle.
    return Array.from({ length: POINTS_ON_A_CANVAS }, (_, point) => {
      const turn = point === 0 ? 0 : round * POINTS_ON_A_CANVAS + point;
      const place = [0.7548777, 0.5698403].map((step, axis) =>
        Math.floor(((0.5 + turn * step) % 1) * parts.layout.extent(element, axis).pixels),
      );
      return [
        ["move", 0, name, ...place],
        ["down", 0, name, ...place],
      ];
    });
  });
}

/** @param {Input} input */
function releases({ keys, mouse, parts }) {
  const { target, x, y } = mouse.spot;
  const name = target && parts.styles.isReachable(target) ? nameOf(target) : "";
  return [
    ...Array.from(keys.held.keys(), (code) => ["keyup", code]),
    ...Array.from(mouse.held.keys(), (button) => ["up", button, name, x, y]),
  ];
}
