// A `Date` that reads our clock, and whose local time is UTC.

import { parseDate } from "./date-text.js";
import { isEnglish } from "./locale.js";

/** @import { Unportable } from "./locale.js" */

const HostDate = Date;
/** @type {any} */
const hostMethods = HostDate.prototype;

const FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];

/** @param {Date} date */
function dayText(date) {
  const [weekday, day, month, year] = date.toUTCString().split(/,? /);
  return `${weekday} ${month} ${day} ${year}`;
}

/** @param {Date} date */
const timeText = (date) =>
  `${date.toUTCString().split(" ")[4]} GMT+0000 (Coordinated Universal Time)`;

/** @param {Date} date */
const americanDay = (date) =>
  `${date.getUTCMonth() + 1}/${date.getUTCDate()}/${date.getUTCFullYear()}`;

/** @param {Date} date */
function americanTime(date) {
  const hours = date.getUTCHours();
  const rest = timeText(date).slice(2, 8);
  return `${hours % 12 || 12}${rest} ${hours < 12 ? "AM" : "PM"}`;
}

/** @type {Record<string, (date: Date) => string>} */
const TEXTS = {
  toString: (/** @type {Date} */ date) => `${dayText(date)} ${timeText(date)}`,
  toDateString: dayText,
  toTimeString: timeText,
  toLocaleString: (/** @type {Date} */ date) => `${americanDay(date)}, ${americanTime(date)}`,
  toLocaleDateString: americanDay,
  toLocaleTimeString: americanTime,
};

/**
 * @param {() => number} now
 * @param {Unportable} unportable
 * @returns {DateConstructor}
 */
export function createDate(now, unportable) {
  /** @param {any[]} parts */
  function timeOf(parts) {
    if (parts.length === 0) return now();
    if (parts.length > 1) return HostDate.UTC(parts[0], ...parts.slice(1));
    return typeof parts[0] === "string" ? parseDate(parts[0]) : parts[0];
  }

  /** @param {any[]} parts @returns {any} */
  function SealedDate(...parts) {
    if (!new.target) return Reflect.construct(SealedDate, []).toString();
    return Reflect.construct(HostDate, [timeOf(parts)], new.target);
  }

  /** @type {Record<string, (this: Date, ...values: any[]) => unknown>} */
  const methods = {
    constructor: SealedDate,
    getDay: hostMethods.getUTCDay,
    getTimezoneOffset: () => 0,
    getYear() {
      return this.getUTCFullYear() - 1900;
    },
    setYear(year) {
      return this.setUTCFullYear(year >= 0 && year < 100 ? 1900 + year : year);
    },
  };
  for (const field of FIELDS) {
    methods[`get${field}`] = hostMethods[`getUTC${field}`];
    methods[`set${field}`] = hostMethods[`setUTC${field}`];
  }
  for (const [name, spell] of Object.entries(TEXTS)) {
    methods[name] = function (locale, options) {
      if (name.startsWith("toLocale") && (options !== undefined || !isEnglish(locale))) {
        return unportable(name, () =>
          hostMethods[name].call(this, locale ?? "en-US", { timeZone: "UTC", ...options }),
        );
      }
      return Number.isNaN(+this) ? "Invalid Date" : spell(this);
    };
  }

  const prototype = Object.create(hostMethods);
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
  Object.defineProperty(SealedDate, "name", { value: "Date" });
  const statics = { prototype, now, parse: parseDate, UTC: HostDate.UTC };
  return /** @type {any} */ (Object.assign(SealedDate, statics));
}
