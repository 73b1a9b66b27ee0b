// Run it with `sameluck serve --game examples/orbit/rules.ts --static examples/orbit/public`.

import { Client, fixedTimestep, Session } from "/sameluck/index.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const link = /** @type {HTMLAnchorElement} */ (document.querySelector("a"));

const daily = await new Client().daily("orbit");
const { default: rules } = await import(`/games/orbit/${daily.version}/rules.js`);
const session = new Session(rules, daily);

let mouse = { x: 0, y: 0 };
canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
  /** @param {number} position */
  const onField = (position) => Math.min(Math.max(position, 0), canvas.width);
  mouse = { x: onField(offsetX), y: onField(offsetY) };
});

/** @type {(colour: string, centre: {x: number, y: number}, radius: number) => void} */
const disc = (colour, { x, y }, radius) => {
  context.fillStyle = colour;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
};

const loop = fixedTimestep({
  ticksPerSecond: 60,
  tick() {
    session.act(mouse);
    if (!session.scores()) return;
    loop.stop();
    link.href = URL.createObjectURL(new Blob([JSON.stringify(session.replay())]));
    link.hidden = false;
  },
  draw() {
    const { comet, star, hits, ticksLeft } = session.state();
    context.fillStyle = "#10142c55";
    context.fillRect(0, 0, canvas.width, canvas.height);
    disc("gold", star, 20);
    disc("lightcyan", comet, 10);
    status.textContent = `${hits} stars, ${Math.ceil(ticksLeft / 60)} seconds left`;
  },
});
loop.start();
status.textContent = "Pull the comet with the mouse.";
