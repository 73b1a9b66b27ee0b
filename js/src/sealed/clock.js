// A clock that stands still, in UTC.

const HostDate = Date;
const NOW = HostDate.UTC(2000, 0, 1);

const ZONE = /(?:Z|UTC|GMT|[+-]\d\d:?\d\d)$/;
const ISO = /^(\d{4}|[+-]\d{6})(-\d\d(-\d\d)?)?([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;
/** Dates such as `Sat, 01 Jan 2000`, `January 1, 2000`, `2000/1/1` and `1/1/2000`, with a time or not. */
const SPELLED =
  /^(?:[a-z]{3,9},? )?(?:[a-z]{3,9} \d\d?,? \d{4}|\d\d? [a-z]{3,9},? \d{4}|\d{4}\/\d\d?\/\d\d?|\d\d?\/\d\d?\/\d{4})(?:,? \d\d?:\d\d(?::\d\d)?(?: [ap]m)?)?(?: (?:UTC|GMT)(?:[+-]\d{4})?)?$/i;

/** Engines guess at other texts in their own ways, so those are invalid. @param {unknown} value */
function parse(value) {
  const text = `${value}`.replace(/ \(.*\)$/, "").trim();
  if (SPELLED.test(text)) return HostDate.parse(ZONE.test(text) ? text : `${text} UTC`);
  if (!ISO.test(text)) return NaN;
  return HostDate.parse(
    text.replace(" ", "T") + (text.includes(":") && !ZONE.test(text) ? "Z" : ""),
  );
}

/** @param {any[]} parts */
function timeOf(parts) {
  if (parts.length === 0) return NOW;
  if (parts.length > 1) return HostDate.UTC(parts[0], ...parts.slice(1));
  return typeof parts[0] === "string" ? parse(parts[0]) : parts[0];
}

/** @type {(join: (parts: string[]) => string) => (this: Date) => string} */
const spelled = (join) =>
  function () {
    const text = this.toUTCString();
    return Number.isNaN(+this) ? text : join(text.split(/,? /));
  };
const toDateString = spelled(([weekday, day, month, year]) => `${weekday} ${month} ${day} ${year}`);
const toTimeString = spelled((parts) => `${parts[4]} GMT+0000 (Coordinated Universal Time)`);

export function createClock() {
  /** @param {any[]} parts @returns {any} */
  function SealedDate(...parts) {
    if (!new.target) return Reflect.construct(SealedDate, []).toString();
    return Reflect.construct(HostDate, [timeOf(parts)], new.target);
  }
  /** @type {any} */
  const host = HostDate.prototype;
  /** @type {Record<string, Function>} */
  const methods = {
    constructor: SealedDate,
    getDay: host.getUTCDay,
    getTimezoneOffset: () => 0,
    toDateString,
    toTimeString,
    /** @this {Date} */
    getYear() {
      return this.getUTCFullYear() - 1900;
    },
    /** @this {Date} */
    toString() {
      const day = toDateString.call(this);
      return Number.isNaN(+this) ? day : `${day} ${toTimeString.call(this)}`;
    },
  };
  for (const part of "FullYear Month Date Hours Minutes Seconds Milliseconds".split(" ")) {
    for (const verb of ["get", "set"]) methods[verb + part] = host[`${verb}UTC${part}`];
  }
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    methods[name] = function (/** @type {unknown} */ locale, /** @type {object} */ options) {
      return host[name].call(this, locale, { timeZone: "UTC", ...options });
    };
  }
  const prototype = Object.create(host);
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
  Object.defineProperty(SealedDate, "name", { value: "Date" });
  return {
    Date: Object.assign(SealedDate, { prototype, now: () => NOW, parse, UTC: HostDate.UTC }),
    performance: { now: () => 0, timeOrigin: NOW, mark() {}, measure() {} },
  };
}
