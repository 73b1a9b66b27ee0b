// Any game, with its own series of seeds.

import { load, store } from "/sameluck/elements/shell/storage.js";
import { byId, h, siteUrl } from "./dom.js";
import { createGame, GAMES, resultOf, shelf, tellUnknown } from "./games.js";
import { copyButton, downloadButton, replayLink } from "./share.js";

const id = new URLSearchParams(location.search).get("game") ?? "";
const about = GAMES.get(id);

byId("shelf").append(...shelf());
if (about) {
  document.title = `${about.title} · sameluck`;
  byId("title").textContent = about.title;
  byId("blurb").textContent = about.blurb;
  byId("daily").hidden = !about.column;
  byId("daily-link").setAttribute("href", `./?game=${id}`);
  byId("embed").textContent =
    `<script type="module" src="${siteUrl(`sameluck/elements/${id}.js`)}"></script>\n` +
    `<sameluck-${id} init-seed="4711"></sameluck-${id}>`;
  byId("playing").hidden = false;

  const game = await createGame(id);
  const language = byId("language", HTMLSelectElement);
  game.lang = language.value = load("language") === "de" ? "de" : "en";
  language.onchange = () => {
    game.lang = language.value;
    store("language", game.lang);
  };
  game.addEventListener("sameluck-end", (event) => {
    const { replay } = /** @type {CustomEvent} */ (event).detail;
    store(`last.${id}`, replay);
    showResult(replay);
  });
  byId("game").append(game);
  const last = load(`last.${id}`);
  if (last?.result?.scores) showResult(last);
} else {
  if (id) tellUnknown(id, "game");
  byId("shelf-title").replaceWith(h("h1", {}, "Games"));
}

/** @param {import("/sameluck/index.js").Replay & {result: {scores: number[]}}} replay */
async function showResult(replay) {
  const [seed, scores] = [replay.seed, replay.result.scores];
  const [result, href] = [resultOf(id, scores[0]), await replayLink(replay)];
  byId("last-result").textContent = `Last game: ${about?.result(scores[0])}`;
  byId("last-choices").replaceChildren(
    copyButton("Copy result", `sameluck ${result}, on seed ${seed}\n${href}`),
    h("a.button.quiet", { href }, "Watch"),
    downloadButton(replay),
  );
  byId("last").hidden = false;
}
