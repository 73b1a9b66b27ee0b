// The open challenges: one of them to play, its board, and the time to the next.

import { byId, h } from "../dom.js";
import { boardTabs, CHALLENGES, createGame, shelf, tab, tellUnknown } from "../games.js";
import { showBoard } from "../leaderboard.js";
import { addressed, longName, wordsOf } from "../periods.js";
import { guest, outbox } from "../player.js";
import { client, describe } from "../server.js";
import { askForName, hideCard, showCard } from "./card.js";
import { playDealt } from "./dealt.js";
import { playSeeded } from "./seeded.js";

/** @import { Challenge } from "/sameluck/client.js" */
/** @import { GameElement } from "/sameluck/elements/shell/element.js" */
/** @typedef {{id: string, challenge: Challenge, game: GameElement, restart: () => void, refreshBoard: () => void}} Sitting */

const RETRY_MS = 3000;

const asked = addressed();
const id = CHALLENGES.includes(asked.game) ? asked.game : CHALLENGES[0];
/** @type {Sitting | undefined} */
let sitting;

async function start() {
  try {
    const [boards, game] = await Promise.all([client.boards(id), createGame(id)]);
    const board = boards.some(({ name }) => name === asked.board) ? asked.board : "daily";
    const challenge = await client.challenge(id, board);
    const [isAgain, element] = [!!sitting, showBoard(id, challenge)];
    sitting = { id, challenge, game, restart: start, refreshBoard: () => element.refresh() };
    byId("boards").replaceChildren(...boardTabs("./", id, boards, board));
    introduce(challenge);
    hideCard();
    game.setAttribute("init-intro", "false");
    await (challenge.dealt ? playDealt : playSeeded)(sitting);
    byId("game").replaceChildren(game);
    if (isAgain) game.focus();
    else if (byId("overlay").hidden && !guest.name() && outbox.runs().length) offerToSendEarlier();
  } catch (error) {
    showCard("Today’s game could not be loaded", describe(error));
    setTimeout(start, RETRY_MS);
  }
}

/** @param {Challenge} challenge */
function introduce({ board, period, dealt }) {
  const { owner, unit } = wordsOf(period);
  byId("title").textContent = board === "daily" ? "Today’s challenges" : `${owner} challenge`;
  byId("date").textContent = longName(period);
  byId("board-title").textContent = `${owner} board`;
  byId("rules").textContent = dealt
    ? "The server deals this game and keeps its secret. You have one attempt."
    : "Everyone gets the same seed. Play as often as you like; your best counts.";
  byId("past").textContent = `Past ${unit}s`;
  byId("past").setAttribute(
    "href",
    `boards?${new URLSearchParams({ game: id, ...(board !== "daily" && { board }) })}`,
  );
  showCountdown();
}

function offerToSendEarlier() {
  showCard("You have a run to send", "", [h("button.quiet", { onclick: hideCard }, "Later")]);
  askForName({ label: "Submit", failure: "Your run is kept." }, async (name) => {
    await guest.signIn(name);
    outbox.flush();
    hideCard();
  });
}

function showCountdown() {
  const closing = sitting?.challenge.closes_at;
  if (!closing) return;
  const minutes = Math.ceil((Date.parse(closing) - Date.now()) / 60_000);
  const [days, hours] = [Math.floor(minutes / 1440), Math.floor(minutes / 60)];
  const left = days > 1 ? `${days} days` : `${hours ? `${hours} h ` : ""}${minutes % 60} min`;
  byId("countdown").textContent = minutes > 0 ? `Next in ${left}` : "New challenges are out";
  return minutes;
}

/** A page that was left open overnight moves on to the new period, unless a game has begun. */
async function moveOn() {
  if ((showCountdown() ?? 1) > 0) return;
  const open = await client.challenge(id, sitting?.challenge.board).catch(() => undefined);
  if (open && open.period !== sitting?.challenge.period && !sitting?.game.frame?.step) start();
}

byId("challenges").append(...CHALLENGES.map((each) => tab(each, `./?game=${each}`, each === id)));
if (asked.game && asked.game !== id) tellUnknown(asked.game, "daily challenge");
byId("shelf").append(...shelf());
setInterval(moveOn, 20_000);
start();
