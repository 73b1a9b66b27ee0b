import { h } from "./dom.js";
import { GAMES } from "./games.js";
import { ownRun, ownRunLink, playerName } from "./player.js";
import { client, describe } from "./server.js";

/** @import { BoardPage } from "/sameluck/client.js" */
/** @typedef {{game: string, date: string, isToday: boolean, rows: number}} Board */

/** Only the latest request may draw. */
let latest = 0;

/**
 * Shows a day's board from its top, with a button for more.
 * @param {HTMLElement} place
 * @param {Board} board
 */
export function showBoard(place, board) {
  const request = ++latest;
  /** @type {BoardPage["scores"]} */
  const entries = [];

  /** @param {string} [after] */
  async function showPage(after) {
    try {
      const page = await client.board(board.game, board.date, { limit: board.rows, after });
      if (request !== latest) return;
      entries.push(...page.scores);
      const onclick = () => {
        more.toggleAttribute("disabled");
        showPage(page.next ?? undefined);
      };
      const more = h("button.quiet", { onclick }, "Show more");
      const nobody = board.isToday
        ? "Nobody has played yet. The top spot is free."
        : "Nobody played on this day.";
      place.replaceChildren(entries.length ? table(entries, board) : h("p.empty", {}, nobody));
      if (page.next) place.append(more);
    } catch (error) {
      if (request !== latest) return;
      place.replaceChildren(h("p.empty", {}, `The board could not be loaded. ${describe(error)}`));
    }
  }
  return showPage();
}

/** @type {(entries: BoardPage["scores"], board: Board) => HTMLElement} */
function table(entries, board) {
  const own = ownRun(board.game);
  const links = entries.map(({ name, score, run }) => {
    if (!GAMES.has(board.game)) return undefined;
    const isOwn = own?.date === board.date && own.name === name && own.score === score;
    if (board.isToday) return isOwn ? ownRunLink(board.game) : undefined;
    const query = new URLSearchParams({ game: board.game, date: board.date, run: `${run}` });
    return `/replay?${query}`;
  });
  const hasLinks = links.some(Boolean);
  const rows = entries.map(({ rank, name, score }, index) => {
    const href = links[index];
    const watch = href ? h("a", { href, "aria-label": `Watch ${name}`, title: "Watch" }) : "";
    return h(
      name === playerName() ? "tr.own" : "tr",
      {},
      h("td", {}, `${rank}`),
      // In <bdi>, a right-to-left name cannot reorder its neighbours.
      h("td", {}, h("bdi", {}, name)),
      h("td.number", {}, `${score}`),
      hasLinks ? h("td.watch", {}, watch) : "",
    );
  });
  const head = h(
    "tr",
    {},
    h("th.rank", { scope: "col" }, "Rank"),
    h("th", { scope: "col" }, "Name"),
    h("th.number", { scope: "col" }, GAMES.get(board.game)?.column ?? "Score"),
    hasLinks ? h("th.watch", { scope: "col" }, h("span.unseen", {}, "Replay")) : "",
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...rows));
}
