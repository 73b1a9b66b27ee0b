// Builds the pages. Nothing here takes markup, so whatever a player wrote stays text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

/** @param {Child[]} children */
export const present = (children) =>
  children.filter((child) => child !== false && child !== null && child !== undefined);

/** @param {...Child} children */
export const title = (...children) => element("h1", { tabIndex: -1 }, ...children);

/** @param {string} text */
export const heading = (text) => element("h2", {}, text);

/** @param {...Child} children */
export const note = (...children) => element("p", {}, ...children);

/** @param {unknown} error */
export const failure = (error) => element("p", { role: "alert" }, messageOf(error));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {...Child} children */
export const controls = (...children) => element("div", { className: "controls" }, ...children);

/**
 * @param {string} path
 * @param {...Child} children
 */
export const link = (path, ...children) => element("a", { href: `#/${path}` }, ...children);

/**
 * A name in a right-to-left script must not reorder the text around it.
 * @param {string} name
 */
export const isolated = (name) => element("bdi", {}, name);

/**
 * @param {number} id
 * @param {string} name
 */
export const playerLink = (id, name) => link(`players/${id}`, isolated(name));

/** @param {number} number */
export const figure = (number) => number.toLocaleString("en");

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} moment An RFC 3339 time in UTC. */
export const time = (moment) =>
  element("time", { dateTime: moment }, `${moment.slice(0, 10)} ${moment.slice(11, 16)} UTC`);

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} heading
 * @property {(row: Row) => Child} cell
 * @property {string} [kind] Classes: `number`, `action`, and `minor` for one that a phone leaves out.
 */

/**
 * @template Row
 * @param {Row[]} rows
 * @param {string} whenEmpty
 * @param {Column<Row>[]} columns
 */
export function table(rows, whenEmpty, columns) {
  if (rows.length === 0) return note(whenEmpty);
  const headings = columns.map(({ heading, kind = "" }) =>
    element("th", { className: kind }, heading),
  );
  const lines = rows.map((row) => {
    const cells = columns.map(({ cell, kind = "" }) =>
      element("td", { className: kind }, cell(row)),
    );
    return element("tr", {}, ...cells);
  });
  const head = element("thead", {}, element("tr", {}, ...headings));
  const whole = element("table", {}, head, element("tbody", {}, ...lines));
  return element("div", { className: "panel" }, whole);
}

/**
 * A link to the next page of a list, if there is one.
 * @param {string} path
 * @param {string | number | null} next
 */
export const nextPage = (path, next) =>
  next !== null && controls(link(`${path}?after=${next}`, "Next page"));
