import "/sameluck/elements/board.js";
import { Client, fixedTimestep, Ghost, Outbox, Session } from "/sameluck/index.js";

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

let tilt = 0;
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
  const challenge = await client.challenge("marbles", find("select").value);
  // The challenge names its version, so this page never plays by rules that are out of date.
  const { default: load } = await import(
    `${client.server}/games/marbles/${challenge.version}/rules.js`
  );
  const ghost = rival
    ? await Ghost.load(load, await client.runReplay("marbles", challenge, rival))
    : undefined;
  const game = await load();
  const { seed, ticket } = challenge.issued
    ? await client.ticket(await token(), "marbles", challenge)
    : { ...challenge, ticket: undefined };
  const session = new Session(game, { seed, options: challenge.options });

  function tick() {
    ghost?.step();
    session.act(tilt);
    const [sunk] = session.scores() ?? [];
    if (sunk === undefined) return;
    loop?.stop();
    find("#note").textContent = `You sank ${sunk}.`;
    outbox.add(challenge, session.replay(), { ticket });
  }
  function draw() {
    pen.clearRect(0, 0, game.WIDTH, game.HEIGHT);
    paint(session.state().fixtures, "#5b7a94");
    paint(ghost?.state().marbles ?? [], "#ffffff55");
    paint(session.state().marbles, "#ffd166");
  }
  loop?.stop();
  loop = fixedTimestep({ ticksPerSecond: game.TICKS_PER_SECOND, tick, draw });
  find("#note").textContent = ghost ? "Beat the ghost!" : "Go!";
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

/** @param {number} way */
function lean(way) {
  tilt = way;
}
addEventListener("keydown", ({ key }) => lean({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? tilt));
pen.canvas.onpointerdown = ({ offsetX }) => lean(Math.sign(offsetX - pen.canvas.clientWidth / 2));
for (const type of ["keyup", "pointerup", "blur"]) addEventListener(type, () => lean(0));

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
