// A challenge that the server deals. The page never has its seed, and sends one action at a time.

import { load, store } from "/sameluck/arcade/shell/storage.js";
import { LocalTable } from "/sameluck/arcade/shell/table.js";
import { isRefusal } from "/sameluck/client/request.js";
import { byId, h } from "../dom.js";
import { GAMES, resultOf } from "../games.js";
import { asPlayer, keepOwnRun, ownRow } from "../player.js";
import { client, rulesOf } from "../server.js";
import { askForName, hideCard, offerRename, shareChoices, showCard, withNotice } from "./card.js";
import { isSuperseded, placeInWords } from "./heading.js";

/** @import { DealtPosition } from "/sameluck/client.js" */
/** @import { Frame } from "/sameluck/elements/types.js" */
/** @import { Table } from "/sameluck/arcade/shell/types.js" */
/** @import { ChallengePage } from "./main.js" */
/** @typedef {{date: string, token: string, frames: Frame[]}} Attempt */

/** Long enough to see the last card turn. */
const END_PAUSE_MS = 900;

/** @param {{commitment?: string | null}} deal */
function showCommitment({ commitment }) {
  byId("commitment").hidden = !commitment;
  byId("commitment-text").textContent = commitment ?? "";
}

/** @param {ChallengePage} page */
export async function playDealt(page) {
  const { id, open: challenge, game } = page;
  /** @type {Attempt | undefined} */
  const saved = load(`dealt.${id}`);
  const isUnfinished = Array.isArray(saved?.frames) && !saved.frames.at(-1)?.scores;
  let note = "You have one attempt.";
  if (saved && Array.isArray(saved.frames) && (saved.date === challenge.period || isUnfinished)) {
    try {
      // A game of an earlier period goes on for as long as its board takes moves.
      const own = await client.challenge(id, challenge.board, { period: saved.date });
      const answer = await client.joinDealt(saved.token, id, own);
      page.present(own);
      showCommitment(answer);
      return await playAttempt(page, saved, answer);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (saved.date !== challenge.period)
        note = `Your game of ${saved.date} was not finished before its day closed. ${note}`;
      store(`dealt.${id}`, null);
    }
  }

  page.present(challenge);
  showCommitment(challenge);
  // Any seed's first frame shows the empty table behind the card.
  const rules = await rulesOf(id, challenge.version);
  const { frame } = new LocalTable(rules, { seed: "0", options: challenge.options });
  await game.play({ open: async () => ({ frame, act() {} }), watching: true });
  const practise = h("a.button.quiet", { href: `play?game=${id}` }, "Practise first");
  showCard(`Today’s ${GAMES.get(id)?.title}`, note, [practise]);
  const words = byId("words", HTMLInputElement);
  byId("mixing").hidden = challenge.dealing !== "per-player";
  askForName({ label: "Start", failure: "The game could not start." }, (name) =>
    asPlayer(name, async (token) => {
      // The server commits to its part of a player's own deal before it hears the player's.
      if (challenge.dealing === "per-player")
        showCommitment(await client.challenge(id, challenge.board, { token }));
      const text = words.value.trim() || undefined;
      const answer = await client.joinDealt(token, id, challenge, { text });
      hideCard();
      await playAttempt(page, { date: challenge.period, token, frames: [] }, answer);
      game.focus();
    }),
  );
}

/** @type {(page: ChallengePage, attempt: Attempt, first: DealtPosition) => Promise<void>} */
async function playAttempt(page, attempt, first) {
  const { id, challenge, game, restart, refreshBoard } = page;
  const { token, frames } = attempt;
  let last = first;
  if (byId("commitment").hidden) showCommitment(first);

  /**
   * The server tells only of the last step, so the earlier events are kept here.
   * @param {DealtPosition} answer
   */
  function record(answer) {
    const { step, view, events, actions, scores } = answer;
    const history = [...(frames[step - 1]?.history ?? []), ...events];
    const frame = { step, options: challenge.options, view, events, history, turn: 0, scores };
    last = answer;
    frames[step] ??= { ...frame, actions: [] };
    store(`dealt.${id}`, attempt);
    return { ...frame, actions };
  }

  /** @type {Table} */
  const table = {
    frame: record(first),
    async act(action) {
      try {
        table.frame = record(
          await withNotice(client.actDealt(token, id, challenge, last.step, action)),
        );
      } catch (error) {
        if (isRefusal(error) && error.reason === "wrong-challenge") showClosed();
        // Another tab has played on.
        else if (isRefusal(error)) restart();
        throw error;
      }
    },
  };

  function showClosed() {
    const next = h("button", { onclick: restart }, "Play the new challenge");
    showCard(
      "This day has closed",
      "Your game was not finished in time, so it is not on the board.",
      [next],
    );
    next.focus();
  }

  async function showResult() {
    const { rank, replay, scores } = last;
    const score = scores?.[0] ?? 0;
    // Steps that were played in another browser leave gaps.
    keepOwnRun(id, challenge, { score, replay, frames: frames.filter(Boolean) });
    const own = await ownRow(id, challenge);
    const standing = rank
      ? `You are ${placeInWords(page, rank, own?.players)}.`
      : "Your game is on the board.";
    const more = isSuperseded(page)
      ? h("button", { onclick: restart }, "Play the new challenge")
      : h("a.button", { href: `play?game=${id}` }, "Play freely");
    const choices = shareChoices(id, challenge, { best: score, rank, run: own?.run });
    showCard(resultOf(id, score), standing, [more, ...choices]);
    offerRename(refreshBoard);
    refreshBoard();
    return more;
  }

  game.addEventListener("sameluck-end", () =>
    setTimeout(async () => (await showResult()).focus(), END_PAUSE_MS),
  );
  await game.play({ open: async () => table });
  if (table.frame.scores) showResult();
}
