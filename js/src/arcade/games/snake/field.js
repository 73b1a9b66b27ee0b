import { svg } from "../../../elements/dom.js";

/**
 * The rules' view. A cell is `y * 20 + x`, and the body runs from tail to head.
 * @typedef {{body: number[], heading: import("./input.js").Way, fruit: number | null, eaten: number, crashed: boolean}} View
 */

const SIDE = 20;
const DEGREES = { right: 0, down: 90, left: 180, up: 270 };

/** @param {number} cell */
const centre = (cell) => [(cell % SIDE) + 0.5, Math.floor(cell / SIDE) + 0.5];

/** @type {(from: number[], to: number[], part: number) => number[]} */
const between = (from, to, part) => from.map((start, axis) => start + (to[axis] - start) * part);

export const FRUIT = `<ellipse cy=".05" rx=".43" ry=".4" fill="#ec4d3f"/>
  <ellipse cx="-.16" cy="-.07" rx=".08" ry=".11" fill="#fff" opacity=".45"/>
  <path d="M0-.3q.04-.28.34-.2q-.06.28-.34.2" fill="#3fa662"/>`;

const MARKUP = `<path class="checks" d="${Array.from({ length: SIDE }, (_, y) => `M${y % 2} ${y + 0.5}h19`).join("")}"/>
  <g class="eaten">${FRUIT}</g><g class="fruit">${FRUIT}</g>
  <polyline class="body"/><polyline class="stripe"/>
  <g class="head"><ellipse rx=".52" ry=".47"/>
    <path d="M.1-.21h0M.1.21h0" stroke="#fff" stroke-width=".33"/>
    <path class="pupils" d="M.14-.21h0M.14.21h0" stroke="#10160f" stroke-width=".17"/>
    <path class="dazed" d="M.1-.3v.18M.1.12v.18" stroke="#10160f" stroke-width=".06"/>
  </g>`;

export const FIELD_CSS = `
.field svg { display: block; --skin: var(--accent); stroke-linecap: round; stroke-linejoin: round }
.field .crashed { --skin: light-dark(#7c857f, #87948c) }
.checks { stroke: light-dark(#dae8c9, #1f3026); stroke-dasharray: 1; stroke-linecap: butt }
.body { fill: none; stroke: var(--skin); stroke-width: .76 }
.stripe { fill: none; stroke: light-dark(#ffffff59, #00000059); stroke-width: .22; stroke-dasharray: 0 .5 }
.head { fill: var(--skin) }
.dazed, .crashed .pupils { display: none }
.crashed .dazed { display: inline }
`;

/** The board, in units of one cell. */
export class Field {
  node = svg(`0 0 ${SIDE} ${SIDE}`, MARKUP);

  /**
   * Draws the snake on its way from one tick's view to the next.
   * @param {View} before
   * @param {View} now
   * @param {number} progress From 0 to 1.
   */
  draw(before, now, progress) {
    const part = now.crashed || before === now ? 1 : progress;
    const justAte = now.eaten > before.eaten;
    this.#placeFruit(".eaten", before.fruit, justAte ? 1 - part : 0);
    this.#placeFruit(".fruit", now.fruit, justAte ? part : 1);

    const cells = now.body.map(centre);
    const head = between(cells[cells.length - 2], cells[cells.length - 1], part);
    const tail = between(centre(before.body[0]), cells[0], part);
    const points = [tail, ...cells.slice(0, -1), head].reverse().join(" ");
    this.#set(".body", "points", points);
    this.#set(".stripe", "points", points);
    this.#set(".head", "transform", `translate(${head}) rotate(${DEGREES[now.heading]})`);
    this.node.classList.toggle("crashed", now.crashed);
  }

  /** @type {(selector: string, cell: number | null, size: number) => void} */
  #placeFruit(selector, cell, size) {
    const place = cell === null ? "scale(0)" : `translate(${centre(cell)}) scale(${size})`;
    this.#set(selector, "transform", place);
  }

  /** @type {(selector: string, name: string, value: string) => void} */
  #set(selector, name, value) {
    this.node.querySelector(selector)?.setAttribute(name, value);
  }
}
