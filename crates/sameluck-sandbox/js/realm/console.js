// The rules' `console`, which writes to the command's standard error.

const PRINTING = "log info warn error debug trace table dir group groupCollapsed".split(" ");
const SILENT = "groupEnd time timeEnd timeLog count countReset clear".split(" ");

/** @param {unknown} value */
function show(value) {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value instanceof Map || value instanceof Set ? [...value] : value);
  } catch {
    return "[object]";
  }
}

/** @param {(line: string) => boolean} print */
export function createConsole(print) {
  let hasRoom = true;
  /** @param {unknown[]} values */
  const log = (...values) => {
    if (hasRoom) hasRoom = print(values.map(show).join(" ").toWellFormed());
  };
  /** @type {Record<string, (...values: unknown[]) => unknown>} */
  const console = { assert: (holds, ...values) => holds || log("Assertion failed:", ...values) };
  for (const name of PRINTING) console[name] = log;
  for (const name of SILENT) console[name] = () => {};
  return console;
}
