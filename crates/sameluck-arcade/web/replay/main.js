// The replay viewer. It opens a board's run, the player's own, a link, or a file.

import { ServerError } from "/sameluck/client.js";
import { GameError } from "/sameluck/game/error.js";
import { splitReplays } from "/sameluck/game/replay.js";
import { byId } from "../dom.js";
import { createGame, GAMES, resultOf, seedLink } from "../games.js";
import { addressed, queryOf, wordsOf } from "../periods.js";
import { ownRun, standingOn } from "../player.js";
import { client, describe } from "../server.js";
import { copyButton, downloadButton, MOST_REPLAY_BYTES, replayLink, unpackLink } from "../share.js";
import { filmOfFrames, filmOfReplay, Unfit } from "./film.js";
import { Projector } from "./projector.js";

/** @import { Place } from "../periods.js" */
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
    // What an earlier replay has left on show must not pass for this one's.
    byId("title").textContent = "Replays";
    for (const id of ["verdict", "choices", "game"]) byId(id).replaceChildren();
    byId("viewer").hidden = true;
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
    // The browser's own message quotes the file, which may be anything.
    const [place] = `${error}`.match(/(position|line) \d+/) ?? [];
    throw new Unfit(
      `This is not JSON${place ? `: it goes wrong at ${place}` : ""}. A replay is a .json file.`,
    );
  }
  if (replay?.sameluck === undefined) throw new Unfit("This JSON is not a sameluck replay.");
  return filmOfReplay(replay);
}

/** @type {(bytes: Uint8Array, error: GameError) => string} */
const unreadable = (bytes, { message }) =>
  bytes[0] === 0x89 || bytes.subarray(0, 64).includes(0)
    ? "This is a picture or another file that cannot be read as text. A replay is a .json file."
    : `This cannot be read: ${message}.`;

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
    throw error instanceof GameError ? new Unfit(unreadable(bytes, error)) : error;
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

/** A run that is still private plays only for its own player. @type {(game: string, place: Place, run: string) => Promise<Film>} */
async function filmOfRun(game, place, run) {
  const replay = await client.runReplay(game, place, run).catch((error) => {
    if (!(error instanceof ServerError && error.status === 403)) throw error;
  });
  if (replay) return filmOfReplay(replay);
  const standing = await standingOn(game, place);
  const own = standing?.run === Number(run) ? ownRun(game, place, standing.best) : undefined;
  if (own?.replay) return filmOfReplay(own.replay);
  if (own?.frames?.length) return filmOfFrames(game, own.frames);
  byId("boards-link").setAttribute("href", `boards?${queryOf(game, place, run)}`);
  throw new Unfit(`This run can be watched once its ${wordsOf(place.period).unit} has closed.`);
}

function openAddress() {
  const { game, board, period, run } = addressed();
  if (location.hash) {
    const damaged = () => Promise.reject(new Unfit("This link is damaged, or was cut short."));
    open(() => unpackLink(location.hash.slice(1)).then(filmOfBytes, damaged));
  } else if (game && period && run) open(() => filmOfRun(game, { board, period }, run));
  else if (location.search)
    open(() => Promise.reject(new Unfit("This link names no run. Pick one from a board.")));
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
