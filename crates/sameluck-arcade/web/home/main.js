// Today's challenges: one of them to play, its board, and the time to the next.

import { byId } from "../dom.js";
import { CHALLENGES, createGame, shelf, tab } from "../games.js";
import { showBoard } from "../leaderboard.js";
import { client, describe, longDate } from "../server.js";
import { hideCard, showCard } from "./card.js";
import { playDealt } from "./dealt.js";
import { playSeeded } from "./seeded.js";

/** @import { Daily } from "/sameluck/client.js" */
/** @import { GameElement } from "/sameluck/elements/shell/element.js" */
/** @typedef {{id: string, daily: Daily, game: GameElement, restart: () => void, refreshBoard: () => void}} Challenge */

const RETRY_MS = 3000;

const asked = new URLSearchParams(location.search).get("game") ?? "";
const id = CHALLENGES.includes(asked) ? asked : CHALLENGES[0];
/** @type {Challenge | undefined} */
let challenge;

async function start() {
  try {
    const [daily, game] = await Promise.all([client.daily(id), createGame(id)]);
    const board = { game: id, date: daily.date, isToday: true, rows: 10 };
    const refreshBoard = () => showBoard(byId("board"), board);
    const isAgain = !!challenge;
    challenge = { id, daily, game, restart: start, refreshBoard };
    byId("date").textContent = longDate(daily.date);
    byId("rules").textContent = daily.dealt
      ? "The server deals this game and keeps its secret. You have one attempt."
      : "Everyone gets the same seed. Play as often as you like; your best counts.";
    showCountdown();
    refreshBoard();
    hideCard();
    game.setAttribute("init-intro", "false");
    await (daily.dealt ? playDealt : playSeeded)(challenge);
    byId("game").replaceChildren(game);
    if (isAgain) game.focus();
  } catch (error) {
    showCard("Today’s game could not be loaded", describe(error));
    setTimeout(start, RETRY_MS);
  }
}

function showCountdown() {
  if (!challenge) return;
  const minutes = Math.ceil((Date.parse(challenge.daily.closes_at) - Date.now()) / 60_000);
  const left = `${minutes >= 60 ? `${Math.floor(minutes / 60)} h ` : ""}${minutes % 60} min`;
  byId("countdown").textContent = minutes > 0 ? `Next in ${left}` : "New challenges are out";
  return minutes;
}

/** A page that was left open overnight moves on to the new day, unless a game has begun. */
async function moveOn() {
  if ((showCountdown() ?? 1) > 0) return;
  const daily = await client.daily(id).catch(() => undefined);
  if (daily && daily.date !== challenge?.daily.date && !challenge?.game.frame?.step) start();
}

byId("challenges").append(...CHALLENGES.map((each) => tab(each, `/?game=${each}`, each === id)));
byId("past").setAttribute("href", `/boards?game=${id}`);
byId("shelf").append(...shelf());
setInterval(moveOn, 20_000);
start();
