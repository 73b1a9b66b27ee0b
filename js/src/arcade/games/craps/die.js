import { h, svg } from "../../../elements/dom.js";

/** The cells of a 3×3 grid that have a pip, for each face. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/**
 * The turns about x and y that put each face on its side of the cube. Opposite faces add up to 7.
 */
const SIDES = [
  [0, 0],
  [0, 90],
  [90, 0],
  [-90, 0],
  [0, -90],
  [0, 180],
];

export const DIE_CSS = `
.die { position: relative; width: 92px; height: 92px }
.die::before { content: ""; position: absolute; inset: 0 -14px -16px 0; border-radius: 20px; background: #0007; filter: blur(8px) }
.cube, .cube div { position: absolute; inset: 0; transform-style: preserve-3d }
.cube div { border-radius: 7px; background: #c4212f; box-shadow: inset 0 0 14px #5c0a12; backface-visibility: hidden }
.cube .up { background: #e02d3c }
`;

/** @param {number} face */
export function facePicture(face) {
  const pips = [...PIPS[face - 1]].map(
    (cell) => `<circle cx="${(+cell % 3) * 26}" cy="${Math.floor(+cell / 3) * 26}" r="9.5"/>`,
  );
  return svg("-24 -24 100 100", `<g fill="#fff">${pips.join("")}</g>`);
}

export class Die {
  #cube = h("div.cube");
  node = h("div.die", {}, this.#cube);

  constructor() {
    for (const [index, [x, y]] of SIDES.entries()) {
      const side = this.#cube.appendChild(h("div", {}, facePicture(index + 1)));
      side.style.transform = `rotateX(${x}deg) rotateY(${y}deg) translateZ(45px)`;
    }
  }

  /** @type {(face: number, tilt: number) => void} */
  draw(face, tilt) {
    this.#cube.style.transform = pose(face, tilt, 0);
    for (const [index, side] of [...this.#cube.children].entries()) {
      side.classList.toggle("up", index + 1 === face);
    }
  }

  /** @type {(face: number, tilt: number, ms: number, table: import("../casino/element.js").CasinoElement<any, any>) => Promise<void>} */
  roll(face, tilt, ms, table) {
    this.draw(face, tilt);
    const path = ["-520px 130px", "90px -50px", "-14px 12px", "0 0"];
    table.move(
      this.node,
      path.map((translate) => ({ translate })),
      ms,
    );
    const turns = [720, 0].map((tumble) => ({ transform: pose(face, tilt, tumble) }));
    return table.move(this.#cube, turns, ms);
  }
}

/** @type {(face: number, tilt: number, tumble: number) => string} */
function pose(face, tilt, tumble) {
  const [x, y] = SIDES[face - 1];
  const seen = `rotateX(16deg) rotateY(-10deg) rotateZ(${tilt - tumble / 4}deg)`;
  return `${seen} rotateY(${-y - tumble}deg) rotateX(${-x + tumble}deg)`;
}
