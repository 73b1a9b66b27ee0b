// The page holds no rules: it draws views and events, and sends the replay.

import { Client, ServerError, Session } from "/sameluck/index.js";
import { loadRules } from "./load-rules.js";

const GAME = "my-game";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const client = new Client();
const daily = await client.daily(GAME);
const rules = await loadRules(`/games/${GAME}/${daily.version}`);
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
  byId("entry").hidden = !hasEnded;
}

async function drawBoard() {
  const { scores } = await client.board(GAME, daily.date);
  const rows = scores.map(({ rank, name, score }) =>
    // Names come from strangers, so they go in as text and never as HTML.
    Object.assign(document.createElement("li"), { value: rank, textContent: `${name}: ${score}` }),
  );
  byId("board").replaceChildren(...rows);
}

/** @type {(name: string, isRetry?: boolean) => Promise<void>} */
async function submit(name, isRetry = false) {
  const key = `token of ${name}`;
  try {
    const token = localStorage.getItem(key) ?? (await client.createPlayer(name));
    localStorage.setItem(key, token);
    const { score, rank } = await client.submit(token, daily.date, session.replay());
    byId("status").textContent = `The server counted ${score}. You are number ${rank} today.`;
    byId("entry").hidden = true;
    await drawBoard();
  } catch (error) {
    // A development server forgets its players when it stops.
    if (error instanceof ServerError && error.status === 401 && !isRetry) {
      localStorage.removeItem(key);
      return submit(name, true);
    }
    byId("status").textContent = `${error}. Try again.`;
  }
}

for (const action of /** @type {const} */ (["roll", "hold"])) {
  byId(action).addEventListener("click", () => {
    session.act(action);
    draw();
  });
}
byId("entry").addEventListener("submit", (event) => {
  event.preventDefault();
  submit(/** @type {HTMLInputElement} */ (byId("name")).value);
});

draw();
await drawBoard();
