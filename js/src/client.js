// A client for the routes of `sameluck serve`. See docs/server.md.

/** @import { Reason } from "./game/error.js" */
/** @import { GameInfo } from "./game/host.js" */
/** @import { JsonObject } from "./game/json.js" */
/** @import { Replay } from "./game/replay.js" */
/** @import { Verdict } from "./game/verify.js" */

/**
 * A day's challenge. It can be passed to `new Session(game, daily)`.
 * @typedef {{date: string, seed: string, version: number, options: JsonObject, closes_at: string}} Daily
 */

/** @typedef {{scores: {rank: number, name: string, score: number}[], next: string | null}} BoardPage */

/** The server refused a request. */
export class ServerError extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, reason?: Reason, step?: number}} problem
   */
  constructor(status, { detail, reason, step }) {
    super(detail ?? `the server answered with status ${status}`);
    this.name = "ServerError";
    this.status = status;
    /** A verdict's reason, if a replay was rejected. */
    this.reason = reason;
    this.step = step;
  }
}

export class Client {
  #api;

  /** @param {string | URL} [server] Its address; by default the page's own origin. */
  constructor(server = "") {
    this.#api = `${String(server).replace(/\/+$/, "")}/api`;
  }

  /** @returns {Promise<GameInfo[]>} */
  async games() {
    return (await this.#request("/games")).games;
  }

  /**
   * Today's challenge.
   * @param {string} gameId
   * @returns {Promise<Daily>}
   */
  daily(gameId) {
    return this.#request(dailyPath(gameId));
  }

  /**
   * Makes a player, and gives the token that `submit` needs. Keep it, for example in localStorage.
   * @param {string} name
   * @returns {Promise<string>}
   */
  async createPlayer(name) {
    return (await this.#request("/players", { name })).token;
  }

  /**
   * Puts a finished run on the board of `date`. Sending it again does no harm.
   * @param {string} token
   * @param {string} date
   * @param {Replay<unknown>} replay
   * @returns {Promise<{score: number, rank: number, best: number}>} The run's score, and the
   *   player's rank and best score.
   */
  submit(token, date, replay) {
    return this.#request(scoresPath(replay.game, date), replay, token);
  }

  /**
   * One page of a board. Pass its `next` as `after` for the following page.
   * @param {string} gameId
   * @param {string} date
   * @param {{limit?: number, after?: string | null}} [page]
   * @returns {Promise<BoardPage>}
   */
  board(gameId, date, { limit, after } = {}) {
    const query = new URLSearchParams();
    if (limit !== undefined) query.set("limit", String(limit));
    if (after) query.set("after", after);
    return this.#request(`${scoresPath(gameId, date)}?${query}`);
  }

  /**
   * The server's verdict on a replay. Nothing is stored.
   * @param {Replay<unknown>} replay
   * @returns {Promise<Verdict>}
   */
  verify(replay) {
    return this.#request("/verify", replay);
  }

  /**
   * @param {string} path
   * @param {object} [body]
   * @param {string} [token]
   * @returns {Promise<any>}
   */
  async #request(path, body, token) {
    const response = await fetch(this.#api + path, {
      method: body ? "POST" : "GET",
      headers: {
        ...(body && { "content-type": "application/json" }),
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
    });
    if (response.ok) return response.json();
    throw new ServerError(response.status, (await response.json().catch(() => null)) ?? {});
  }
}

/** @param {string} gameId */
const dailyPath = (gameId) => `/games/${encodeURIComponent(gameId)}/daily`;

/** @type {(gameId: string, date: string) => string} */
const scoresPath = (gameId, date) => `${dailyPath(gameId)}/${encodeURIComponent(date)}/scores`;
