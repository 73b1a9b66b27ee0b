import "/sameluck/elements/board.js";
import { Client, fixedTimestep, Ghost, Outbox, startRun } from "/sameluck/index.js";

/** @import { BoardElement } from "/sameluck/elements/board.js" */

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
/** @type {BoardElement} */
const board = find("sameluck-board");
/** @type {CanvasRenderingContext2D} */
const pen = find("canvas").getContext("2d");

const client = new Client(await textAt("/server"));
const account = sessionStorage.account ?? (await askForAccount());
// Tokens expire, so the outbox asks for one before each try.
const token = () => textAt(`/sign-in?${new URLSearchParams({ name: account })}`);
const outbox = new Outbox(client, { token, owner: account.toLowerCase() });

/** @type {Record<string, number | undefined>} */
const WAYS = { ArrowLeft: -1, ArrowRight: 1 };
/** The way of each key or finger that is down. The latest one tilts. @type {Map<string | number, number>} */
const held = new Map();
const tilt = () => [...held.values()].at(-1) ?? 0;
/** @type {ReturnType<typeof fixedTimestep> | undefined} */
let loop;

/** @param {string} path */
async function textAt(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(`the site answered with status ${response.status}`);
  return response.text();
}

function askForAccount() {
  const form = find("form");
  form.hidden = false;
  return new Promise((resolve) => {
    form.onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      form.hidden = true;
      sessionStorage.account = form.account.value;
      resolve(form.account.value);
    };
  });
}

/** @param {number} [rival] The run to race against. */
async function play(rival) {
  loop?.stop();
  // Given an id, it plays the challenge's own version of the rules. Only a reload resumes a run.
  const resume = !loop && !rival;
  const run = await startRun("marbles", { outbox, board: find("select").value, resume });
  const { session, challenge } = run;
  const game = session.game();
  const ghost = rival
    ? await Ghost.load(game, await client.runReplay("marbles", challenge, rival))
    : undefined;

  function tick() {
    ghost?.step();
    if (!session.scores()) session.act(tilt());
    const [sunk] = session.scores() ?? [];
    if (sunk === undefined) return;
    loop?.stop();
    find("#note").textContent = `You sank ${sunk}.`;
    run.finish();
  }
  function draw() {
    pen.clearRect(0, 0, game.WIDTH, game.HEIGHT);
    paint(session.state().fixtures, "#5b7a94");
    paint(ghost?.state().marbles ?? [], "#ffffff55");
    paint(session.state().marbles, "#ffd166");
  }
  loop?.stop();
  loop = fixedTimestep({ ticksPerSecond: game.TICKS_PER_SECOND, tick, draw });
  const notes = [...run.lost.map(({ message }) => message), ghost ? "Beat the ghost!" : "Go!"];
  find("#note").textContent = notes.join(" ");
  loop.start();
}

/** @type {(bodies: import("matter-js").Body[], colour: string) => void} */
function paint(bodies, colour) {
  pen.fillStyle = colour;
  for (const { vertices } of bodies) {
    pen.beginPath();
    for (const { x, y } of vertices) pen.lineTo(x, y);
    pen.fill();
  }
}

/** @param {number} [rival] */
function start(rival) {
  play(rival).catch((error) => {
    find("#note").textContent = `The game could not start: ${error.message}.`;
  });
}

addEventListener("keydown", ({ key }) => WAYS[key] && held.set(key, WAYS[key]));
addEventListener("keyup", ({ key }) => held.delete(key));
pen.canvas.onpointerdown = ({ pointerId, offsetX }) =>
  held.set(pointerId, Math.sign(offsetX - pen.canvas.clientWidth / 2));
for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
  addEventListener(type, ({ pointerId }) => held.delete(pointerId));
}
addEventListener("blur", () => held.clear());

board.outbox = outbox;
board.texts = { score: "Marbles", tiebreak: "Time", action: "Ghost" };
board.format = { tiebreak: (ticks) => `${(ticks / 60).toFixed(2)} s` };
board.rowAction = ({ run, name }, { showsReplays }) => {
  if (!showsReplays) return undefined;
  const button = document.createElement("button");
  button.setAttribute("aria-label", `Race ${name}`);
  return Object.assign(button, { textContent: "Race", onclick: () => start(run) });
};
find("select").onchange = () => board.setAttribute("board", find("select").value);
find("#play").onclick = () => start();
find("main").hidden = false;
