// Takes away what differs between runs, machines or engines, and adds what QuickJS lacks.

import { clone } from "/sameluck/sealed/clone.js";
import { OR_SEAL } from "./guard.js";

/** @import { Natives } from "./bridge.js" */

const CLOCK = `they have no clock; count ticks in the state, ${OR_SEAL}`;
const ZONE = `it depends on the time zone; use the UTC form, ${OR_SEAL}`;
const LOCALE = "it depends on the machine's language";
const CHANCE = `draw from luck, ${OR_SEAL}`;
/** The texts that every engine reads as the same moment. */
const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{3})?)?(Z|[+-]\d\d:\d\d))?$/;

/** @param {Natives} natives */
export const installGlobals = ({ refuse, print, inexactMath, isSealed }) => {
  /** @type {any} */
  const global = globalThis;
  /** @type {(name: string, why: string) => never} */
  const forbid = (name, why) => refuse(`rules cannot use ${name}: ${why}`);
  /**
   * Only a call is refused, since libraries take references that they never use.
   * @type {(owner: any, prefix: string, names: string, why: string) => void}
   */
  const remove = (owner, prefix, names, why) => {
    for (const name of names.split(" ")) {
      // biome-ignore lint/complexity/useArrowFunction: `new` must reach it too
      owner[name] = function () {
        forbid(prefix + name, why);
      };
    }
  };
  /** @type {(name: string, why: string) => void} */
  const removeNamespace = (name, why) => {
    global[name] = new Proxy({}, { get: (_, key) => forbid(`${name}.${String(key)}`, why) });
  };

  remove(Math, "Math.", "random", CHANCE);
  for (const name of inexactMath.split(" ")) {
    const why = `engines round it differently; import { ${name} } from "sameluck/math", ${OR_SEAL}`;
    remove(Math, "Math.", name, why);
  }
  remove(Date, "Date.", "now", CLOCK);
  global.console = createConsole(print);
  // Enough to get from a library, or from the sandbox's own code, back to the rules.
  global.Error.stackTraceLimit = 32;
  if (isSealed) {
    // Sealed rules bring globals of their own, and get to these only by a trick.
    if (!global.WebAssembly)
      removeNamespace("WebAssembly", "QuickJS lacks it; install Node, which runs these rules");
    return;
  }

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

  // What is left of Date is calendar arithmetic, which `daily` needs.
  const { parse } = Date;
  const isoOnly = (/** @type {string} */ text) =>
    ISO_DATE.test(text)
      ? text
      : forbid(`the date "${text}"`, "write 2026-10-23 or 2026-10-23T12:00Z");
  Date.parse = (text) => parse(isoOnly(`${text}`));
  const local =
    "getFullYear getYear getMonth getDate getDay getHours getMinutes getSeconds getTimezoneOffset " +
    "setFullYear setYear setMonth setDate setHours setMinutes setSeconds toString toDateString " +
    "toTimeString toLocaleString toLocaleDateString toLocaleTimeString";
  remove(Date.prototype, "a date's ", local, ZONE);
  global.Date = new Proxy(Date, {
    apply: () => forbid("Date()", CLOCK),
    construct(date, parts, target) {
      if (parts.length === 0) forbid("new Date()", CLOCK);
      if (parts.length > 1) forbid("new Date(year, month, …)", ZONE);
      if (typeof parts[0] === "string") isoOnly(parts[0]);
      return Reflect.construct(date, parts, target);
    },
  });
  Date.prototype.constructor = Date;

  global.self = global;
  global.structuredClone = clone;
};

/** @param {Natives["print"]} print */
const createConsole = (print) => {
  /** @param {unknown} value */
  const show = (value) => {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return JSON.stringify(value instanceof Map || value instanceof Set ? [...value] : value);
    } catch {
      return "[object]";
    }
  };
  let hasRoom = true;
  /** @param {unknown[]} values */
  const log = (...values) => {
    if (hasRoom) hasRoom = print(values.map(show).join(" ").toWellFormed());
  };
  /** @type {Record<string, (...values: unknown[]) => unknown>} */
  const console = { assert: (holds, ...values) => holds || log("Assertion failed:", ...values) };
  for (const name of "log info warn error debug trace table dir group groupCollapsed".split(" ")) {
    console[name] = log;
  }
  for (const name of "groupEnd time timeEnd timeLog count countReset clear".split(" ")) {
    console[name] = () => {};
  }
  return console;
};
