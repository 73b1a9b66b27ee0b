// The card over the game: it asks for the player's name, and gives the result.

import { byId, h } from "../dom.js";
import { resultOf } from "../games.js";
import { ownRun, ownRunLink, playerName } from "../player.js";
import { describe } from "../server.js";
import { copyButton } from "../share.js";

const nameField = byId("name", HTMLInputElement);
const sendButton = byId("send", HTMLButtonElement);

/** @type {(title: string, note: string, choices?: (Node | string)[]) => void} */
export function showCard(title, note, choices = []) {
  byId("overlay").hidden = false;
  byId("game").inert = true;
  byId("entry").hidden = true;
  byId("card-title").textContent = title;
  byId("choices").replaceChildren(...choices);
  showNote(note);
}

export function hideCard() {
  byId("overlay").hidden = true;
  byId("game").inert = false;
}

/**
 * Adds the name's form to the card. It stays until `send` succeeds.
 * @param {{label: string, failure: string}} words
 * @param {(name: string) => Promise<void>} send
 */
export function askForName({ label, failure }, send) {
  nameField.value = playerName();
  sendButton.textContent = label;
  byId("entry").hidden = false;
  byId("entry").onsubmit = async (event) => {
    event.preventDefault();
    sendButton.disabled = true;
    try {
      await send(nameField.value.trim());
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
 * What a player can do with a ranked run. The text to share gives nothing of the game away.
 * @type {(id: string, date: string, score: number, rank?: number) => (Node | string)[]}
 */
export function shareChoices(id, date, score, rank) {
  const result = `sameluck ${date}, ${resultOf(id, score)}${rank ? `, rank ${rank}` : ""}`;
  return [
    copyButton("Copy result", `${result}\n${location.origin}/?game=${id}`),
    ownRun(id)?.date === date ? h("a.button.quiet", { href: ownRunLink(id) }, "Watch") : "",
  ];
}

/** @param {string} text */
function showNote(text, failed = false) {
  byId("result").textContent = text;
  byId("result").classList.toggle("failed", failed);
}
