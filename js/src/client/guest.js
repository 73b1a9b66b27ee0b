import { read, write } from "./storage.js";

/** @import { Client } from "../client.js" */
/** @typedef {{name: string, token: string}} Pass */

/** This browser's player, for a game with no accounts of its own. All tabs share it. */
export class Guest {
  #client;
  #key;
  /** For when storage takes nothing. @type {Pass | undefined} */
  #unstored;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    this.#key = `sameluck.player${client.server && ` ${client.server}`}`;
  }

  /** Empty until the player has given one. */
  name() {
    return this.#pass()?.name ?? "";
  }

  /**
   * Makes the player, or renames them. Gives their token.
   * @param {string} name
   */
  signIn(name) {
    return this.#inTurn(async () => {
      const pass = this.#pass();
      if (pass?.name === name) return pass.token;
      const renamed = pass && (await this.#client.rename(pass.token, name).catch(unlessForgotten));
      return this.#keep({
        name,
        token: renamed ? pass.token : await this.#client.createPlayer(name),
      });
    });
  }

  /**
   * The player's token, once they have a name. It can be passed on as it is, as an outbox's `token`.
   * @param {string} [refused] A token that the server does not know. A new player takes its name.
   * @returns {Promise<string | undefined>}
   */
  token = (refused) =>
    refused === undefined
      ? Promise.resolve(this.#pass()?.token)
      : this.#inTurn(async () => {
          const pass = this.#pass();
          if (pass?.token !== refused) return pass?.token;
          // A new player cannot be undone, so the server itself must say that it knows none.
          if (await this.#client.me(refused).catch(unlessForgotten)) return refused;
          return this.#keep({ ...pass, token: await this.#client.createPlayer(pass.name) });
        });

  /** Erases the player and their runs on the server, and forgets them here. */
  delete() {
    return this.#inTurn(async () => {
      const pass = this.#pass();
      if (pass) await this.#client.deletePlayer(pass.token).catch(unlessForgotten);
      this.#unstored = undefined;
      write(this.#key, undefined);
    });
  }

  /** @returns {Pass | undefined} */
  #pass() {
    const pass = this.#unstored ?? read(this.#key);
    return typeof pass?.name === "string" && typeof pass.token === "string" ? pass : undefined;
  }

  /** @param {Pass} pass */
  #keep(pass) {
    this.#unstored = write(this.#key, pass) ? undefined : pass;
    return pass.token;
  }

  /**
   * Two calls, or two tabs, must not each make a player. Only a secure page has locks.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  #inTurn(work) {
    let hasBegun = false;
    const begin = () => {
      hasBegun = true;
      return work();
    };
    const locked = async () => {
      try {
        return await navigator.locks.request(this.#key, begin);
      } catch (error) {
        if (hasBegun) throw error;
        return work();
      }
    };
    const result = this.#turn.then(locked);
    this.#turn = result.catch(() => {});
    return result;
  }
}

/** A proxy's 401 has no `detail`. @param {any} error */
function unlessForgotten(error) {
  if (error.status !== 401 || !error.detail) throw error;
  return undefined;
}
