import { BoardElement } from "/sameluck/elements/board.js";
import { byId, h } from "./dom.js";
import { GAMES } from "./games.js";
import { queryOf } from "./periods.js";
import { guest, outbox, ownRun } from "./player.js";

/** @import { Place } from "./periods.js" */

/**
 * Shows a board in the page's `#board`, with a link to each run that can be watched.
 * @type {(game: string, place: Place) => BoardElement}
 */
export function showBoard(game, place) {
  const element = byId("board", BoardElement);
  for (const [name, value] of Object.entries({ game, board: place.board, period: place.period }))
    element.setAttribute(name, value);
  element.outbox = outbox;
  element.token = guest.token;
  element.texts = {
    score: GAMES.get(game)?.column ?? "Score",
    waiting: "Your run is kept until you give a name.",
  };
  element.rowAction = ({ name, score, run }, { isOwn, showsReplays }) => {
    if (!GAMES.has(game) || !(showsReplays || (isOwn && ownRun(game, place, score))))
      return undefined;
    return h("a", {
      part: "watch",
      href: `replay?${queryOf(game, place, run)}`,
      "aria-label": `Watch ${name}`,
      title: "Watch",
    });
  };
  return element;
}
