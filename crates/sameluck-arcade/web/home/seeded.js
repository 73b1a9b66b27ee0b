// A challenge with a public seed. It is played in this page, and its replay is then submitted.

import { load, store } from "/sameluck/elements/shell/storage.js";
import { LocalTable } from "/sameluck/elements/shell/table.js";
import { h } from "../dom.js";
import { resultOf, seedLink } from "../games.js";
import { asPlayer, keepOwnRun } from "../player.js";
import { client, rulesOf } from "../server.js";
import { askForName, shareChoices, showCard } from "./card.js";

/** @import { Challenge } from "./main.js" */

/** Keys that were meant for steering are still coming just after a crash. */
const END_PAUSE_MS = 500;

/** @param {Challenge} challenge */
export async function playSeeded({ id, daily, game, restart, refreshBoard }) {
  const rules = await rulesOf(id, daily.version);
  const key = `daily.${id}`;
  const table = resumed() ?? new LocalTable(rules, { ...daily, seed: `${daily.seed}` });

  function resumed() {
    try {
      const { replay } = load(key);
      const isTodays = replay.seed === daily.seed && replay.version === daily.version;
      return isTodays ? new LocalTable(rules, replay) : undefined;
    } catch {
      // There is no save, or none that these rules can play.
    }
  }

  function playAgain() {
    store(key, null);
    restart();
  }

  function offerToSubmit() {
    const title = resultOf(id, table.frame.scores?.[0] ?? 0);
    showCard(title, "", [h("button.quiet", { onclick: playAgain }, "Play again")]);
    askForName({ label: "Submit", failure: "Your run was not saved." }, async (name) => {
      const [replay, { date }] = [table.replay(), daily];
      const { score, rank, best } = await asPlayer(name, (token) =>
        client.submit(token, date, replay),
      );
      if (best === score) keepOwnRun(id, { date, name, score, replay });
      refreshBoard();
      if (!game.isConnected) return;
      store(key, null);
      const standing =
        best === score
          ? `You are number ${rank} today.`
          : `Your best of ${best} keeps you at number ${rank}.`;
      const again = h("button", { onclick: playAgain }, "Play again");
      showCard(title, standing, [again, ...shareChoices(id, date, best, rank)]);
      again.focus();
    });
  }

  game.addEventListener("sameluck-end", () => setTimeout(offerToSubmit, END_PAUSE_MS));
  await game.play({
    open: async () => table,
    save: () => store(key, { replay: table.replay() }),
    link: () => seedLink(table.replay()),
  });
  if (table.frame.scores) offerToSubmit();
}
