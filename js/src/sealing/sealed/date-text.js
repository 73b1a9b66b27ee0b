// Reads dates from text. Engines guess at odd texts in their own ways, so this reads the usual forms as
// V8 does in UTC, and takes any other text for invalid.

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

const ISO =
  /^(?<year>\d{4}|[+-]\d{6})(?:-(?<month>\d\d)(?:-(?<day>\d\d))?)?(?:[T ](?<hour>\d\d):(?<minute>\d\d)(?::(?<second>\d\d)(?:\.(?<fraction>\d+))?)?(?:Z|(?<offset>[+-]\d\d:\d\d))?)?$/;

/** `January 1, 2000`, `01 Jan 2000`, `2000/1/1` and `1/1/2000`, each after a weekday or not, and with a time or not. */
const SPELLED = [
  "(?<month>[a-z]{3,9}) (?<day>\\d\\d?),? (?<year>\\d{4})",
  "(?<day>\\d\\d?) (?<month>[a-z]{3,9}),? (?<year>\\d{4})",
  "(?<year>\\d{4})/(?<month>\\d\\d?)/(?<day>\\d\\d?)",
  "(?<month>\\d\\d?)/(?<day>\\d\\d?)/(?<year>\\d{4})",
].map(
  (day) =>
    new RegExp(
      `^(?:[a-z]{3,9},? )??${day}(?:,? (?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d))?(?: (?<half>[ap])m)?)?(?: (?:UTC|GMT)(?<offset>[+-]\\d{4})?)?$`,
      "i",
    ),
);

const { UTC } = Date;
/** The calendar repeats every 400 years. Counting from 400 years later keeps the year 50 from meaning 1950. */
const CYCLE = UTC(2400, 0) - UTC(2000, 0);

/**
 * @param {unknown} value
 * @returns {number} Milliseconds since 1970, or NaN.
 */
export function parseDate(value) {
  const text = `${value}`.replace(/ \(.*\)$/, "").trim();
  const parts = [ISO, ...SPELLED].map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return Number.NaN;

  const { year, month = "1", day = "1", half, fraction = "", offset = "+0000" } = parts;
  const monthIndex = /\d/.test(month)
    ? +month - 1
    : MONTHS.indexOf(month.slice(0, 3).toLowerCase());
  const dial = Number(parts.hour ?? 0);
  const hour = half ? (dial % 12) + (half.toLowerCase() === "p" ? 12 : 0) : dial;
  const minute = Number(parts.minute ?? 0);
  const second = Number(parts.second ?? 0);
  const millisecond = Number(fraction.padEnd(3, "0").slice(0, 3));
  const isDay = monthIndex >= 0 && monthIndex < 12 && +day >= 1 && +day <= 31;
  const isEndOfDay = hour === 24 && minute + second + millisecond === 0;
  const isTime = (hour < 24 || isEndOfDay) && minute < 60 && second < 60 && !(half && dial > 12);
  if (!isDay || !isTime) return Number.NaN;

  const minutesAhead =
    (+offset.slice(1, 3) * 60 + +offset.slice(-2)) * (offset[0] === "-" ? -1 : 1);
  const cycles = +year >= 0 && +year < 100 ? 1 : 0;
  const time = UTC(
    +year + 400 * cycles,
    monthIndex,
    +day,
    hour,
    minute - minutesAhead,
    second,
    millisecond,
  );
  return time - cycles * CYCLE;
}
