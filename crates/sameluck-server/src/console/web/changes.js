// What the operator can change, and how each change is undone.

import { post } from "./api.js";
import { element, isolated, messageOf, present } from "./dom.js";

/** @import { Player, Run } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {Parameters<typeof post>[0]} Change */

/** It sends `change` once the database has changed. */
export const changes = new EventTarget();

const notice = /** @type {HTMLElement} */ (document.querySelector("#notice"));

/** @param {...Child} children */
function announce(...children) {
  const close = element("button", { onclick: () => notice.replaceChildren() }, "Close");
  notice.replaceChildren(...present(children), close);
}

/**
 * @param {Change} change
 * @param {Child[]} report What to say once it is done.
 * @param {Change} [undo]
 */
async function make(change, report, undo) {
  // Meanwhile there is no button for undoing an earlier change by mistake.
  notice.replaceChildren("Working…");
  try {
    await post(change);
  } catch (error) {
    announce(`That failed: ${messageOf(error)}`);
    return;
  }
  const undoing = undo && button("Undo", undo, ["Undone."]);
  announce(element("span", {}, ...report), undoing);
  changes.dispatchEvent(new Event("change"));
}

/**
 * @param {string} label
 * @param {Change} change
 * @param {Child[]} report
 * @param {Change} [undo]
 */
function button(label, change, report, undo) {
  const isDangerous = change.command === "ban" || change.command.startsWith("remove");
  const made = element("button", { className: isDangerous ? "danger" : "" }, label);
  made.onclick = async () => {
    made.disabled = true;
    await make(change, report, undo);
    made.disabled = false;
  };
  return made;
}

/**
 * Removes a run or restores it, whichever can be done.
 * @param {Pick<Run, "id" | "state">} run
 */
export function runButton({ id, state }) {
  const remove = { command: "remove-score", run: id };
  const restore = { command: "restore-score", run: id };
  if (state === "removed-with-player") return null;
  if (state === "removed") return button("Restore run", restore, [`Restored run ${id}.`], remove);
  return button("Remove run", remove, [`Removed run ${id}.`], restore);
}

/**
 * Bans and removes a player, or restores one.
 * @param {Player} player
 */
export function playerButtons({ id, name, state }) {
  const ban = { command: "ban", player: id };
  const remove = { command: "remove-player", player: id };
  const restore = { command: "restore-player", player: id };
  /** @param {string} verb */
  const report = (verb) => [`${verb} `, isolated(name), "."];
  if (state === "banned") return [button("Lift ban", restore, report("Restored"), ban)];
  if (state === "removed") return [button("Restore player", restore, report("Restored"), remove)];
  return [
    button("Ban player", ban, report("Banned"), restore),
    button("Remove player", remove, report("Removed"), restore),
  ];
}

/** @param {Player} player */
export function renamingForm({ id, name }) {
  const input = element("input", { value: name, required: true, ariaLabel: "New name" });
  const form = element("form", { className: "controls" }, input, element("button", {}, "Rename"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const undo = { command: "rename", player: id, name };
    make({ ...undo, name: input.value }, ["Renamed ", isolated(name), "."], undo);
  };
  return form;
}

/** @param {number} run A run that has been set aside. */
export const retryButton = (run) =>
  button("Retry", { command: "retry", run }, [`Run ${run} will be tried again.`]);
