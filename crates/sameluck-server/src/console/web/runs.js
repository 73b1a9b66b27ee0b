// Watching a ranked or a rejected run, and the lists of rejected and queued ones.

import { get } from "./api.js";
import { playerButtons, retryButton, runButton } from "./changes.js";
import {
  controls,
  counted,
  element,
  failure,
  figure,
  isolated,
  link,
  note,
  playerLink,
  table,
  time,
  title,
} from "./dom.js";

/** @import { Player, RejectedRun, Run } from "./api.js" */
/** @import { Page } from "./main.js" */
/**
 * @typedef {object} QueuedRun
 * @property {number} run
 * @property {string} game
 * @property {string} date
 * @property {number} player
 * @property {string} at
 * @property {number} tries
 * @property {string | null} trouble
 * @property {boolean} is_set_aside
 */

export const RUN_STATES = {
  best: "on the board",
  ranked: "not their best",
  removed: "removed",
  "removed-with-player": "removed with its player",
};

/** @type {Page} */
export async function runPage({ id }) {
  /** @type {{ run: Run, player: Player }} */
  const { run, player } = await get(`runs/${id}`);
  return [
    title(`Run ${run.id} by `, isolated(run.name)),
    note(
      playerLink(run.player, run.name),
      ` scored ${figure(run.score)} on `,
      link(`boards/${run.board}`, `${run.game} ${run.period}`),
      ", at ",
      time(run.at),
      `. The run is ${RUN_STATES[run.state]}, and the player is ${player.state}.`,
    ),
    controls(runButton(run), ...playerButtons(player), download(`runs/${id}`, `run-${id}`)),
    viewer(`runs/${id}`),
  ];
}

/** @type {Page} */
export async function rejectedRunPage({ id }) {
  /** @type {RejectedRun} */
  const run = await get(`rejected/${id}`);
  return [
    title(`Rejected run ${run.id}`),
    note(
      link(`players/${run.player}`, `Player ${run.player}`),
      ` sent it to ${run.game} ${run.date}, at `,
      time(run.at),
      ". The verdict: ",
      isolated(run.message),
    ),
    controls(download(`rejected/${id}`, `rejected-${id}`)),
    viewer(`rejected/${id}`),
  ];
}

/**
 * @param {string} path
 * @param {string} name
 */
const download = (path, name) =>
  element("a", { href: `api/${path}/replay`, download: `${name}.json` }, "Download the replay");

/** @param {string} path */
function viewer(path) {
  const place = element("div", {}, note("Loading the replay…"));
  loadViewer(path).then(
    (loaded) => place.replaceChildren(loaded),
    (error) => place.replaceChildren(failure(error)),
  );
  return place;
}

/**
 * The element and the rules come from an address without the token, so the frame in which the run
 * is played never learns it.
 * @param {string} path
 */
async function loadViewer(path) {
  const replay = await get(`${path}/replay`).catch((error) => {
    throw error instanceof SyntaxError ? new Error("What was sent is not a replay.") : error;
  });
  const server = new URL(await get("code"), location.origin).href;
  await import(`${server}sameluck/elements/replay.js`);
  // A server that was built without the arcade lacks this file.
  const arcade = await import(`${server}sameluck/arcade/shell/replays.js`).catch(() => undefined);
  const made = document.createElement("sameluck-replay");
  made.setAttribute("server", server);
  await arcade?.drawBundled(made, replay?.game);
  return Object.assign(made, { replay });
}

/** @type {Page} */
export async function rejectedPage() {
  return [
    title("Rejected runs"),
    note("The latest of each game and reason."),
    rejectedTable(await get("rejected")),
  ];
}

/** @param {RejectedRun[]} runs */
export function rejectedTable(runs) {
  return table(runs, "No run has been rejected.", [
    { heading: "Board", cell: (it) => `${it.game} ${it.date}` },
    { heading: "Player", cell: (it) => link(`players/${it.player}`, `${it.player}`) },
    { heading: "Reason", cell: (it) => it.reason },
    { heading: "Message", kind: "minor", cell: (it) => isolated(it.message) },
    { heading: "Sent", kind: "minor", cell: (it) => time(it.at) },
    { heading: "Run", kind: "action", cell: (it) => link(`rejected/${it.id}`, "Watch") },
  ]);
}

/** @type {Page} */
export async function queuePage() {
  /** @type {{ length: number, rows: QueuedRun[] }} */
  const { length, rows } = await get("queue");
  const which = rows.length < length ? ` These are the oldest ${rows.length}.` : "";
  return [
    title("Queue"),
    note(`${counted(length, "run")} without a verdict.${which}`),
    table(rows, "No run is waiting.", [
      { heading: "Board", cell: (it) => `${it.game} ${it.date}` },
      { heading: "Player", cell: (it) => link(`players/${it.player}`, `${it.player}`) },
      { heading: "Sent", kind: "minor", cell: (it) => time(it.at) },
      { heading: "Tries", kind: "number minor", cell: (it) => `${it.tries}` },
      { heading: "State", cell: (it) => (it.is_set_aside ? "set aside" : "pending") },
      { heading: "Trouble", cell: (it) => it.trouble && isolated(it.trouble) },
      { heading: "Change", kind: "action", cell: (it) => it.is_set_aside && retryButton(it.run) },
    ]),
  ];
}
