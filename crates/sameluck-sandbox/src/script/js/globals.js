// Takes away what differs between runs, machines or engines, and adds what QuickJS lacks.

/** @import { Natives } from "./bridge.js" */

const CLOCK = "they have no clock; count ticks in the state";
const ZONE = "it depends on the time zone; use the UTC form";
const LOCALE = "it depends on the machine's language";
const CHANCE = "draw from luck";
/** The texts that every engine reads as the same moment. */
const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{3})?)?(Z|[+-]\d\d:\d\d))?$/;

/** @param {Natives} natives */
export const installGlobals = ({ refuse, print, inexactMath }) => {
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
    const why = `engines round it differently; import { ${name} } from "sameluck/math"`;
    remove(Math, "Math.", name, why);
  }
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
  remove(Date, "Date.", "now", CLOCK);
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
  global.structuredClone = (/** @type {unknown} */ value) => clone(value, new Map());
  global.console = createConsole(print);
  // Enough to get from a library, or from the sandbox's own code, back to the rules.
  global.Error.stackTraceLimit = 32;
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

/** @type {(value: any, copies: Map<object, unknown>) => any} */
const clone = (value, copies) => {
  const type = typeof value;
  if (type !== "object" || value === null) {
    if (type !== "function" && type !== "symbol") return value;
    throw Object.assign(new Error(`a ${type} could not be cloned`), { name: "DataCloneError" });
  }
  /** @type {any} */
  let copy = copies.get(value);
  if (copy) return copy;
  if (Array.isArray(value)) copy = [];
  else if (Object.getPrototypeOf(value) === Object.prototype) copy = {};
  else {
    copy = cloneBuiltIn(value, copies);
    if (copy) return copy;
    copy = {};
  }
  copies.set(value, copy);
  for (const key of Object.keys(value)) {
    const item = clone(value[key], copies);
    if (key === "__proto__") {
      Object.defineProperty(copy, key, {
        value: item,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    } else copy[key] = item;
  }
  if (Array.isArray(value)) copy.length = value.length;
  return copy;
};

/** @type {(value: any, copies: Map<object, unknown>) => unknown} */
const cloneBuiltIn = (value, copies) => {
  /** @type {any} */
  let copy;
  if (value instanceof Map) copy = new Map();
  else if (value instanceof Set) copy = new Set();
  else if (value instanceof Date) copy = new Date(+value);
  else if (value instanceof RegExp) copy = new RegExp(value);
  else if (value instanceof ArrayBuffer) copy = value.slice(0);
  else if (value instanceof Error)
    copy = Object.assign(new Error(value.message), { name: value.name });
  else if (ArrayBuffer.isView(value)) {
    const {
      constructor: View,
      buffer,
      byteOffset,
      length,
      byteLength,
    } = /** @type {any} */ (value);
    copy = new View(clone(buffer, copies), byteOffset, length ?? byteLength);
  } else return undefined;
  copies.set(value, copy);
  if (value instanceof Set) for (const item of value) copy.add(clone(item, copies));
  if (value instanceof Map) {
    for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
  }
  return copy;
};
