// Storage and cookies. They are empty when a run starts, so that no run depends on an earlier one.

import { define, window } from "./patch.js";

class Storage {}

/** Its items are also its properties, as in `localStorage.best = 3`. */
function createStorage() {
  /** @type {Record<string, string>} */
  const items = Object.create(
    Object.create(Storage.prototype, {
      length: { get: () => Object.keys(items).length },
      key: { value: (/** @type {number} */ index) => Object.keys(items)[index] ?? null },
      getItem: {
        value: (/** @type {string} */ key) => (Object.hasOwn(items, key) ? items[key] : null),
      },
      setItem: {
        value: (/** @type {string} */ key, /** @type {unknown} */ value) => void keep(key, value),
      },
      removeItem: { value: (/** @type {string} */ key) => void delete items[key] },
      clear: {
        value() {
          for (const key of Object.keys(items)) delete items[key];
        },
      },
    }),
  );
  /** @type {(key: string | symbol, value: unknown) => boolean} */
  const keep = (key, value) =>
    Reflect.defineProperty(items, key, {
      value: String(value),
      enumerable: true,
      configurable: true,
      writable: true,
    });
  return new Proxy(items, { set: (_, key, value) => keep(key, value) });
}

export function installStorage() {
  /** @type {Map<string, string>} */
  const cookies = new Map();
  define(window, { Storage, localStorage: createStorage(), sessionStorage: createStorage() });
  define(document, {
    get cookie() {
      return [...cookies.values()].join("; ");
    },
    set cookie(text) {
      const [pair] = `${text}`.split(";");
      const name = pair.split("=")[0].trim();
      if (/max-age=(0|-)|expires=.*19[67]\d/i.test(text)) cookies.delete(name);
      else cookies.set(name, pair.trim());
    },
  });
}
