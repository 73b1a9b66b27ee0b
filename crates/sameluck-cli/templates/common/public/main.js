// The page holds no rules: it draws views and events, and sends the replay.

import "/sameluck/elements/board.js";
import { Client, Guest, Outbox, Session } from "/sameluck/index.js";
import { loadRules } from "./load-rules.js";

const GAME = "my-game";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

// The server is where the page is, under whatever path.
const home = new URL(".", location.href).pathname;
const client = new Client(home);
const guest = new Guest(client);
// It keeps a finished run through reloads and outages, and sends it once the player has a name.
const outbox = new Outbox(client, { token: guest.token });
Object.assign(byId("board"), { outbox });

const daily = await client.challenge(GAME, "daily").catch((error) => {
  byId("status").textContent =
    `Today’s game could not be loaded (${error.message}). Reload to try again.`;
  throw error;
});
const rules = await loadRules(`${home}games/${GAME}/${daily.version}`);
const session = new Session(rules, {
  seed: daily.seed,
  options: daily.options,
  // On your own machine, a change to the state from outside the rules is an error at once.
  watchState: ["localhost", "127.0.0.1"].includes(location.hostname),
  onEvent: (event) => {
    byId("die").textContent = event.pips;
  },
});

function draw() {
  const { banked, atRisk, turnsLeft } = session.view();
  const hasEnded = session.scores() !== null;
  byId("status").textContent = hasEnded
    ? `You scored ${banked}.`
    : `${banked} banked, ${atRisk} at risk. Turns left: ${turnsLeft}.`;
  byId("controls").hidden = hasEnded;
}

async function submit() {
  byId("entry").hidden = guest.name() !== "";
  const { result } = await outbox.add(daily, session.replay());
  if (result)
    byId("status").textContent =
      `The server counted ${result.score}. You are number ${result.rank} today.`;
}

for (const action of /** @type {const} */ (["roll", "hold"])) {
  byId(action).addEventListener("click", () => {
    session.act(action);
    draw();
    if (session.scores()) submit();
  });
}
byId("entry").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await guest.signIn(/** @type {HTMLInputElement} */ (byId("name")).value);
    byId("entry").hidden = true;
    outbox.flush();
  } catch (error) {
    byId("status").textContent = `${error}. Try again.`;
  }
});

// A page that is left open moves on to the next day, unless its game has begun.
setInterval(async () => {
  if (session.steps() > 0 || Date.now() < Date.parse(daily.closes_at ?? "")) return;
  const open = await client.challenge(GAME, "daily").catch(() => daily);
  if (open.period !== daily.period) location.reload();
}, 20_000);

// A run from an earlier visit may still be waiting for a name.
byId("entry").hidden = guest.name() !== "" || outbox.runs().length === 0;
draw();
