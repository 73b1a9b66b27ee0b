// The replay viewer. It opens a board's run, the player's own, a link, or a file.

import { drawBundled } from "/sameluck/arcade/shell/replays.js";
import { ServerError } from "/sameluck/client.js";
import { ReplayElement } from "/sameluck/elements/replay.js";
import { GameError } from "/sameluck/game/error.js";
import { splitReplays } from "/sameluck/game/replay.js";
import { byId, h } from "../dom.js";
import { CHALLENGES, GAMES, resultOf, seedLink } from "../games.js";
import { endLoading } from "../notices.js";
import { addressed, queryOf, wordsOf } from "../periods.js";
import { ownRow, ownRun } from "../player.js";
import { client, describe, rulesOf } from "../server.js";
import { copyButton, downloadButton, MOST_REPLAY_BYTES, replayLink, unpackLink } from "../share.js";

/** @import { Projector } from "/sameluck/elements/replay/types.js" */
/** @import { Frame } from "/sameluck/elements/types.js" */
/** @import { Replay } from "/sameluck/index.js" */
/** @import { Place } from "../periods.js" */

/**
 * What the viewer is to show: a replay, or the projector of a game that has none yet.
 * @typedef {object} Viewing
 * @property {string} game
 * @property {number[] | null} scores
 * @property {string} caption
 * @property {Replay} [replay]
 * @property {Projector} [projector]
 * @property {Node} [playLink]
 */

/** A reason why a replay cannot be shown, in words for the player. */
class CannotShow extends Error {}

const viewer = byId("viewer", ReplayElement);
const fileField = byId("file", HTMLInputElement);
const numberField = byId("number", HTMLInputElement);

/** This counts the requests, so that a slow one does not replace a later one. */
let latest = 0;

/** @param {() => Promise<Viewing>} load */
async function open(load) {
  const request = ++latest;
  clear();
  byId("verdict").textContent = "Loading the replay…";
  try {
    const { game, scores, caption, replay, projector, playLink } = await load();
    const isBundled = GAMES.has(game);
    // A module can reach nothing of the page, so the bundled ones need no sandbox.
    const rules = replay && isBundled ? await rulesOf(game, replay.version) : undefined;
    const link = replay && (await replayLink(replay));
    if (request !== latest) return;
    // With another generator, the seed alone would deal another game.
    const seedsLink = replay && !replay.generator ? () => seedLink(replay) : undefined;
    await drawBundled(viewer, game, { link: seedsLink, holder: byId("game") });
    if (request !== latest) return;
    Object.assign(viewer, { replay, rules, projector, hidden: false });

    const result = isBundled
      ? scores && resultOf(game, scores[0])
      : scores && `${game}: ${scores[0]}`;
    byId("title").textContent = result ?? `${GAMES.get(game)?.title ?? game}: unfinished`;
    byId("verdict").textContent = caption;
    const choices = replay && link ? [copyButton("Copy link", link), downloadButton(replay)] : [];
    byId("choices").replaceChildren(playLink ?? "", ...choices);
    scrollTo(0, 0);
  } catch (error) {
    if (request !== latest) return;
    clear();
    byId("fault").textContent =
      error instanceof CannotShow
        ? error.message
        : `The replay could not be opened. ${describe(error)}`;
    byId("fault").scrollIntoView({ block: "nearest" });
  }
}

/** Empties the page, so that nothing of an earlier replay is taken for a part of the next. */
function clear() {
  byId("title").textContent = "Replays";
  for (const id of ["verdict", "choices", "fault", "game"]) byId(id).replaceChildren();
  Object.assign(viewer, { replay: undefined, projector: undefined, hidden: true });
}

/**
 * The server judges the replay, since only it can open a server-dealt game's commitment.
 * @param {Replay} replay
 * @returns {Promise<Viewing>}
 */
async function viewingOfReplay(replay) {
  const verdict = await client.verify(replay);
  if (!verdict.valid) throw new CannotShow(`This replay is not valid: ${verdict.message}.`);
  const { steps, scores } = verdict;
  const caption = `Verified: ${steps} legal ${steps === 1 ? "step" : "steps"}`;
  return { game: replay.game, scores, caption, replay };
}

/** @type {(game: string, frames: Frame[]) => Viewing} */
function viewingOfFrames(game, frames) {
  const steps = frames.length - 1;
  /** @param {number} step */
  const advance = async (step) => ({ step, scores: frames[step].scores, frame: frames[step] });
  const caption = "Your own game, as you saw it";
  return { game, scores: frames[steps].scores, caption, projector: { steps, advance } };
}

/** @param {string} text */
function viewingOfText(text) {
  let replay;
  try {
    replay = JSON.parse(text.replace(/^\ufeff+/, ""));
  } catch (error) {
    // The browser's own message quotes the file, which may be anything.
    const [place] = `${error}`.match(/(position|line) \d+/) ?? [];
    throw new CannotShow(
      `This is not JSON${place ? `: it goes wrong at ${place}` : ""}. A replay is a .json file.`,
    );
  }
  if (replay?.sameluck === undefined) throw new CannotShow("This JSON is not a sameluck replay.");
  return viewingOfReplay(replay);
}

/** @type {(bytes: Uint8Array, error: GameError) => string} */
const unreadable = (bytes, { message }) =>
  bytes[0] === 0x89 || bytes.subarray(0, 64).includes(0)
    ? "This is a picture or another file that cannot be read as text. A replay is a .json file."
    : `This cannot be read: ${message}.`;

/** @param {Uint8Array} bytes They may hold a replay a line. */
function viewingOfBytes(bytes) {
  try {
    const texts = splitReplays(bytes);
    byId("several").hidden = texts.length < 2;
    Object.assign(numberField, { value: "1", max: `${texts.length}` });
    numberField.onchange = () => {
      const text = texts[numberField.valueAsNumber - 1];
      if (numberField.reportValidity() && text) open(async () => viewingOfText(text));
    };
    return viewingOfText(texts[0]);
  } catch (error) {
    throw error instanceof GameError ? new CannotShow(unreadable(bytes, error)) : error;
  }
}

/** @param {File | undefined} file */
function openFile(file) {
  if (!file) return;
  history.replaceState(null, "", location.pathname);
  open(async () => {
    if (file.size > MOST_REPLAY_BYTES) throw new CannotShow("This file is larger than 64 MiB.");
    const bytes = await file.arrayBuffer().catch(() => {
      throw new CannotShow("This is not a file that can be read.");
    });
    return viewingOfBytes(new Uint8Array(bytes));
  });
}

/**
 * A board's run, with its player's name.
 * @type {(game: string, place: Place, run: string) => Promise<Viewing>}
 */
async function viewingOfRun(game, place, run) {
  const { scores } = await client.board(game, place, { run }).catch((error) => {
    if (![400, 404].includes(error.status)) throw error;
    throw new CannotShow(
      "There is no such run. It may have been removed, or the link was cut short.",
    );
  });
  const [{ name }] = scores;
  const viewing = await publicOrOwnViewing(game, place, run);
  if (!viewing) {
    byId("boards-link").setAttribute("href", `boards?${queryOf(game, place, run)}`);
    throw new CannotShow(`This run by ${name} can be watched once ${wordsOf(place.period).end}.`);
  }
  const href = `./?${new URLSearchParams({ game, board: place.board })}`;
  const label = `Play ${wordsOf(place.period).owner.toLowerCase()} challenge`;
  const playLink = CHALLENGES.includes(game) ? h("a.button", { href }, label) : undefined;
  return { ...viewing, caption: `${viewing.caption}. Played by ${name}`, playLink };
}

/**
 * A run that is still private plays only for its own player.
 * @type {(game: string, place: Place, run: string) => Promise<Viewing | undefined>}
 */
async function publicOrOwnViewing(game, place, run) {
  const replay = await client.runReplay(game, place, run).catch((error) => {
    if (!(error instanceof ServerError && error.status === 403)) throw error;
  });
  if (replay) return viewingOfReplay(replay);
  const row = await ownRow(game, place);
  const own = row?.run === Number(run) ? ownRun(game, place, row.score) : undefined;
  if (own?.replay) return viewingOfReplay(own.replay);
  return own?.frames?.length ? viewingOfFrames(game, own.frames) : undefined;
}

function openAddress() {
  const { game, board, period, run } = addressed();
  if (location.hash) {
    const damaged = () => Promise.reject(new CannotShow("This link is damaged, or was cut short."));
    open(() => unpackLink(location.hash.slice(1)).then(viewingOfBytes, damaged));
  } else if (game && period && run) open(() => viewingOfRun(game, { board, period }, run));
  else if (location.search)
    open(() => Promise.reject(new CannotShow("This link names no run. Pick one from a board.")));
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
viewer.setAttribute("server", client.server);
endLoading();
openAddress();
