// The words around the game: which challenge it is, and how much time is left.

import { byId } from "../dom.js";
import { longName, shortName, wordsOf } from "../periods.js";

/** @import { Sitting } from "./main.js" */

/** Whether the challenge that is played has given way to a newer one. @param {Sitting} sitting */
export const hasTurned = ({ challenge, open }) =>
  challenge.period !== open.period || Date.parse(challenge.closes_at ?? "") <= Date.now();

/** Such as "number 12 of 340 today". @type {(sitting: Sitting, rank: number, players?: number) => string} */
export function placeInWords(sitting, rank, players = 1) {
  const { period } = sitting.challenge;
  const when = hasTurned(sitting) ? `for ${shortName(period)}` : wordsOf(period).during;
  return `number ${rank}${players > 1 ? ` of ${players}` : ""} ${when}`;
}

/** @param {Sitting} sitting */
export function showHeading(sitting) {
  const { board, period, dealt } = sitting.challenge;
  const { owner, past } = wordsOf(period);
  const openTitle = board === "daily" ? "Today’s challenges" : `${owner} challenge`;
  const isEarlier = hasTurned(sitting);
  byId("title").textContent = isEarlier ? "An earlier challenge" : openTitle;
  byId("board-title").textContent = isEarlier
    ? `The board for ${shortName(period)}`
    : `${owner} board`;
  byId("date").textContent = longName(period);
  byId("countdown").textContent = countdownOf(sitting);
  byId("rules").textContent = dealt
    ? "The server deals this game and keeps its secret. You have one attempt."
    : "Everyone gets the same seed. Play as often as you like; your best counts.";
  const query = new URLSearchParams({ game: sitting.id, ...(board !== "daily" && { board }) });
  byId("past").textContent = past;
  byId("past").setAttribute("href", `boards?${query}`);
}

/** @param {Sitting} sitting */
function countdownOf(sitting) {
  if (hasTurned(sitting)) return "New challenges are out";
  const closing = sitting.challenge.closes_at;
  if (!closing) return "";
  const minutes = Math.ceil((Date.parse(closing) - Date.now()) / 60_000);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (days > 1) return `Next in ${days} days`;
  return `Next in ${hours ? `${hours} h ` : ""}${minutes % 60} min`;
}
