import { h, svg } from "../../../elements/dom.js";
import { colorOf, PAINT } from "./layout.js";

/** The pockets, clockwise. @type {Record<string, string>} */
const ORDERS = {
  european:
    "0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10 5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26",
  american:
    "0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1 00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2",
};

const SPIN_MS = 3400;

export const WHEEL_CSS = `
.wheel { position: relative; aspect-ratio: 1; border-radius: 50%; background: radial-gradient(closest-side, #2a170c 83%, #c9a06a 85%, #e5c592 92%, #4a2a15 94%, #7c4a26); box-shadow: 0 6px 16px #0008 }
.wheel div { position: absolute; inset: 0 }
.ball { position: absolute; left: 47.6%; top: 20.5%; width: 4.8%; height: 4.8%; border-radius: 50%; background: radial-gradient(circle at 35% 35%, #fff 40%, #b9bec6); box-shadow: 0 0 3px #000 }
.wheel b { position: absolute; inset: 33%; display: grid; place-content: center; border: 3px solid var(--gold); border-radius: 50%; font-size: 36px; animation: pop .3s }
`;

/** @param {string[]} pockets */
function rotorPicture(pockets) {
  const half = Math.PI / pockets.length;
  const x = 82 * Math.sin(half);
  const y = -82 * Math.cos(half);
  const wedges = pockets.map(
    (pocket, index) => `<g transform="rotate(${(360 * index) / pockets.length})">
      <path d="M0 0 ${-x} ${y}A82 82 0 0 1 ${x} ${y}z" fill="${PAINT[colorOf(pocket)]}" stroke="#d9b25f" stroke-width=".5"/>
      <text y="-73" font-size="7.6" fill="#fff">${pocket}</text></g>`,
  );
  const hub = `<circle r="55" fill="none" stroke="#0005" stroke-width="17"/>
    <g stroke="#d9b25f"><circle r="63.5" fill="none"/><circle r="46" fill="#7c4a26" stroke-width="2"/></g>
    <circle r="30" fill="#8f5a30"/><path d="M-27 0h54M0-27v54" stroke="#e9c873" stroke-width="4"/>
    <path d="M-28 0h0M28 0h0M0-28h0M0 28h0" stroke="#f6df9e" stroke-width="8" stroke-linecap="round"/>
    <circle r="9" fill="#f6df9e" stroke="#b98e35" stroke-width="2"/>`;
  return svg("-100 -100 200 200", wedges.join("") + hub);
}

/** It comes to rest with the ball's pocket at the top. */
export class Wheel {
  #ball = h("span.ball");
  #orbit = h("div", {}, this.#ball);
  #rotor = h("div");
  #result = h("b");
  node = h("div.wheel", { "aria-hidden": true }, this.#rotor, this.#result);
  /** @type {string[]} */
  #pockets = [];
  #angle = 0;

  /** @type {(kind: string, pocket?: string) => void} */
  draw(kind, pocket) {
    if (this.#pockets.join(" ") !== ORDERS[kind]) {
      this.#pockets = ORDERS[kind].split(" ");
      this.#rotor.replaceChildren(rotorPicture(this.#pockets), this.#orbit);
    }
    this.#orbit.hidden = this.#result.hidden = !pocket;
    this.#result.textContent = pocket ?? "";
    if (!pocket) return;
    this.#turnTo(pocket);
    this.#result.style.background = PAINT[colorOf(pocket)];
  }

  /** @type {(pocket: string, table: import("../casino/element.js").CasinoElement<any, any>) => Promise<void>} */
  spin(pocket, table) {
    const before = this.#angle;
    this.#turnTo(pocket);
    this.#orbit.hidden = false;
    this.#result.hidden = true;
    // The ball runs against the wheel, drops, bounces, and rides the last part in its pocket.
    const rest = { rotate: `${this.#angle}deg` };
    const thrown = { rotate: `${this.#angle + 2160}deg`, easing: "cubic-bezier(.3, .5, .6, 1)" };
    table.move(this.#orbit, [thrown, { ...rest, offset: 0.8 }, rest], SPIN_MS, "linear");
    const heights = [
      [0, -350],
      [0.5, -350],
      [0.62, 0],
      [0.68, -150],
      [0.74, 0],
      [0.77, -50],
      [0.8, 0],
    ];
    const drop = heights.map(([offset, height]) => ({ offset, translate: `0 ${height}%` }));
    table.move(this.#ball, drop, SPIN_MS, "linear");
    const turns = [{ rotate: `${-before - 720}deg` }, { rotate: `${-this.#angle}deg` }];
    return table.move(this.#rotor, turns, SPIN_MS);
  }

  /** @param {string} pocket */
  #turnTo(pocket) {
    this.#angle = (360 * this.#pockets.indexOf(pocket)) / this.#pockets.length;
    this.#rotor.style.rotate = `${-this.#angle}deg`;
    this.#orbit.style.rotate = `${this.#angle}deg`;
  }
}
