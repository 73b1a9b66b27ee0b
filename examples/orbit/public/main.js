// examples/README.md has the command that starts it.

import "/sameluck/elements/replay.js";
import { fixedTimestep, startRun } from "/sameluck/index.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const link = /** @type {HTMLAnchorElement} */ (document.querySelector("a"));

const viewer = /** @type {import("/sameluck/elements/replay.js").ReplayElement} */ (
  document.querySelector("sameluck-replay")
);

const run = await startRun("orbit");
const { session } = run;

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

/** @param {any} state */
function draw({ comet, star }) {
  context.fillStyle = "#10142c55";
  context.fillRect(0, 0, canvas.width, canvas.height);
  disc("gold", star, 20);
  disc("lightcyan", comet, 10);
}

async function finish() {
  loop.stop();
  const replay = session.replay();
  link.href = URL.createObjectURL(new Blob([JSON.stringify(replay)]));
  link.hidden = false;
  Object.assign(viewer, { draw, replay });
  const { result, error } = await run.finish();
  status.append(result ? `. Rank ${result.rank}.` : `. Not accepted: ${error?.message}.`);
}

const loop = fixedTimestep({
  ticksPerSecond: 60,
  tick() {
    if (!session.scores()) session.act(mouse);
    if (session.scores()) finish();
  },
  draw() {
    const { hits, ticksLeft } = session.state();
    draw(session.state());
    status.textContent = `${hits} stars, ${Math.ceil(ticksLeft / 60)} seconds left`;
  },
});
loop.start();
status.textContent = "Pull the comet with the mouse.";
status.before(...run.lost.map(({ message }) => message));
