import { isRefusal } from "./request.js";
import { read, readText, write } from "./storage.js";

/** @import { Client } from "../client.js" */

/**
 * What the browser keeps of its guest.
 * @typedef {object} Profile
 * @property {string} name
 * @property {string} [token] Absent until the server could be reached.
 * @property {string[]} [earlier] Tokens that the server once did not know, the oldest first. It may
 *   only have been started on the wrong database, so they are tried again.
 */

const MOST_EARLIER_TOKENS = 16;
/** A lock can reach another tab before a change to `localStorage` does, so it is held this much longer. */
const STORAGE_LAG_MILLISECONDS = 1000;

/** This browser's player, for a game with no accounts of its own. All tabs share it. */
export class Guest {
  #client;
  #key;
  /** The profile lives here while storage is blocked or full. @type {Profile | undefined} */
  #unstored;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    this.#key = `sameluck.player${client.server && ` ${client.server}`}`;
  }

  /** Empty until the player has given one. */
  name() {
    return this.#profile()?.name ?? "";
  }

  /**
   * Makes the player, or renames them. Gives their token. If the server cannot be reached, this
   * fails, but a first name is kept, and `token` makes the player later.
   * @param {string} name
   * @returns {Promise<string>}
   */
  signIn(name) {
    return this.#exclusively(async () => {
      const profile = this.#profile();
      if (!profile?.token) return this.#register({ name });
      if (profile.name === name) return profile.token;
      let token = profile.token;
      if (!(await this.#client.rename(token, name).catch(unlessForgotten))) {
        token = await this.#replace({ ...profile, name });
        if (this.name() !== name) await this.#client.rename(token, name);
      }
      this.#keep({ ...this.#profile(), name, token });
      return token;
    });
  }

  /**
   * The player's token, once they have a name. It can be passed on as it is, as an outbox's `token`.
   * @param {string} [refused] A token that the server does not know. An earlier one takes its place
   *   if the server knows that, and otherwise a new player takes its name.
   * @returns {Promise<string | undefined>}
   */
  token = async (refused) => {
    const known = this.#profile();
    if (!known || (known.token && known.token !== refused)) return known?.token;
    return this.#exclusively(async () => {
      const profile = this.#profile();
      if (!profile) return undefined;
      // A name that is refused is dropped, and the run waits for another.
      if (!profile.token) return this.#register(profile).catch(unlessRefused);
      if (profile.token !== refused) return profile.token;
      // A proxy may have refused it, so the server itself must say that it knows no such player.
      if (await this.#client.me(refused).catch(unlessForgotten)) return refused;
      return this.#replace(profile);
    });
  };

  /** Whether this is, or once was, the guest's token. @param {string} token */
  owns(token) {
    return tokensOf(this.#profile()).includes(token);
  }

  /** Erases the player and their runs on the server, and forgets them here. */
  delete() {
    return this.#exclusively(async () => {
      // The server knows at most one of the tokens.
      for (const token of tokensOf(this.#profile()).reverse()) {
        const erasing = this.#client.deletePlayer(token).then(() => true);
        if (await erasing.catch(unlessForgotten)) break;
      }
      this.#keep(undefined);
    });
  }

  /** Makes the first player of this browser. @param {Profile} profile */
  async #register({ name }) {
    this.#keep({ name });
    try {
      const token = await this.#client.createPlayer(name);
      this.#keep({ name, token });
      return token;
    } catch (error) {
      if (isRefusal(error)) this.#keep(undefined);
      throw error;
    }
  }

  /** Finds a token in place of one that the server does not know. @param {Profile} profile */
  async #replace(profile) {
    const tokens = tokensOf(profile);
    for (const token of profile.earlier ?? []) {
      const player = await this.#client.me(token).catch(unlessForgotten);
      if (!player) continue;
      this.#keep({ name: player.name, token, earlier: tokens.filter((other) => other !== token) });
      return token;
    }
    const token = await this.#client.createPlayer(profile.name);
    // The oldest token is the likeliest to have runs, so the second oldest is dropped.
    if (tokens.length > MOST_EARLIER_TOKENS) tokens.splice(1, 1);
    this.#keep({ name: profile.name, token, earlier: tokens });
    return token;
  }

  /** @returns {Profile | undefined} */
  #profile() {
    const profile = this.#unstored ?? read(this.#key);
    if (typeof profile?.name !== "string") return undefined;
    return {
      name: profile.name,
      token: typeof profile.token === "string" ? profile.token : undefined,
      earlier: Array.isArray(profile.earlier) ? profile.earlier : undefined,
    };
  }

  /** @param {Profile | undefined} profile */
  #keep(profile) {
    this.#unstored = write(this.#key, profile) ? undefined : profile;
  }

  /**
   * Two calls, or two tabs, must not each make a player. Only a secure page has locks.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  #exclusively(work) {
    const result = this.#queue.then(() => this.#locked(work));
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  #locked(work) {
    return new Promise((resolve) => {
      const hold = async () => {
        const before = readText(this.#key);
        const working = work();
        resolve(working);
        await working.catch(() => {});
        if (readText(this.#key) === before) return;
        await new Promise((release) => setTimeout(release, STORAGE_LAG_MILLISECONDS));
      };
      // `hold` never fails, so a failure means that this page may take no lock.
      const unlocked = () => resolve(work());
      if (globalThis.navigator?.locks) navigator.locks.request(this.#key, hold).catch(unlocked);
      else unlocked();
    });
  }
}

/** @param {Profile | undefined} profile */
const tokensOf = (profile) => (profile?.token ? [...(profile.earlier ?? []), profile.token] : []);

/**
 * Passes on every error except the server's own "no such player". A proxy's 401 has no `detail`.
 * @param {any} error
 */
function unlessForgotten(error) {
  if (error.status !== 401 || !error.detail) throw error;
  return undefined;
}

/** @param {unknown} error */
function unlessRefused(error) {
  if (!isRefusal(error)) throw error;
  return undefined;
}
