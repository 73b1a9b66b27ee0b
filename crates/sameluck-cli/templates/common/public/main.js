// The page holds no rules: it draws views and events. `startRun` saves the run and sends it.

import "/sameluck/elements/board.js";
import { startRun } from "/sameluck/index.js";
import rules from "./load-rules.js";

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

// The server is where the page is, under whatever path.
const server = new URL(".", location.href).pathname;
byId("board").setAttribute("server", server);

const run = await startRun(rules, {
  server,
  waitForName: true,
  // On your own machine, a change to the state from outside the rules is an error at once.
  watchState: ["localhost", "127.0.0.1"].includes(location.hostname),
  onEvent: (event) => {
    byId("die").textContent = event.pips;
  },
}).catch((error) => {
  byId("status").textContent = `The game could not start: ${error.message}.`;
  throw error;
});
const { session, challenge, outbox } = run;

function draw() {
  const { banked, atRisk, turnsLeft } = session.view();
  const hasEnded = session.scores() !== null;
  byId("status").textContent = hasEnded
    ? `You scored ${banked}.`
    : `${banked} banked, ${atRisk} at risk. Turns left: ${turnsLeft}.`;
  byId("controls").hidden = hasEnded;
  // The board shows what becomes of the run.
  if (hasEnded) run.finish();
  // A run from an earlier visit may be waiting for a name too.
  const isWaiting = outbox.runs().some(({ status }) => status === "waiting");
  byId("entry").hidden = !isWaiting || run.guest?.name() !== "";
}

for (const action of /** @type {const} */ (["roll", "hold"])) {
  byId(action).onclick = () => {
    session.act(action);
    draw();
  };
}
byId("entry").onsubmit = async (/** @type {Event} */ event) => {
  event.preventDefault();
  try {
    await run.signIn(byId("name").value);
    draw();
  } catch (error) {
    byId("status").textContent = `${error}. Try again.`;
  }
};

// A page that is left open moves on to the next day, unless its game has begun.
setInterval(async () => {
  if (session.steps() > 0 || Date.now() < Date.parse(challenge.closes_at ?? "")) return;
  const open = await outbox.client.challenge("my-game").catch(() => challenge);
  if (open.period !== challenge.period) location.reload();
}, 20_000);

byId("board").outbox = outbox;
byId("lost").textContent = run.lost.map(({ message }) => message).join(" ");
draw();
