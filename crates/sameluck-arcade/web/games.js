// The games that have an element, and how the site speaks of them.

import { h } from "./dom.js";
import { boardTitle, byPeriod } from "./periods.js";

/** @import { NamedBoard } from "/sameluck/client/types.js" */
/** @import { GameElement } from "/sameluck/arcade/shell/element.js" */
/** @import { Replay } from "/sameluck/index.js" */

/** @type {(count: number, one: string, many: string) => string} */
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/** @param {number} net */
const credits = (net) =>
  net ? `${net > 0 ? "won" : "lost"} ${counted(Math.abs(net), "credit", "credits")}` : "broke even";

/**
 * A game with a `column`, the heading of its scores, is a daily challenge.
 * @type {Map<string, {title: string, blurb: string, result: (score: number) => string, column?: string}>}
 */
export const GAMES = new Map(
  Object.entries({
    snake: {
      title: "Snake",
      blurb: "Eat fruit to a tune that the seed composes.",
      result: (score) => `${score} fruit`,
      column: "Fruit",
    },
    guess: {
      title: "Guess",
      blurb: "Find the number in as few tries as you can.",
      result: (score) => counted(score, "guess", "guesses"),
      column: "Guesses",
    },
    memory: {
      title: "Memory",
      blurb: "Twelve pairs, in as few moves as you can.",
      result: (score) => `${score} moves`,
      column: "Moves",
    },
    "crazy-eights": {
      title: "Crazy Eights",
      blurb: "Shed your cards before the bots do.",
      result: credits,
    },
    roulette: { title: "Roulette", blurb: "Two wheels, and every usual bet.", result: credits },
    blackjack: { title: "Blackjack", blurb: "Hit, stand, double or split.", result: credits },
    craps: { title: "Craps", blurb: "Roll with the pass line, or against it.", result: credits },
    slots: { title: "Slots", blurb: "Three reels, with their odds on show.", result: credits },
  }),
);

export const CHALLENGES = [...GAMES].filter(([, game]) => game.column).map(([id]) => id);

/** Such as `Snake: 12 fruit`. @type {(id: string, score: number) => string} */
export const resultOf = (id, score) => `${GAMES.get(id)?.title}: ${GAMES.get(id)?.result(score)}`;

/** The address that plays a replay's game afresh. @param {Replay} replay */
export function seedLink({ game, seed, options }) {
  const values = Object.entries({ seed, ...options });
  const pairs = values.map(([name, value]) => [`${game}.${name}`, `${value}`]);
  return `play?${new URLSearchParams([["game", game], ...pairs])}`;
}

/** A new element, not yet in the page. @param {string} id One of `GAMES`. */
export async function createGame(id) {
  await import(`./sameluck/elements/${id}.js`);
  return /** @type {GameElement} */ (document.createElement(`sameluck-${id}`));
}

/** @param {string} id */
const picture = (id) => h("img", { src: `pictures/${id}.svg`, alt: "", width: 160, height: 100 });

/** A card for each game, for a `ul.shelf`. */
export const shelf = () =>
  Array.from(GAMES, ([id, { title, blurb }]) => {
    const words = [h("b", {}, title), h("span.muted", {}, blurb)];
    return h("li", {}, h("a", { href: `play?game=${id}` }, picture(id), ...words));
  });

/**
 * A link for a `nav.tabs`.
 * @type {(id: string, href: string, isCurrent: boolean) => HTMLElement}
 */
export const tab = (id, href, isCurrent) =>
  h(
    "a",
    { href, "aria-current": isCurrent && "page" },
    GAMES.has(id) ? picture(id) : "",
    GAMES.get(id)?.title ?? id,
  );

/**
 * The links for a `nav.periods`, if the game has several boards.
 * @type {(page: string, game: string, boards: NamedBoard[], current: string) => HTMLElement[]}
 */
export function boardTabs(page, game, boards, current) {
  /** @param {NamedBoard} board */
  const link = (board) => {
    const href = `${page}?${new URLSearchParams({ game, ...(board.name !== "daily" && { board: board.name }) })}`;
    return h(
      "a",
      { href, "aria-current": board.name === current && "page" },
      boardTitle(board, boards),
    );
  };
  return boards.length > 1 ? [...boards].sort(byPeriod).map(link) : [];
}
