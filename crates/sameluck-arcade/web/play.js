// Any game, with its own series of seeds.

import { load, store } from "/sameluck/arcade/shell/storage.js";
import { byId, h, siteUrl } from "./dom.js";
import { createGame, GAMES, resultOf, shelf } from "./games.js";
import { endLoading, reloadButton, tell, tellUnknown } from "./notices.js";
import { copyButton, downloadButton, replayLink } from "./share.js";

const id = new URLSearchParams(location.search).get("game") ?? "";
const about = GAMES.get(id);
/** This counts the results, so that one whose link is slow to make does not replace a later one. */
let latest = 0;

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

  await createGame(id).then(host, (error) => {
    console.warn(error);
    tell(`${about.title} could not be loaded. Check your connection. `, reloadButton());
  });
} else {
  if (id) tellUnknown(id, "game");
  byId("shelf-title").replaceWith(h("h1", {}, "Games"));
}
endLoading();

/** @param {HTMLElement} game */
function host(game) {
  const language = byId("language", HTMLSelectElement);
  game.lang = language.value = load("language") === "de" ? "de" : "en";
  language.onchange = () => {
    game.lang = language.value;
    store("language", game.lang);
  };
  // After a reload during the last animation, the result comes with the event "sameluck-start".
  for (const name of ["sameluck-start", "sameluck-end"]) {
    game.addEventListener(name, (event) => {
      const { replay } = /** @type {CustomEvent} */ (event).detail;
      if (!replay) return;
      store(`last.${id}`, replay);
      showResult(replay);
    });
  }
  byId("game").append(game);
  const last = load(`last.${id}`);
  if (last?.result?.scores) showResult(last);
}

/** @param {import("/sameluck/index.js").Replay & {result: {scores: number[]}}} replay */
async function showResult(replay) {
  const request = ++latest;
  const { seed } = replay;
  const { scores } = replay.result;
  const result = resultOf(id, scores[0]);
  const href = await replayLink(replay);
  if (request !== latest) return;
  byId("last-result").textContent = `Last game: ${about?.result(scores[0])}`;
  byId("last-choices").replaceChildren(
    copyButton("Copy result", `sameluck ${result}, on seed ${seed}\n${href}`),
    h("a.button.quiet", { href }, "Watch"),
    downloadButton(replay),
  );
  byId("last").hidden = false;
}
