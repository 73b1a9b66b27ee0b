// How the site speaks of boards and their periods.

/** @typedef {{board: string, period: string}} Place */

const DAY_MS = 86_400_000;

/**
 * How each kind of period is spoken of: the open one alone, in a sentence and as an owner; any one;
 * the past ones; and its end.
 */
const WORDS = {
  day: {
    open: "Today",
    during: "today",
    owner: "Today’s",
    unit: "day",
    past: "Past days",
    end: "this day has closed",
  },
  week: {
    open: "This week",
    during: "this week",
    owner: "This week’s",
    unit: "week",
    past: "Past weeks",
    end: "this week has closed",
  },
  month: {
    open: "This month",
    during: "this month",
    owner: "This month’s",
    unit: "month",
    past: "Past months",
    end: "this month has closed",
  },
  forever: {
    open: "All time",
    during: "of all time",
    owner: "The all-time",
    unit: "board",
    past: "The whole board",
    end: "the game’s rules change",
  },
};

/**
 * A challenge that newer rules have replaced has `.vN` after its period's name.
 * @param {string} period
 */
export const withoutVersion = (period) => period.split(".")[0];

/** @param {string} period */
function kindOf(period) {
  if (period.startsWith("v")) return "forever";
  if (period.includes("W")) return "week";
  return withoutVersion(period).length > 7 ? "day" : "month";
}

/** @param {string} period */
export const wordsOf = (period) => WORDS[kindOf(period)];

/**
 * A tab's text.
 * @param {{name: string, period: keyof typeof WORDS}} board
 * @param {{period: string}[]} all
 */
export const boardTitle = ({ name, period }, all) =>
  all.filter((other) => other.period === period).length > 1 ? name : WORDS[period].open;

/** Shorter periods first. @type {(one: {period: string}, other: {period: string}) => number} */
export const byPeriod = (one, other) =>
  Object.keys(WORDS).indexOf(one.period) - Object.keys(WORDS).indexOf(other.period);

/** For a heading. @param {string} name */
export function longName(name) {
  const period = withoutVersion(name);
  /** @param {Intl.DateTimeFormatOptions} style */
  const asDate = (style) =>
    new Intl.DateTimeFormat("en-GB", { ...style, timeZone: "UTC" }).format(new Date(period));
  return {
    day: () => asDate({ dateStyle: "full" }),
    week: () => `Week ${Number(period.slice(6))} of ${period.slice(0, 4)}`,
    month: () => asDate({ month: "long", year: "numeric" }),
    forever: () => "One seed, for as long as the rules stay the same",
  }[kindOf(period)]();
}

/** For the middle of a sentence. @param {string} period */
export function shortName(period) {
  return {
    day: () => withoutVersion(period),
    week: () => longName(period).toLowerCase(),
    month: () => longName(period),
    forever: () => "all time",
  }[kindOf(period)]();
}

/**
 * The period that comes `count` after this one.
 * @type {(period: string, count: number) => string}
 */
export function shifted(period, count) {
  const [year, number] = period.match(/\d+/g)?.map(Number) ?? [];
  /** @param {number} time */
  const dateAt = (time) => new Date(time).toISOString().slice(0, 10);
  return {
    day: () => dateAt(Date.parse(period) + count * DAY_MS),
    month: () => dateAt(Date.UTC(year, number - 1 + count)).slice(0, 7),
    forever: () => `v${Math.max(0, year + count)}`,
    week() {
      // A week belongs to the year of its Thursday, and week 1 is the one with 4 January.
      const fourth = new Date(Date.UTC(year, 0, 4));
      const days = 3 - ((fourth.getUTCDay() + 6) % 7) + 7 * (number - 1 + count);
      const thursday = new Date(fourth.getTime() + days * DAY_MS);
      const ordinal = (thursday.getTime() - Date.UTC(thursday.getUTCFullYear(), 0)) / DAY_MS;
      return `${thursday.getUTCFullYear()}-W${`${Math.floor(ordinal / 7) + 1}`.padStart(2, "0")}`;
    },
  }[kindOf(period)]();
}

/**
 * An address's query. The daily board's has only a date.
 * @type {(game: string, place: Place, run?: number | string) => string}
 */
export const queryOf = (game, { board, period }, run) =>
  `${new URLSearchParams({ game, ...(board === "daily" ? { date: period } : { board, period }), ...(run && { run: `${run}` }) })}`;

/** What the page's own address names. */
export function addressed() {
  const {
    game,
    board = "daily",
    date,
    period = date,
    run,
  } = Object.fromEntries(new URLSearchParams(location.search));
  return { game, board, period, run };
}
