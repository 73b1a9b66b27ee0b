// The words around the game: which challenge it is, and how much time is left.

import { byId } from "../dom.js";
import { longName, shortName, wordsOf } from "../periods.js";

/** @import { ChallengePage } from "./main.js" */

/**
 * Whether the challenge that is played has given way to a newer one.
 * @param {ChallengePage} page
 */
export const isSuperseded = ({ challenge, open }) =>
  challenge.period !== open.period || Date.parse(challenge.closes_at ?? "") <= Date.now();

/**
 * Such as "number 12 of 340 today".
 * @type {(page: ChallengePage, rank: number, players?: number) => string}
 */
export function placeInWords(page, rank, players = 1) {
  const { period } = page.challenge;
  const when = isSuperseded(page) ? `for ${shortName(period)}` : wordsOf(period).during;
  return `number ${rank}${players > 1 ? ` of ${players}` : ""} ${when}`;
}

/** @param {ChallengePage} page */
export function showHeading(page) {
  const { board, period, dealt } = page.challenge;
  const { owner, past } = wordsOf(period);
  const openTitle = board === "daily" ? "Today’s challenges" : `${owner} challenge`;
  const isEarlier = isSuperseded(page);
  byId("title").textContent = isEarlier ? "An earlier challenge" : openTitle;
  byId("board-title").textContent = isEarlier
    ? `The board for ${shortName(period)}`
    : `${owner} board`;
  byId("date").textContent = longName(period);
  byId("countdown").textContent = countdownOf(page);
  byId("rules").textContent = dealt
    ? "The server deals this game and keeps its secret. You have one attempt."
    : "Everyone gets the same seed. Play as often as you like; your best counts.";
  const query = new URLSearchParams({ game: page.id, ...(board !== "daily" && { board }) });
  byId("past").textContent = past;
  byId("past").setAttribute("href", `boards?${query}`);
}

/** @param {ChallengePage} page */
function countdownOf(page) {
  if (isSuperseded(page)) return "New challenges are out";
  const closing = page.challenge.closes_at;
  if (!closing) return "";
  const minutes = Math.ceil((Date.parse(closing) - Date.now()) / 60_000);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (days > 1) return `Next in ${days} days`;
  return `Next in ${hours ? `${hours} h ` : ""}${minutes % 60} min`;
}
