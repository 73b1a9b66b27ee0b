// The surroundings of plain rules. What differs between runs, machines or engines is taken away.

import { clone } from "/sameluck/polyfills/clone.js";
import { CHANCE, CLOCK, OR_SEAL } from "./refusals.js";

/** @import { Natives, Surroundings } from "./bridge.js" */
/** @import { Refusals } from "./refusals.js" */

const ZONE = `it depends on the time zone; use the UTC form, ${OR_SEAL}`;
const LOCALE = "it depends on the machine's language";
/** The texts that every engine reads as the same moment, if their day is on the calendar. */
const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)(T\d\d:\d\d(:\d\d(\.\d{3})?)?(Z|[+-]\d\d:\d\d))?$/;
const LOCAL_TIME =
  "getFullYear getYear getMonth getDate getDay getHours getMinutes getSeconds getTimezoneOffset " +
  "setFullYear setYear setMonth setDate setHours setMinutes setSeconds toString toDateString " +
  "toTimeString toLocaleString toLocaleDateString toLocaleTimeString";

/** @type {any} */
const global = globalThis;

/** @type {Surroundings["withGame"]} */
export const withGame = (game, use) => use(game);

/** @type {Surroundings["install"]} */
export function install(refusals, { lack }) {
  const { forbid, remove, removeNamespace } = refusals;
  delete global.WebAssembly;
  removeNamespace("crypto", CHANCE);
  removeNamespace("performance", CLOCK);
  removeNamespace("Temporal", CLOCK);
  removeNamespace("Intl", LOCALE);
  removeNamespace("Atomics", "they have one thread");
  remove(global, "", "SharedArrayBuffer Worker", "they have one thread");
  remove(global, "", "setTimeout setInterval setImmediate requestAnimationFrame", CLOCK);
  remove(global, "", "fetch WebSocket", "they have no files or network");
  remove(global, "", "WeakRef FinalizationRegistry", "it depends on the garbage collector");

  remove(String.prototype, "", "localeCompare", `${LOCALE}; compare with < and >`);
  remove(String.prototype, "", "toLocaleLowerCase toLocaleUpperCase", LOCALE);
  remove(Number.prototype, "", "toLocaleString", LOCALE);
  remove(BigInt.prototype, "", "toLocaleString", LOCALE);

  const evaluate = () => forbid("eval or Function", "their code must be in their files");
  global.eval = evaluate;
  global.Function = new Proxy(Function, { apply: evaluate, construct: evaluate });
  Function.prototype.constructor = Function;

  keepOnlyTheCalendar(refusals);
  if (lack) markWhatNodeLacks(lack);
  global.self = global;
  global.structuredClone = clone;
}

/** What is left of `Date` is calendar arithmetic, which `daily` needs. @param {Refusals} refusals */
function keepOnlyTheCalendar({ forbid, remove }) {
  const { parse } = Date;
  /** @param {string} text */
  function timeOf(text) {
    const refuse = (/** @type {string} */ why) => forbid(`the date "${text}"`, why);
    const parts = ISO_DATE.exec(text) ?? refuse("write 2026-10-23 or 2026-10-23T12:00Z");
    const [, year, month, day] = parts.map(Number);
    if (month < 1 || month > 12 || day < 1 || day > 31) return Number.NaN;
    // The calendar repeats after 400 years, and `Date.UTC` misreads the years before 100.
    if (Date.UTC(year + 400, month - 1, day) >= Date.UTC(year + 400, month, 1)) {
      refuse("its month has no such day, and engines differ on what it then means");
    }
    return parse(text);
  }

  Date.parse = (text) => timeOf(`${text}`);
  remove(Date.prototype, "a date's ", LOCAL_TIME, ZONE);
  global.Date = new Proxy(Date, {
    apply: () => forbid("Date()", CLOCK),
    construct(date, parts, target) {
      if (parts.length === 0) forbid("new Date()", CLOCK);
      if (parts.length > 1) forbid("new Date(year, month, …)", ZONE);
      const time = typeof parts[0] === "string" ? timeOf(parts[0]) : parts[0];
      return Reflect.construct(date, [time], target);
    },
  });
  Date.prototype.constructor = Date;
}

/**
 * Browsers and QuickJS have these, and the package's `newer.js` cannot supply them. An honest run that uses one
 * must not be rejected just because this Node is too old for it.
 * @param {NonNullable<Natives["lack"]>} lack
 */
function markWhatNodeLacks(lack) {
  for (const [owner, names] of [
    [global, "Float16Array DisposableStack AsyncDisposableStack"],
    [global.Iterator, "zip zipKeyed"],
    [DataView.prototype, "getFloat16 setFloat16"],
  ]) {
    for (const name of names.split(" ").filter((/** @type {string} */ it) => !(it in owner))) {
      // biome-ignore lint/complexity/useArrowFunction: `new` must reach it too
      const value = function () {
        lack(name);
      };
      Object.defineProperty(owner, name, { value, writable: true, configurable: true });
    }
  }
}
