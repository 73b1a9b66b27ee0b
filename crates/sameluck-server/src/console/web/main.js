// Shows the page that the address names after its `#`, such as `#/boards/7?after=…`.

import { activityPage } from "./activity.js";
import { boardPage, boardsPage } from "./boards.js";
import { changes } from "./changes.js";
import { failure, present, title } from "./dom.js";
import { playerPage, playersPage, removedPage } from "./players.js";
import { queuePage, rejectedPage, rejectedRunPage, runPage } from "./runs.js";

/**
 * @typedef {{ id: string, query: URLSearchParams }} Address
 * @typedef {(address: Address) => Promise<import("./dom.js").Child[]>} Page
 */

/** @type {Map<string, Page>} */
const PAGES = new Map([
  ["boards", boardsPage],
  ["boards/ID", boardPage],
  ["players", playersPage],
  ["players/ID", playerPage],
  ["runs/ID", runPage],
  ["rejected", rejectedPage],
  ["rejected/ID", rejectedRunPage],
  ["queue", queuePage],
  ["activity", activityPage],
  ["removed", removedPage],
]);

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let latestVisit = 0;

async function show() {
  const visit = ++latestVisit;
  const [path, query] = (location.hash.slice(2) || "boards").split("?");
  const [section, id = ""] = path.split("/");
  const page = PAGES.get(/^\d+$/.test(id) ? `${section}/ID` : path);
  main.setAttribute("aria-busy", "true");
  const content = await page?.({ id, query: new URLSearchParams(query) }).catch((error) => [
    title("This page cannot be shown"),
    failure(error),
  ]);
  if (visit !== latestVisit) return;

  main.replaceChildren(...present(content ?? [title("There is no such page")]));
  main.removeAttribute("aria-busy");
  document.title = `${main.querySelector("h1")?.textContent} · sameluck console`;
  for (const tab of document.querySelectorAll("nav a")) {
    if (tab.getAttribute("href") === `#/${section}`) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
}

addEventListener("hashchange", async () => {
  await show();
  scrollTo(0, 0);
  main.querySelector("h1")?.focus({ preventScroll: true });
});
changes.addEventListener("change", show);
show();
