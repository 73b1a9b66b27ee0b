// A challenge with a public seed. It is played in this page, and its replay then goes into the outbox.

import { load, store } from "/sameluck/elements/shell/storage.js";
import { LocalTable } from "/sameluck/elements/shell/table.js";
import { byId, h } from "../dom.js";
import { resultOf, seedLink } from "../games.js";
import { wordsOf } from "../periods.js";
import { guest, holdRuns, outbox } from "../player.js";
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
export async function playSeeded({ id, challenge, game, restart }) {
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
    holdRuns(true);
    const verdict = outbox.add(challenge, table.replay());
    store(key, null);
    const unsubscribe = outbox.subscribe(({ status }) => {
      if (
        game.isConnected &&
        byId("entry").hidden &&
        (status === "sending" || status === "retrying")
      )
        showNote(PROGRESS[status]);
    });
    setTimeout(() => {
      offerToSubmit();
      verdict.finally(unsubscribe).then(showVerdict);
    }, pause);
  }

  function offerToSubmit() {
    again.className = "quiet";
    showCard(title(), "", [again]);
    askForName({ label: "Submit", failure: "Your run is kept." }, async (name) => {
      await guest.signIn(name);
      if (outbox.runs().at(-1)?.result) return;
      showCard(title(), PROGRESS.sending, [again]);
      holdRuns(false);
    });
  }

  /** @param {OutboxRun} run */
  async function showVerdict({ result, error }) {
    const choices = result ? await shareChoices(id, challenge, result.best, result.rank) : [];
    if (!game.isConnected) return;
    holdRuns(false);
    again.className = "";
    showCard(title(), "", [again, ...choices]);
    if (!result) showNote(`Your run was not accepted: ${error?.message}.`, true);
    else if (result.best === result.score)
      showNote(`You are number ${result.rank} ${wordsOf(challenge.period).during}.`);
    else showNote(`Your best of ${result.best} keeps you at number ${result.rank}.`);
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
