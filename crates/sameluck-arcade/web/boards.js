// The board of any challenge and day.

import { byId, h } from "./dom.js";
import { CHALLENGES, GAMES, tab } from "./games.js";
import { showBoard } from "./leaderboard.js";
import { client, describe, longDate } from "./server.js";

const DAY_MS = 86_400_000;

const query = new URLSearchParams(location.search);
const game = query.get("game") ?? CHALLENGES[0];
const field = byId("date", HTMLInputElement);

/** @type {(date: string, days: number) => string} */
const shifted = (date, days) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

try {
  const [{ date: today }, games] = await Promise.all([client.daily(game), client.games()]);
  const ids = [...CHALLENGES, ...games.map(({ id }) => id).filter((id) => !GAMES.has(id))];
  let shown = today;

  /** @param {string} date Anything but a day up to today shows today. */
  const show = (date) => {
    if (field.value !== date) field.value = date;
    if (!field.value || !field.validity.valid) field.value = today;
    shown = field.value;
    const isToday = shown === today;
    /** @param {string} id */
    const address = (id) => `/boards?${new URLSearchParams({ game: id, date: shown })}`;
    history.replaceState(null, "", address(game));
    byId("challenges").replaceChildren(...ids.map((id) => tab(id, address(id), id === game)));
    byId("day").textContent = isToday ? "Today" : longDate(shown);
    byId("later").toggleAttribute("disabled", isToday);
    byId("note").textContent = isToday ? "Others’ replays open once the day has closed." : "";
    showBoard(byId("board"), { game, date: shown, isToday, rows: 50 });
  };
  field.max = today;
  // A date that is half typed is left alone.
  field.onchange = () => field.value && field.validity.valid && show(field.value);
  byId("earlier").onclick = () => show(shifted(shown, -1));
  byId("later").onclick = () => show(shifted(shown, 1));
  show(query.get("date") ?? today);
} catch (error) {
  byId("board").append(h("p.empty", {}, `The board could not be loaded. ${describe(error)}`));
}
