import { h } from "../dom.js";

/** @import { BoardRow } from "../../client.js" */
/** @import { BoardTexts } from "./texts.js" */

/** @typedef {{score?: (score: number) => string, tiebreak?: (tiebreak: number) => string}} Format */

/**
 * @param {object} content
 * @param {BoardRow[]} content.rows
 * @param {(Node | undefined)[]} content.actions One for each row.
 * @param {number | undefined} content.own The player's id.
 * @param {number} content.apart The index of a row that does not follow the one before.
 * @param {{texts: BoardTexts, language: string, format?: Format}} look
 */
export function tableOf({ rows, actions, own, apart }, { texts, language, format }) {
  const number = new Intl.NumberFormat(language).format;
  const moment = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  /** @type {Partial<Record<keyof BoardTexts, (row: BoardRow, index: number) => Node | string>>} */
  const columns = {
    rank: ({ rank }) => number(rank),
    // In <bdi>, a right-to-left name cannot reorder its neighbours.
    name: ({ name }) => h("bdi", {}, name),
    score: ({ score }) => (format?.score ?? number)(score),
    ...(rows[0].tiebreak !== undefined && {
      tiebreak: ({ tiebreak = 0 }) => (format?.tiebreak ?? number)(tiebreak),
    }),
    ...(actions.some(Boolean) && { action: (_, index) => actions[index] ?? "" }),
  };
  const headings = /** @type {(keyof BoardTexts)[]} */ (Object.keys(columns)).map((key) =>
    h(
      `th.${key}`,
      { scope: "col", part: "heading" },
      h(key === "action" ? "span.unseen" : "span", {}, texts[key]),
    ),
  );
  const lines = rows.map((row, index) => {
    const isOwn = row.player === own;
    const cells = Object.entries(columns).map(([key, cell]) =>
      h(`td.${key}`, { part: `cell ${key}` }, cell(row, index)),
    );
    const title = [isOwn && texts.you, Date.parse(row.at) && moment.format(Date.parse(row.at))]
      .filter(Boolean)
      .join(", ");
    const attributes = { part: isOwn ? "row own" : "row", "aria-current": isOwn, title };
    return h(`tr${isOwn ? ".own" : ""}${index === apart ? ".apart" : ""}`, attributes, ...cells);
  });
  return h(
    "table",
    { part: "table" },
    h("thead", {}, h("tr", {}, ...headings)),
    h("tbody", {}, ...lines),
  );
}
