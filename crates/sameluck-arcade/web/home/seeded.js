// A challenge with a public seed. It is played in this page, and its replay then goes into the outbox.

import { load, store } from "/sameluck/elements/shell/storage.js";
import { LocalTable } from "/sameluck/elements/shell/table.js";
import { h } from "../dom.js";
import { resultOf, seedLink } from "../games.js";
import { wordsOf } from "../periods.js";
import { guest, outbox } from "../player.js";
import { rulesOf } from "../server.js";
import { askForName, shareChoices, showCard, showNote } from "./card.js";

/** @import { OutboxRun } from "/sameluck/client/outbox.js" */
/** @import { Sitting } from "./main.js" */

/** Keys that were meant for steering are still coming just after a crash. */
const END_PAUSE_MS = 500;

const PROGRESS = {
  sending: "Sending your run…",
  retrying: "No answer yet. Your run is kept, and will be sent again.",
};

/** @param {Sitting} sitting */
export async function playSeeded({ id, challenge, game, restart, refreshBoard }) {
  const rules = await rulesOf(id, challenge.version);
  const key = `${challenge.board}.${id}`;
  const table = resumed() ?? new LocalTable(rules, { ...challenge, seed: `${challenge.seed}` });
  const again = h("button", { onclick: restart }, "Play again");
  const title = () => resultOf(id, table.frame.scores?.[0] ?? 0);

  function resumed() {
    try {
      const { replay } = load(key);
      const isOfChallenge = replay.seed === challenge.seed && replay.version === challenge.version;
      return isOfChallenge ? new LocalTable(rules, replay) : undefined;
    } catch {
      // There is no save, or none that these rules can play.
    }
  }

  /** From here on the outbox has the run, whatever the player does next. */
  function finish(pause = END_PAUSE_MS) {
    const verdict = outbox.add(challenge, table.replay());
    store(key, null);
    setTimeout(async () => {
      const unsubscribe = outbox.subscribe(showProgress);
      showProgress();
      const judged = await verdict;
      unsubscribe();
      showVerdict(judged);
    }, pause);
  }

  /** What the card last told of. */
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
    const choices = result ? await shareChoices(id, challenge, result.best, result.rank) : [];
    if (!game.isConnected) return;
    again.className = "";
    showCard(title(), "", [again, ...choices]);
    const standing =
      result?.best === result?.score
        ? `You are number ${result?.rank} ${wordsOf(challenge.period).during}.`
        : `Your best of ${result?.best} keeps you at number ${result?.rank}.`;
    const tell = () =>
      showNote(result ? standing : `Your run was not accepted: ${error?.message}.`, !result);
    tell();
    askForName({ label: "Rename", failure: "Your name was not changed." }, async (name) => {
      await guest.signIn(name);
      refreshBoard();
      if (game.isConnected) tell();
    });
    again.focus();
  }

  game.addEventListener("sameluck-end", () => finish());
  await game.play({
    open: async () => table,
    save: () => store(key, table.frame.scores ? null : { replay: table.replay() }),
    link: () => seedLink(table.replay()),
  });
  if (table.frame.scores) finish(0);
}
