// Storage may be blocked, full or damaged. Play then goes on, and lasts as long as the page.

/** @type {(key: string) => string | undefined} */
export function loadText(key) {
  try {
    return localStorage[`sameluck.${key}`];
  } catch {}
}

/** @param {string} key */
export function load(key) {
  try {
    return JSON.parse(`${loadText(key)}`);
  } catch {}
}

/** @type {(key: string, value: unknown) => void} */
export function store(key, value) {
  try {
    localStorage[`sameluck.${key}`] = JSON.stringify(value);
  } catch {}
}
