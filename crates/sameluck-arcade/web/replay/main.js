// The replay viewer. It opens a board's run, the player's own, a link, or a file.

import { GameError } from "/sameluck/game/error.js";
import { splitReplays } from "/sameluck/game/replay.js";
import { byId } from "../dom.js";
import { createGame, GAMES, resultOf, seedLink } from "../games.js";
import { ownRun } from "../player.js";
import { client, describe } from "../server.js";
import { copyButton, downloadButton, MOST_REPLAY_BYTES, replayLink, unpackLink } from "../share.js";
import { filmOfFrames, filmOfReplay, Unfit } from "./film.js";
import { Projector } from "./projector.js";

/** @import { Film } from "./film.js" */

const fileField = byId("file", HTMLInputElement);
const numberField = byId("number", HTMLInputElement);

/** Only what was opened last may be shown. */
let latest = 0;

/** @param {() => Promise<Film>} load */
async function open(load) {
  const request = ++latest;
  try {
    const film = await load();
    const { replay, scores, steps } = film;
    const [game, link] = await Promise.all([createGame(film.game), replay && replayLink(replay)]);
    const table = { frame: film.at(0), seed: replay && `${replay.seed}`, act() {} };
    game.setAttribute("init-intro", "false");
    // With another generator, the seed alone would deal another game.
    const seedsLink = replay && !replay.generator ? () => seedLink(replay) : undefined;
    await game.play({ open: async () => table, link: seedsLink, watching: true });
    if (request !== latest) return;

    byId("fault").textContent = "";
    byId("title").textContent = scores
      ? resultOf(film.game, scores[0])
      : `${GAMES.get(film.game)?.title}: unfinished`;
    byId("verdict").textContent = replay
      ? `Verified: ${steps} legal ${steps === 1 ? "step" : "steps"}`
      : "Your own game, as you saw it";
    const choices = replay && link ? [copyButton("Copy link", link), downloadButton(replay)] : [];
    byId("choices").replaceChildren(...choices);
    byId("game").replaceChildren(game);
    byId("viewer").hidden = false;
    scrollTo(0, 0);
    new Projector(game, film).setPlaying(!game.reducedMotion);
  } catch (error) {
    if (request !== latest) return;
    byId("fault").textContent =
      error instanceof Unfit ? error.message : `The replay could not be opened. ${describe(error)}`;
    byId("fault").scrollIntoView({ block: "nearest" });
  }
}

/** @param {string} text */
function filmOfText(text) {
  let replay;
  try {
    replay = JSON.parse(text.replace(/^\ufeff+/, ""));
  } catch (error) {
    throw new Unfit(`This is not JSON: ${/** @type {Error} */ (error).message}.`);
  }
  if (replay?.sameluck === undefined) throw new Unfit("This JSON is not a sameluck replay.");
  return filmOfReplay(replay);
}

/** @param {Uint8Array} bytes They may hold a replay a line. */
function filmOfBytes(bytes) {
  try {
    const texts = splitReplays(bytes);
    byId("several").hidden = texts.length < 2;
    Object.assign(numberField, { value: "1", max: `${texts.length}` });
    numberField.onchange = () => {
      const text = texts[numberField.valueAsNumber - 1];
      if (numberField.reportValidity() && text) open(async () => filmOfText(text));
    };
    return filmOfText(texts[0]);
  } catch (error) {
    throw error instanceof GameError ? new Unfit(`This cannot be read: ${error.message}.`) : error;
  }
}

/** @param {File | undefined} file */
function openFile(file) {
  if (!file) return;
  history.replaceState(null, "", location.pathname);
  open(async () => {
    if (file.size > MOST_REPLAY_BYTES) throw new Unfit("This file is larger than 16 MiB.");
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Unfit("This is not a file that can be read.");
    });
    return filmOfBytes(new Uint8Array(bytes));
  });
}

/** @param {string} id */
async function filmOfOwnRun(id) {
  const run = ownRun(id);
  if (run?.replay) return filmOfReplay(run.replay);
  if (run?.frames?.length) return filmOfFrames(id, run.frames);
  throw new Unfit("This run is kept only in the browser that played it.");
}

function openAddress() {
  const { game, date, run, own } = Object.fromEntries(new URLSearchParams(location.search));
  if (location.hash) {
    const damaged = () => Promise.reject(new Unfit("This link is damaged, or was cut short."));
    open(() => unpackLink(location.hash.slice(1)).then(filmOfBytes, damaged));
  } else if (own) open(() => filmOfOwnRun(own));
  else if (game && date && run) open(() => client.runReplay(game, date, run).then(filmOfReplay));
}

fileField.onchange = () => {
  openFile(fileField.files?.[0]);
  fileField.value = "";
};
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer?.files[0]);
  });
}
addEventListener("hashchange", openAddress);
openAddress();
