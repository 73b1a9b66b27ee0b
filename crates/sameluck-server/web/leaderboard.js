import { byId } from "./dom.js";

/** @import { BoardPage, Client } from "/sameluck/index.js" */

const PAGE_ROWS = 12;

/** Only the latest request may draw. */
let latest = 0;

/**
 * Shows a day's board from its top, or adds the page that follows `after`.
 * @param {Client} client
 * @param {{game: string, date: string, name: string}} board `name` is the player's own.
 * @param {string} [after]
 */
export async function showBoard(client, board, after) {
  const [request, rows, more] = [++latest, byId("board-rows"), byId("board-more")];
  const page = await client
    .board(board.game, board.date, { limit: PAGE_ROWS, after })
    .catch(() => null);
  if (request !== latest) return;
  if (!page) {
    byId("board-note").textContent = "The board could not be loaded.";
    return;
  }
  if (!after) rows.replaceChildren();
  rows.append(...page.scores.map((entry) => row(entry, entry.name === board.name)));
  const isEmpty = rows.childElementCount === 0;
  byId("board").hidden = isEmpty;
  byId("board-note").textContent = isEmpty ? "Nobody has played yet. The top spot is free." : "";
  more.hidden = !page.next;
  more.onclick = () => showBoard(client, board, page.next ?? undefined);
}

/**
 * @param {BoardPage["scores"][number]} entry
 * @param {boolean} isOwn
 */
function row({ rank, name, score }, isOwn) {
  const element = document.createElement("tr");
  element.classList.toggle("own", isOwn);
  element.insertCell().textContent = String(rank);
  // In <bdi>, a right-to-left name cannot reorder its neighbours.
  element.insertCell().append(Object.assign(document.createElement("bdi"), { textContent: name }));
  Object.assign(element.insertCell(), { textContent: String(score), className: "number" });
  return element;
}
