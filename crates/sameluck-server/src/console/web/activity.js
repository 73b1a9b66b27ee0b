// Runs and rejections by day, version and reason.

import { get } from "./api.js";
import { controls, element, figure, note, table, title } from "./dom.js";

/** @import { Page } from "./main.js" */
/** @typedef {{ day: string, game: string, version: number, verdict: string, runs: number }} Count */

// Okabe and Ito's colours, which stay apart with the common kinds of colour blindness.
const COLOURS = ["#0072b2", "#e69f00", "#cc79a7", "#009e73", "#d55e00", "#56b4e9", "#f0e442"];

/** @param {Count} count */
const verdictOf = ({ verdict }) => (verdict === "valid" ? "ranked" : verdict);
/** @param {Count} count */
const versionOf = ({ game, version }) => `${game} v${version}`;
/** @param {Count[]} counts */
const total = (counts) => counts.reduce((sum, count) => sum + count.runs, 0);

/** @type {Page} */
export async function activityPage({ query }) {
  const span = query.get("days") ?? "30";
  /** @type {{ days: string[], counts: Count[] }} */
  const { days, counts } = await get("activity", { days: span });
  const games = [...new Set(counts.map((count) => count.game))].sort();
  const game = query.get("game") ?? "";
  const shown = counts.filter((count) => game === "" || count.game === game);
  const split = query.get("split") ?? "verdict";

  /**
   * @param {string} label
   * @param {string} name
   * @param {string} value
   * @param {string[][]} options Each is a text and its value.
   */
  const choice = (label, name, value, options) => {
    const select = element("select", {}, ...options.map(([text, own]) => new Option(text, own)));
    select.value = value;
    select.onchange = () => {
      query.set(name, select.value);
      location.hash = `#/activity?${query}`;
    };
    return element("label", {}, `${label} `, select);
  };
  return [
    title("Activity"),
    note("Runs that got a verdict, by day in UTC."),
    controls(
      choice("Game", "game", game, [["all", ""], ...games.map((id) => [id, id])]),
      choice("Split by", "split", split, [
        ["verdict", "verdict"],
        ["version", "version"],
      ]),
      choice(
        "Days",
        "days",
        span,
        ["7", "30", "90"].map((days) => [days, days]),
      ),
    ),
    shown.length > 0 && chart(days, shown, split === "version" ? versionOf : verdictOf),
    table(shown, "No run got a verdict on these days.", [
      { heading: "Day", cell: (it) => element("time", {}, it.day) },
      { heading: "Version", cell: versionOf },
      { heading: "Verdict", cell: verdictOf },
      { heading: "Runs", kind: "number", cell: (it) => figure(it.runs) },
    ]),
  ];
}

/**
 * A bar for each day, with a part for each series. The table below it has the same figures.
 * @param {string[]} days
 * @param {Count[]} counts
 * @param {(count: Count) => string} seriesOf
 */
function chart(days, counts, seriesOf) {
  const series = [...new Set(counts.map(seriesOf))]
    .map((name) => ({ name, counts: counts.filter((count) => seriesOf(count) === name) }))
    .sort((one, other) => total(other.counts) - total(one.counts));
  /**
   * @param {Count[]} some
   * @param {string} day
   */
  const totalOn = (some, day) => total(some.filter((count) => count.day === day));
  const highest = Math.max(...days.map((day) => totalOn(counts, day)));

  const bars = days.map((day) => {
    const parts = series.map(({ name, counts }, index) => {
      const runs = totalOn(counts, day);
      const part = element("div", { title: `${day}, ${name}: ${figure(runs)}` });
      part.style.height = `${(100 * runs) / highest}%`;
      return runs > 0 && coloured(part, index);
    });
    return element("div", { className: "bar" }, ...parts);
  });
  const legend = series.map(({ name, counts }, index) => {
    const swatch = coloured(element("span", { className: "swatch" }), index);
    return element("span", {}, swatch, `${name}: ${figure(total(counts))}`);
  });
  /** @param {string[]} labels */
  const scale = (labels) =>
    element("div", { className: "scale" }, ...labels.map((label) => element("span", {}, label)));
  return element(
    "figure",
    { className: "chart panel" },
    scale([`${figure(highest)} a day`]),
    element("div", { className: "bars", role: "img", ariaLabel: "Runs by day" }, ...bars),
    scale([days[0], days[days.length - 1]]),
    element("figcaption", {}, ...legend),
  );
}

/**
 * Once the colours are used up, they come again in a paler shade.
 * @param {HTMLElement} part
 * @param {number} series
 */
function coloured(part, series) {
  part.style.background = COLOURS[series % COLOURS.length];
  part.style.opacity = `${1 / (1 + Math.floor(series / COLOURS.length))}`;
  return part;
}
