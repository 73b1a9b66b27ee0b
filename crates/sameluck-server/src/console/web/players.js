// Finding a player, a player's runs, and what has been removed.

import { get } from "./api.js";
import { playerButtons, renamingForm, runButton } from "./changes.js";
import {
  controls,
  element,
  figure,
  heading,
  isolated,
  link,
  nextPage,
  note,
  playerLink,
  table,
  time,
  title,
} from "./dom.js";
import { RUN_STATES, rejectedTable } from "./runs.js";

/** @import { Player, RejectedRun, Run } from "./api.js" */
/** @import { Column } from "./dom.js" */
/** @import { Page } from "./main.js" */

/** @type {Column<Player>[]} */
const PLAYER_COLUMNS = [
  { heading: "Name", cell: (it) => playerLink(it.id, it.name) },
  { heading: "State", cell: (it) => it.state },
  { heading: "Since", kind: "minor", cell: (it) => it.at && time(it.at) },
  { heading: "Id", kind: "number minor", cell: (it) => `${it.id}` },
];

/** @type {Column<Run>[]} */
const RUN_COLUMNS = [
  { heading: "Board", cell: (it) => link(`boards/${it.board}`, `${it.game} ${it.period}`) },
  { heading: "Score", kind: "number", cell: (it) => figure(it.score) },
  { heading: "State", kind: "minor", cell: (it) => RUN_STATES[it.state] },
  { heading: "Sent", kind: "minor", cell: (it) => time(it.at) },
  { heading: "Run", kind: "action", cell: (it) => link(`runs/${it.id}`, "Watch") },
  { heading: "Change", kind: "action", cell: runButton },
];

/** @type {Page} */
export async function playersPage({ query }) {
  const name = query.get("name") ?? "";
  /** @type {{ rows: Player[], has_more: boolean }} */
  const { rows, has_more } = await get("players", { name });
  const label = "A part of a name, or an id";
  const input = element("input", {
    type: "search",
    value: name,
    placeholder: label,
    ariaLabel: label,
  });
  const form = element("form", { className: "controls" }, input, element("button", {}, "Find"));
  form.onsubmit = (event) => {
    event.preventDefault();
    location.hash = `#/players?${new URLSearchParams({ name: input.value })}`;
  };
  return [
    title("Players"),
    form,
    name === "" && note("The latest to join."),
    table(rows, "No player was found.", PLAYER_COLUMNS),
    name !== "" && has_more && controls(note("There are more. Type more of the name.")),
  ];
}

/** @type {Page} */
export async function playerPage({ id, query }) {
  /** @type {{ player: Player, rows: Run[], next: number | null, rejected: RejectedRun[] }} */
  const { player, rows, next, rejected } = await get(`players/${id}`, query);
  return [
    title(isolated(player.name)),
    note(`Player ${player.id} is ${player.state}.`),
    controls(player.state === "active" && renamingForm(player), ...playerButtons(player)),
    heading("Runs"),
    table(rows, "No run is stored.", RUN_COLUMNS),
    nextPage(`players/${id}`, next),
    rejected.length > 0 && heading("Rejected runs"),
    rejected.length > 0 && rejectedTable(rejected),
  ];
}

/** @type {Page} */
export async function removedPage() {
  /** @type {{ players: Player[], runs: Run[], has_more: boolean }} */
  const { players, runs, has_more } = await get("removed");
  return [
    title("Removed"),
    note("These can be restored, until “sameluck admin purge” erases them."),
    has_more && note("Only the latest are listed. Find the others by their player's name."),
    heading("Players"),
    table(players, "No player is removed or banned.", [
      ...PLAYER_COLUMNS,
      { heading: "Change", kind: "action", cell: (it) => playerButtons(it)[0] },
    ]),
    heading("Runs"),
    table(runs, "No run has been removed by itself.", [
      { heading: "Player", cell: (it) => playerLink(it.player, it.name) },
      ...RUN_COLUMNS,
    ]),
  ];
}
