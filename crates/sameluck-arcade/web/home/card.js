// The card over the game: it asks for the player's name, and gives the result.

import { byId, h, siteUrl } from "../dom.js";
import { resultOf } from "../games.js";
import { queryOf, shortName } from "../periods.js";
import { guest, ownRun } from "../player.js";
import { describe } from "../server.js";
import { copyButton } from "../share.js";

/** @import { Place } from "../periods.js" */

const SLOW_MS = 1500;

const nameField = byId("name", HTMLInputElement);
const sendButton = byId("send", HTMLButtonElement);

/** @type {(title: string, note: string, choices?: (Node | string)[]) => void} */
export function showCard(title, note, choices = []) {
  byId("overlay").hidden = false;
  byId("own-choices").hidden = true;
  byId("game").toggleAttribute("inert", true);
  byId("entry").hidden = true;
  byId("mixing").hidden = true;
  byId("card-title").textContent = title;
  byId("choices").replaceChildren(...choices);
  showNote(note);
}

export function hideCard() {
  byId("overlay").hidden = true;
  byId("own-choices").hidden = false;
  byId("game").toggleAttribute("inert", false);
}

/**
 * Adds the name's form to the card. It stays until `send` succeeds.
 * @param {{label: string, failure: string}} words
 * @param {(name: string) => Promise<void>} send
 */
export function askForName({ label, failure }, send) {
  nameField.value = guest.name();
  sendButton.textContent = label;
  byId("entry").hidden = false;
  byId("entry").onsubmit = async (event) => {
    event.preventDefault();
    sendButton.disabled = true;
    try {
      await withNotice(send(nameField.value.trim()));
    } catch (error) {
      showNote(`${failure} ${describe(error)}`, true);
    } finally {
      sendButton.disabled = false;
    }
  };
  // On a phone the keyboard would cover the card.
  if (!matchMedia("(pointer: coarse)").matches) nameField.focus({ preventScroll: true });
}

/**
 * Says so if `request` takes long.
 * @template T
 * @param {Promise<T>} request
 */
export function withNotice(request) {
  const timer = setTimeout(
    () => byId("notice").replaceChildren("Waiting for the server…"),
    SLOW_MS,
  );
  return request.finally(() => {
    clearTimeout(timer);
    byId("notice").replaceChildren();
  });
}

/** Adds the form that renames the player to the card. @param {() => void} onRenamed */
export function offerRename(onRenamed) {
  askForName({ label: "Rename", failure: "Your name was not changed." }, async (name) => {
    await guest.signIn(name);
    onRenamed();
  });
}

/**
 * What a player can do with their best run. The text to share gives nothing of the game away.
 * @type {(id: string, place: Place, standing: {best: number, rank?: number, run?: number}) => (Node | string)[]}
 */
export function shareChoices(id, place, { best, rank, run }) {
  const result = `sameluck ${shortName(place.period)}, ${resultOf(id, best)}`;
  const query = queryOf(id, place, run);
  const text = `${result}${rank ? `, rank ${rank}` : ""}\n${siteUrl(`boards?${query}`)}`;
  const watch = h("a.button.quiet", { href: `replay?${query}` }, "Watch");
  return [copyButton("Copy result", text), run && ownRun(id, place, best) ? watch : ""];
}

/** @param {string} text */
export function showNote(text, failed = false) {
  byId("result").textContent = text;
  byId("result").classList.toggle("failed", failed);
}
