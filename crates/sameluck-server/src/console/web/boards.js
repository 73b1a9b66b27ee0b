// The list of boards, and one board with the runs on it that deserve a look.

import { get } from "./api.js";
import { runButton } from "./changes.js";
import {
  controls,
  counted,
  element,
  failure,
  figure,
  heading,
  link,
  nextPage,
  note,
  playerLink,
  present,
  table,
  time,
  title,
} from "./dom.js";

/** @import { Board, Run } from "./api.js" */
/** @import { Page } from "./main.js" */
/**
 * @typedef {{ rank: number, name: string, score: number, run: number, player: number, at: string }} Row
 * @typedef {{ run: Run, repeats: { run: Run, percent: number } | null, presses_a_second: number | null }} Suspect
 * @typedef {{ examined: number, is_done: boolean, can_go_deeper: boolean, suspects: Suspect[] }} Findings
 */

/** @type {Page} */
export async function boardsPage({ query }) {
  /** @type {{ rows: Board[], next: number | null }} */
  const { rows, next } = await get("boards", query);
  return [
    title("Boards"),
    note("Every period that has opened, the latest first."),
    table(rows, "No board has opened yet.", [
      { heading: "Board", cell: (it) => link(`boards/${it.id}`, `${it.game} ${it.period}`) },
      { heading: "State", cell: (it) => (it.is_open ? "open" : "closed") },
      { heading: "Version", kind: "number", cell: (it) => `${it.version}` },
      { heading: "Players", kind: "number", cell: (it) => figure(it.players) },
    ]),
    nextPage("boards", next),
  ];
}

/** @type {Page} */
export async function boardPage({ id, query }) {
  /** @type {{ board: Board, rows: Row[], next: string | null }} */
  const { board, rows, next } = await get(`boards/${id}`, query);
  const suspects = element("section", { className: "suspects" });
  suspects.append(heading("Worth a look"), note("Comparing runs…"));
  showSuspects(suspects, id, 1);
  const state = board.is_open ? "Open" : "Closed";
  return [
    title(`${board.game} ${board.period}`),
    note(`${state}, on version ${board.version}, with ${counted(board.players, "player")}.`),
    suspects,
    heading("Ranking"),
    table(rows, "Nobody is on this board.", [
      { heading: "Rank", kind: "number", cell: (it) => figure(it.rank) },
      { heading: "Player", cell: (it) => playerLink(it.player, it.name) },
      { heading: "Score", kind: "number", cell: (it) => figure(it.score) },
      { heading: "Sent", kind: "minor", cell: (it) => time(it.at) },
      { heading: "Run", kind: "action", cell: (it) => link(`runs/${it.run}`, "Watch") },
      {
        heading: "Change",
        kind: "action minor",
        cell: (it) => runButton({ id: it.run, state: "best" }),
      },
    ]),
    nextPage(`boards/${id}`, next),
  ];
}

/**
 * The console examines runs for a moment at each request, so this asks until it is done or the
 * operator has left the page.
 * @param {HTMLElement} section
 * @param {string} board
 * @param {number} depth
 */
async function showSuspects(section, board, depth) {
  /** @param {...import("./dom.js").Child} children */
  const fill = (...children) =>
    section.replaceChildren(heading("Worth a look"), ...present(children));
  const goDeeper = () => {
    deeper.disabled = true;
    showSuspects(section, board, depth + 1);
  };
  const deeper = element("button", { onclick: goDeeper }, "Compare more runs");
  try {
    /** @type {Findings} */
    let findings;
    do {
      findings = await get(`boards/${board}/suspects`, { depth: `${depth}` });
      const compared = counted(findings.examined, "run");
      fill(
        note(findings.is_done ? `Compared ${compared}, the best and the latest.` : `${compared}…`),
        (findings.is_done || findings.suspects.length > 0) && suspectsTable(findings.suspects),
        findings.is_done && findings.can_go_deeper && controls(deeper),
      );
    } while (!findings.is_done && section.isConnected);
  } catch (error) {
    fill(failure(error));
  }
}

/** @param {Suspect[]} suspects */
function suspectsTable(suspects) {
  return table(suspects, "None nearly repeats another's, or is faster than a hand.", [
    { heading: "Player", cell: ({ run }) => playerLink(run.player, run.name) },
    { heading: "Score", kind: "number minor", cell: ({ run }) => figure(run.score) },
    { heading: "Why", cell: describeFinding },
    { heading: "Run", kind: "action", cell: ({ run }) => link(`runs/${run.id}`, "Watch") },
  ]);
}

/** @param {Suspect} suspect */
function describeFinding({ repeats, presses_a_second }) {
  const copy =
    repeats &&
    element(
      "div",
      {},
      `Near copy: ${repeats.percent}% like `,
      link(`runs/${repeats.run.id}`, "an earlier run"),
      " of ",
      playerLink(repeats.run.player, repeats.run.name),
    );
  const speed =
    presses_a_second !== null && `Faster than a hand: ${presses_a_second} presses a second`;
  return element("div", {}, copy, speed);
}
