// A stand-in for a browser's storage, whose entries are its own properties.

class Storage {
  #room;
  #written = 0;

  constructor(room) {
    this.#room = room;
  }

  /** How many characters it has been given. */
  written() {
    return this.#written;
  }

  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }

  setItem(key, text) {
    const isFull = this.#room && JSON.stringify({ ...this, [key]: text }).length > this.#room;
    if (isFull) throw new DOMException("storage is full", "QuotaExceededError");
    this.#written += text.length;
    this[key] = text;
  }

  removeItem(key) {
    delete this[key];
  }
}

/** Gives the test empty storage, with `room` for so many characters if that is given. */
export function useStorage(t, room) {
  globalThis.localStorage = new Storage(room);
  globalThis.sessionStorage = new Storage();
  t.after(() => {
    delete globalThis.localStorage;
    delete globalThis.sessionStorage;
  });
  return globalThis.localStorage;
}
