// Any board of any game, in any period.

import { byId, h } from "./dom.js";
import { boardTabs, CHALLENGES, GAMES, tab, tellUnknown } from "./games.js";
import { showBoard } from "./leaderboard.js";
import { addressed, longName, queryOf, shifted, wordsOf } from "./periods.js";
import { client, describe } from "./server.js";

/** @import { Challenge } from "/sameluck/client.js" */

const { game = CHALLENGES[0], board, period: asked, run } = addressed();
const field = byId("date", HTMLInputElement);

/** Whether `period` is a real one of the same kind as the open one, and not later. @type {(period: string, open: string) => boolean} */
function hasBegun(period, open) {
  try {
    const isAlike =
      period.replace(/\d+/g, "") === open.replace(/\d+/g, "") && shifted(period, 0) === period;
    return isAlike && period.localeCompare(open, "en", { numeric: true }) <= 0;
  } catch {
    return false;
  }
}

/** @param {{period: string, showsReplays: boolean, challenge?: Challenge}} shown */
function showNote({ period, showsReplays, challenge }) {
  const { unit } = wordsOf(period);
  const sharedRun = period === asked && GAMES.has(game) && challenge && run;
  const href = `replay?${queryOf(game, { board, period }, run)}`;
  const later = `The shared run can be watched here once this ${unit} has closed.`;
  byId("shared").replaceChildren(
    !sharedRun ? "" : showsReplays ? h("a.button", { href }, "Watch the shared run") : later,
  );
  byId("shared").hidden = !sharedRun;
  byId("note").textContent =
    challenge && !showsReplays ? `Others’ replays open once the ${unit} has closed.` : "";
}

async function start() {
  const served = (await client.games()).map(({ id }) => id);
  const ids = [...CHALLENGES, ...served.filter((id) => !GAMES.has(id))];
  if (!served.includes(game)) {
    byId("challenges").replaceChildren(...ids.map((id) => tab(id, `boards?game=${id}`, false)));
    byId("day").closest("section")?.remove();
    return tellUnknown(game, "game");
  }
  const [{ period: open }, boards] = await Promise.all([
    client.challenge(game, board),
    client.boards(game),
  ]);
  const { open: openTitle, unit } = wordsOf(open);
  let period = open;

  /** @param {string | undefined} wanted Anything but a period that has begun shows the open one. */
  const show = (wanted) => {
    period = wanted && hasBegun(wanted, open) ? wanted : open;
    if (unit === "day" && field.value !== period) field.value = period;
    history.replaceState(
      null,
      "",
      `boards?${queryOf(game, { board, period }, period === asked ? run : undefined)}`,
    );
    /** @param {string} id */
    const address = (id) =>
      `boards?${board === "daily" ? queryOf(id, { board, period }) : new URLSearchParams({ game: id })}`;
    byId("challenges").replaceChildren(...ids.map((id) => tab(id, address(id), id === game)));
    byId("day").textContent = period === open ? openTitle : longName(period);
    byId("later").toggleAttribute("disabled", period === open);
    showBoard(game, { board, period });
  };
  byId("boards").replaceChildren(...boardTabs("boards", game, boards, board));
  Object.assign(field, { max: open, hidden: unit !== "day" });
  // A date that is half typed is left alone.
  field.onchange = () => field.value && field.validity.valid && show(field.value);
  for (const [id, count, word] of /** @type {const} */ ([
    ["earlier", -1, "before"],
    ["later", 1, "after"],
  ])) {
    byId(id).onclick = () => show(shifted(period, count));
    byId(id).setAttribute("aria-label", `The ${unit} ${word}`);
  }
  show(asked);
}

byId("board").addEventListener("sameluck-board", (event) =>
  showNote(/** @type {CustomEvent} */ (event).detail),
);
start().catch((error) => {
  byId("note").textContent = `The board could not be loaded. ${describe(error)}`;
});
