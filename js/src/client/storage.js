// The browser's storage, which may be missing, blocked, full or damaged.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @param {string | null | undefined} text */
export function parsed(text) {
  try {
    return JSON.parse(text ?? "") ?? undefined;
  } catch {}
}

/** @type {(key: string, area?: Area) => string | undefined} */
export function readText(key, area = "localStorage") {
  try {
    return globalThis[area].getItem(key) ?? undefined;
  } catch {}
}

/** @param {string} key */
export const read = (key) => parsed(readText(key));

/** @param {string} prefix */
export function keysFrom(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/**
 * Gives whether it could. `undefined` removes the key.
 * @type {(key: string, text: string | undefined, area?: Area) => boolean}
 */
export function writeText(key, text, area = "localStorage") {
  try {
    if (text === undefined) globalThis[area].removeItem(key);
    else globalThis[area].setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

/** @type {(key: string, value: unknown) => boolean} */
export const write = (key, value) => writeText(key, JSON.stringify(value));
