// Any board of any game, in any period.

import { isRefusal } from "/sameluck/client/request.js";
import { rankInWords } from "/sameluck/elements/board/texts.js";
import { byId, h } from "./dom.js";
import { boardTabs, CHALLENGES, GAMES, tab } from "./games.js";
import { showBoard } from "./leaderboard.js";
import { endLoading, reloadButton, tell, tellUnknown } from "./notices.js";
import { addressed, longName, queryOf, shifted, withoutVersion, wordsOf } from "./periods.js";
import { client, describe } from "./server.js";

/** @import { Challenge } from "/sameluck/client.js" */

const { game = CHALLENGES[0], board, period: asked, run } = addressed();
const field = byId("date", HTMLInputElement);

/**
 * Whether this is a real period of the same kind as the open one, and not later.
 * @type {(name: string, open: string) => boolean}
 */
function hasBegun(name, open) {
  const period = withoutVersion(name);
  try {
    const isAlike =
      period.replace(/\d+/g, "") === open.replace(/\d+/g, "") && shifted(period, 0) === period;
    return isAlike && period.localeCompare(open, "en", { numeric: true }) <= 0;
  } catch {
    return false;
  }
}

/** @typedef {{period: string, showsReplays: boolean, challenge?: Challenge}} Shown */

/** @param {Shown} shown */
function showNote({ period, showsReplays, challenge }) {
  byId("note").textContent =
    challenge && !showsReplays ? `Others’ replays open once ${wordsOf(period).end}.` : "";
}

/** Says whose run the address names, and leads to it. @param {Shown} shown */
async function showSharedRun({ period, showsReplays }) {
  if (!run || period !== asked) return;
  const place = { board, period };
  const box = byId("shared");
  try {
    const { scores, players } = await client.board(game, place, { run });
    const [row] = scores;
    const result = GAMES.get(game)?.result(row.score) ?? `a score of ${row.score}`;
    const standing = `is ${rankInWords(row.rank, "en")} of ${players}, with ${result}.`;
    const href = `replay?${queryOf(game, place, run)}`;
    const later = `The shared run can be watched here once ${wordsOf(period).end}.`;
    box.replaceChildren(
      h("p", {}, h("b", {}, h("bdi", {}, row.name)), ` ${standing}`),
      showsReplays
        ? h("a.button.quiet", { href }, "Watch the shared run")
        : h("p.muted", {}, later),
    );
  } catch (error) {
    const text = isRefusal(error)
      ? "The shared run is not on this board. It may have been removed, or the link was cut short."
      : `The shared run could not be loaded. ${describe(error)}`;
    box.replaceChildren(h("p.failed", {}, text));
  }
  box.hidden = addressed().period !== period;
}

/**
 * Leads to playing a board's challenge, or to the nearest thing if it has closed.
 * @type {(period: string, open: string) => void}
 */
function showWaysToPlay(period, open) {
  if (!CHALLENGES.includes(game)) return;
  const href = `./?${new URLSearchParams({ game, ...(board !== "daily" && { board }) })}`;
  const challenge = `${wordsOf(open).owner.toLowerCase()} challenge`;
  byId("ways").replaceChildren(
    h("a.button", { href }, `Play ${challenge}`),
    period === open ? "" : h("span.muted.small", {}, "This one has closed."),
  );
}

async function start() {
  const served = (await client.games()).map(({ id }) => id);
  const ids = [...CHALLENGES, ...served.filter((id) => !GAMES.has(id))];
  if (!served.includes(game)) {
    byId("challenges").replaceChildren(...ids.map((id) => tab(id, `boards?game=${id}`, false)));
    return tellUnknown(game, "game");
  }
  const [{ period: open }, boards] = await Promise.all([
    client.challenge(game, board),
    client.boards(game),
  ]);
  const { open: openTitle, unit } = wordsOf(open);
  const isForever = open.startsWith("v");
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
    const pastTitle = isForever ? "All time, under earlier rules" : longName(period);
    byId("day").textContent = period === open ? openTitle : pastTitle;
    byId("shared").hidden = true;
    showWaysToPlay(period, open);
    // An all-time board has a past only if the rules have had earlier versions.
    byId("earlier").toggleAttribute("disabled", isForever && shifted(period, -1) === "v0");
    byId("later").toggleAttribute("disabled", period === open);
    showBoard(game, { board, period });
  };
  byId("boards").replaceChildren(...boardTabs("boards", game, boards, board));
  byId("apart").hidden = boards.length < 2;
  byId("paging").hidden = isForever && shifted(open, -1) === "v0";
  byId("panel").hidden = false;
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

byId("board").addEventListener("sameluck-board", (event) => {
  const shown = /** @type {CustomEvent} */ (event).detail;
  showNote(shown);
  showSharedRun(shown);
});
start()
  .catch((error) => tell(`The board could not be loaded. ${describe(error)} `, reloadButton()))
  .finally(endLoading);
