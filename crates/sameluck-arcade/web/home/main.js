// The open challenges: one of them to play, its board, and the time to the next.

import { isRefusal } from "/sameluck/client/request.js";
import { byId, h } from "../dom.js";
import { boardTabs, CHALLENGES, createGame, shelf, tab } from "../games.js";
import { showBoard } from "../leaderboard.js";
import { endLoading, reloadButton, tellUnknown } from "../notices.js";
import { addressed } from "../periods.js";
import { guest, outbox } from "../player.js";
import { client, describe } from "../server.js";
import { askForName, hideCard, offerRename, shareChoices, showCard } from "./card.js";
import { playDealt } from "./dealt.js";
import { isSuperseded, showHeading } from "./heading.js";
import { playSeeded } from "./seeded.js";

/** @import { BoardRow, Challenge } from "/sameluck/client.js" */
/** @import { GameElement } from "/sameluck/arcade/shell/element.js" */

/**
 * One game on this page.
 * @typedef {object} ChallengePage
 * @property {string} id
 * @property {GameElement} game
 * @property {Challenge} open The board's open challenge.
 * @property {Challenge} challenge The one that is played. A resumed game may be of an earlier one.
 * @property {(challenge: Challenge) => void} present Shows that challenge's heading and board.
 * @property {() => void} restart
 * @property {() => void} refreshBoard
 */

const RETRY_MS = 3000;
const PERIOD_CHECK_MS = 20_000;

const asked = addressed();
const id = CHALLENGES.includes(asked.game) ? asked.game : CHALLENGES[0];
/** @type {ChallengePage | undefined} */
let page;

async function start() {
  try {
    const [boards, game] = await Promise.all([client.boards(id), createGame(id)]);
    const board = boards.some(({ name }) => name === asked.board) ? asked.board : "daily";
    const open = await client.challenge(id, board);
    const isAgain = page !== undefined;
    page = pageOf(game, open);
    byId("boards").replaceChildren(...boardTabs("./", id, boards, board));
    byId("apart").hidden = boards.length < 2;
    hideCard();
    game.setAttribute("init-intro", "false");
    await (open.dealt ? playDealt : playSeeded)(page);
    byId("game").replaceChildren(game);
    if (isAgain) game.focus();
    else if (byId("overlay").hidden && isNameAwaited()) offerToSendEarlier();
  } catch (error) {
    page?.present(page.challenge);
    if (isRefusal(error) && error.status === 403) {
      showCard("You cannot enter this challenge", describe(error));
    } else {
      showCard("Today’s game could not be loaded", describe(error), [reloadButton()]);
      setTimeout(start, RETRY_MS);
    }
  }
  endLoading();
}

/** @type {(game: GameElement, open: Challenge) => ChallengePage} */
function pageOf(game, open) {
  return {
    id,
    game,
    open,
    challenge: open,
    present(challenge) {
      this.challenge = challenge;
      const board = showBoard(id, challenge);
      this.refreshBoard = () => board.refresh();
      showHeading(this);
    },
    restart: start,
    refreshBoard() {},
  };
}

const isNameAwaited = () =>
  !guest.name() && outbox.runs().some(({ status }) => status === "waiting");

function offerToSendEarlier() {
  showCard("You have a run to send", "", [h("button.quiet", { onclick: hideCard }, "Later")]);
  askForName({ label: "Submit", failure: "Your run is kept." }, async (name) => {
    await guest.signIn(name);
    outbox.flush();
    hideCard();
  });
}

/**
 * A player who is on the board can share and rename at any time.
 * @param {BoardRow | undefined} own
 */
function showOwnChoices(own) {
  if (!page || !own) return byId("own-choices").replaceChildren();
  const { challenge, refreshBoard } = page;
  const rename = () => {
    showCard("Your name", "", [h("button.quiet", { onclick: hideCard }, "Close")]);
    offerRename(() => {
      refreshBoard();
      hideCard();
    });
  };
  byId("own-choices").replaceChildren(
    ...shareChoices(id, challenge, { best: own.score, rank: own.rank, run: own.run }),
    h("button.quiet", { type: "button", onclick: rename }, "Rename"),
  );
}

/** A page that was left open overnight moves on to the new period, unless a game has begun. */
async function moveOn() {
  const current = page;
  if (!current) return;
  showHeading(current);
  if (!isSuperseded(current)) return;
  current.open = await client.challenge(id, current.open.board).catch(() => current.open);
  if (current.open.period !== current.challenge.period && !current.game.frame?.step) start();
}

byId("board").addEventListener("sameluck-board", (event) =>
  showOwnChoices(/** @type {CustomEvent} */ (event).detail.own),
);
byId("challenges").append(...CHALLENGES.map((each) => tab(each, `./?game=${each}`, each === id)));
if (asked.game && asked.game !== id) tellUnknown(asked.game, "daily challenge");
byId("shelf").append(...shelf());
setInterval(moveOn, PERIOD_CHECK_MS);
start();
