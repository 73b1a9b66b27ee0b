// A challenge with a public seed. It is played in this page, and its replay then goes into the outbox.

import { LocalTable } from "/sameluck/arcade/shell/table.js";
import { openAttempt } from "/sameluck/client/attempt.js";
import { h } from "../dom.js";
import { resultOf, seedLink } from "../games.js";
import { tell } from "../notices.js";
import { guest, outbox, ownRow } from "../player.js";
import { rulesOf } from "../server.js";
import { askForName, offerRename, shareChoices, showCard, showNote } from "./card.js";
import { placeInWords } from "./heading.js";

/** @import { Attempt } from "/sameluck/client/attempt.js" */
/** @import { OutboxRun } from "/sameluck/client/outbox.js" */
/** @import { Json, WasmGame } from "/sameluck/index.js" */
/** @import { ChallengePage } from "./main.js" */

/**
 * The result waits this long, so that keys which were meant for steering do not press its buttons.
 */
const END_PAUSE_MS = 500;

const PROGRESS = {
  sending: "Sending your run…",
  retrying: "No answer yet. Your run is kept, and will be sent again.",
};

/**
 * A table whose steps are saved. The element needs every event since the set-up, which a table
 * keeps.
 */
class SavedTable extends LocalTable {
  /** @type {(rules: WasmGame, attempt: Attempt) => SavedTable} */
  static open(rules, attempt) {
    let table;
    try {
      table = new SavedTable(rules, attempt.played());
    } catch (error) {
      attempt.giveUpSave(error);
      table = new SavedTable(rules, attempt.played());
    }
    table.attempt = attempt;
    return table;
  }

  /** Absent while the saved steps are played again. @type {Attempt | undefined} */
  attempt;

  /** @param {Json} action */
  act(action) {
    super.act(action);
    this.attempt?.record(action);
  }
}

/** @param {ChallengePage} page */
export async function playSeeded(page) {
  const { id, game } = page;
  const attempt = await openAttempt(id, { outbox, board: page.open.board });
  const { challenge } = attempt;
  for (const { message } of attempt.lost.splice(0)) tell(message);
  page.present(challenge);
  const table = SavedTable.open(await rulesOf(id, challenge.version), attempt);
  for (const { message } of attempt.lost) tell(message);
  const again = h("button", { onclick: page.restart }, "Play again");
  const title = () => resultOf(id, table.frame.scores?.[0] ?? 0);

  /** From here on the outbox has the run, whatever the player does next. */
  function finish(pause = END_PAUSE_MS) {
    const verdict = attempt.finish(table.replay());
    setTimeout(async () => {
      const unsubscribe = outbox.subscribe(showProgress);
      showProgress();
      const judged = await verdict;
      unsubscribe();
      showVerdict(judged);
    }, pause);
  }

  /** The stage of sending that the card shows. */
  let shown = "";
  function showProgress() {
    const isRetrying = outbox.runs().at(-1)?.status === "retrying";
    const stage = guest.name() ? (isRetrying ? "retrying" : "sending") : "nameless";
    if (!game.isConnected || stage === shown) return;
    shown = stage;
    again.className = "quiet";
    showCard(title(), stage === "nameless" ? "" : PROGRESS[stage], [again]);
    if (stage !== "nameless") return;
    askForName({ label: "Submit", failure: "Your run is kept." }, async (name) => {
      await guest.signIn(name);
      outbox.flush();
    });
  }

  /** @param {OutboxRun} run */
  async function showVerdict({ result, error }) {
    const own = result && (await ownRow(id, challenge));
    if (!game.isConnected) return;
    let note = `Your run was not accepted: ${error?.message}.`;
    if (result) {
      const place = placeInWords(page, result.rank, own?.players);
      const isBest = result.best === result.score;
      note = isBest ? `You are ${place}.` : `Your best of ${result.best} keeps you at ${place}.`;
    }
    const choices = result ? shareChoices(id, challenge, { ...result, run: own?.run }) : [];
    again.className = "";
    showCard(title(), "", [again, ...choices]);
    showNote(note, !result);
    offerRename(() => {
      page.refreshBoard();
      if (game.isConnected) showNote(note, !result);
    });
    again.focus();
  }

  game.addEventListener("sameluck-end", () => finish());
  await game.play({ open: async () => table, link: () => seedLink(table.replay()) });
  if (table.frame.scores) finish(0);
}
