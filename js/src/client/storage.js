// The browser's storage, which may be missing, blocked, full or damaged.

/** @param {string | null | undefined} text */
export function parsed(text) {
  try {
    return JSON.parse(text ?? "") ?? undefined;
  } catch {}
}

/** @param {string} key */
export function read(key) {
  try {
    return parsed(localStorage.getItem(key));
  } catch {}
}

/** @param {string} prefix */
export function keysFrom(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/** Gives whether it could. `undefined` removes the key. @type {(key: string, value: unknown) => boolean} */
export function write(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
