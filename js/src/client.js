// A client for the routes of `sameluck serve`. See docs/reference/server.md.

import { pause, ServerError, secondsOf, send } from "./client/request.js";
import { GameError } from "./game/error.js";
import { freshSeed } from "./rng/seeds.js";

/** @import { Request } from "./client/request.js" */
/** @import { NamedBoard, Ranked, Where } from "./client/types.js" */
/** @import { GameInfo } from "./game/host.js" */
/** @import { Replay } from "./game/replay.js" */
/** @import { Verdict } from "./game/verify.js" */

/** @typedef {import("./client/types.js").BoardPage} BoardPage */
/** @typedef {import("./client/types.js").BoardRow} BoardRow */
/** @typedef {import("./client/types.js").Challenge} Challenge */
/** @typedef {import("./client/types.js").Daily} Daily */
/** @typedef {import("./client/types.js").DealtPosition} DealtPosition */
/** @typedef {{signal?: AbortSignal}} Abortable */

export { ServerError };

/** What the server's default budget gives the rules for one replay. */
const VERIFYING_MILLISECONDS = 600_000;
/**
 * How long `submit` waits for a verdict, and for how much of that the server may be out of reach.
 */
const VERDICT_MILLISECONDS = 3_600_000;
const SILENCE_MILLISECONDS = 60_000;
const LONGEST_PAUSE_MILLISECONDS = 2000;

/** Each method fails with a `TimeoutError` if no answer comes in time, and takes a `signal`. */
export class Client {
  #timeout;

  /**
   * @param {string | URL} [server] Its address; by default the page's own origin.
   * @param {{timeout?: number}} [settings] The milliseconds that a request may take.
   */
  constructor(server = "", { timeout = 15_000 } = {}) {
    /** @readonly */
    this.server = String(server).replace(/\/+$/, "");
    this.#timeout = timeout;
  }

  /** @param {Abortable} [settings] @returns {Promise<GameInfo[]>} */
  async games({ signal } = {}) {
    return (await this.#ask("/games", { signal })).games;
  }

  /**
   * @param {string} gameId
   * @param {Abortable} [settings]
   * @returns {Promise<NamedBoard[]>}
   */
  async boards(gameId, { signal } = {}) {
    return (await this.#ask(`${gamePath(gameId)}/boards`, { signal })).boards;
  }

  /**
   * Today's challenge.
   * @param {string} gameId
   * @param {Abortable & {token?: string}} [settings] The token is needed only for the commitment to
   *   a player's own deal.
   * @returns {Promise<Daily>}
   */
  daily(gameId, { token, signal } = {}) {
    return this.#ask(`${gamePath(gameId)}/daily`, { token, signal });
  }

  /**
   * A board's open challenge. On a `local` board that is the one of this device's date.
   * @param {string | {id: string, version: number}} game With the game itself, this fails with a
   *   GameError of the reason `wrong-version` unless the challenge is for these rules.
   * @param {string} [board]
   * @param {Abortable & {token?: string, period?: string}} [settings]
   * @returns {Promise<Challenge>}
   */
  async challenge(game, board = "daily", { period, token, signal } = {}) {
    const { id, version } = typeof game === "string" ? { id: game, version: undefined } : game;
    const path = `${gamePath(id)}/boards/${encodeURIComponent(board)}${queryOf({ period })}`;
    const found = await this.#ask(path, { token, signal });
    if (found.local && !period && found.period !== localDate()) {
      return this.challenge(game, board, { period: localDate(), token, signal });
    }
    if (version !== undefined && version !== found.version) {
      const message = `the board is played by version ${found.version} of ${id}, and this page has version ${version}`;
      throw new GameError("wrong-version", message);
    }
    return { ...found, board };
  }

  /**
   * The challenge of an open or a past period. The error's status is 404 if it never opened.
   * @param {string} gameId
   * @param {Where} where
   * @param {Abortable} [settings]
   * @returns {Promise<Challenge & {shows_replays: boolean}>}
   */
  async period(gameId, where, { signal } = {}) {
    const found = await this.#ask(placePath(gameId, where), { signal });
    return { ...found, board: typeof where === "string" ? "daily" : where.board };
  }

  /**
   * Makes a player, and gives the token that `submit` needs. A `Guest` keeps it for you.
   * @param {string} name
   * @param {Abortable} [settings]
   * @returns {Promise<string>}
   */
  async createPlayer(name, { signal } = {}) {
    return (await this.#ask("/players", { body: { name }, signal })).token;
  }

  /**
   * @param {string} token
   * @param {Abortable} [settings]
   * @returns {Promise<{id: number, name: string}>}
   */
  me(token, { signal } = {}) {
    return this.#ask("/players/me", { token, signal });
  }

  /**
   * @param {string} token
   * @param {string} name
   * @param {Abortable} [settings]
   * @returns {Promise<{id: number, name: string}>}
   */
  rename(token, name, { signal } = {}) {
    return this.#ask("/players/me", { method: "PATCH", body: { name }, token, signal });
  }

  /**
   * Erases the player and all their runs.
   * @param {string} token
   * @param {Abortable} [settings]
   * @returns {Promise<void>}
   */
  deletePlayer(token, { signal } = {}) {
    return this.#ask("/players/me", { method: "DELETE", token, signal });
  }

  /**
   * A fresh seed for one run, on a board that issues them. Ask just before the run starts.
   * @param {string} token
   * @param {string} gameId
   * @param {Where} where
   * @param {Abortable} [settings]
   * @returns {Promise<{ticket: string, seed: string}>}
   */
  ticket(token, gameId, where, { signal } = {}) {
    return this.#ask(`${placePath(gameId, where)}/tickets`, { method: "POST", token, signal });
  }

  /**
   * Puts a finished run on a board, and waits for its verdict. Once the server has the run, it is
   * judged even if the page closes. Sending it again does no harm, and an `Outbox` does that for you.
   * @param {string} token
   * @param {Where} where
   * @param {Replay<unknown>} replay
   * @param {Abortable & {ticket?: string}} [settings]
   * @returns {Promise<Ranked>}
   */
  async submit(token, where, replay, { ticket, signal } = {}) {
    const path = `${placePath(replay.game, where)}/scores`;
    const headers = { prefer: "respond-async", ...(ticket && { "sameluck-ticket": ticket }) };
    const sent = await this.#send(path, { body: replay, token, signal, headers });
    if (sent.status !== 202) return sent.answer;
    // A proxy may serve the routes under a path that the server does not know of.
    const receipt = sent.headers.get("location")?.split("/").pop();
    if (receipt) return this.#verdictOf(receipt, signal);
    throw new ServerError(503, {
      detail: "the run is kept, but a proxy hides the Location header that leads to its verdict",
    });
  }

  /**
   * One page of a board: from its top, `after` the `next` of another page, `around` the player of
   * that token, the rows of these `players`, or the row of the player who made a `run`.
   * @param {string} gameId
   * @param {Where} where
   * @param {Abortable & {limit?: number, after?: string | null, around?: string, players?: readonly number[], run?: number | string}} [page]
   * @returns {Promise<BoardPage>}
   */
  board(gameId, where, { limit, after, around, players, run, signal } = {}) {
    const place = { after: after || undefined, around: around && "me", players, run };
    const query = queryOf({ limit, ...place });
    return this.#ask(`${placePath(gameId, where)}/scores${query}`, { token: around, signal });
  }

  /**
   * The player's row on a board. The error's status is 404 if there is none.
   * @param {string} token
   * @param {string} gameId
   * @param {Where} where
   * @param {Abortable} [settings]
   * @returns {Promise<{rank: number, best: number, run: number, tiebreak?: number}>}
   */
  standing(token, gameId, where, { signal } = {}) {
    return this.#ask(`${placePath(gameId, where)}/standing`, { token, signal });
  }

  /**
   * The replay of a board row's `run`. The error's status is 403 while the board keeps it private.
   * @param {string} gameId
   * @param {Where} where
   * @param {number | string} run
   * @param {Abortable} [settings]
   * @returns {Promise<Replay>}
   */
  runReplay(gameId, where, run, { signal } = {}) {
    return this.#ask(`${placePath(gameId, where)}/runs/${encodeURIComponent(run)}`, {
      signal,
      timeout: 4 * this.#timeout,
    });
  }

  /**
   * Starts the player's one attempt at a server-dealt game, or gives the last answer again.
   * @param {string} token
   * @param {string} gameId
   * @param {Where} where
   * @param {Abortable & {text?: string}} [settings] The text goes into the seed where each player has
   *   a deal of their own, so that the server cannot choose it. By default it is random.
   * @returns {Promise<DealtPosition>}
   */
  joinDealt(token, gameId, where, { text = freshSeed(), signal } = {}) {
    return this.#ask(`${placePath(gameId, where)}/attempt`, { body: { text }, token, signal });
  }

  /**
   * Plays one action of a server-dealt game. Sending it again gives the same answer and plays
   * nothing. If the game has moved on otherwise, the error's status is 409: join again.
   * @param {string} token
   * @param {string} gameId
   * @param {Where} where
   * @param {number} step The `step` of the last answer.
   * @param {unknown} action
   * @param {Abortable} [settings]
   * @returns {Promise<DealtPosition>}
   */
  actDealt(token, gameId, where, step, action, { signal } = {}) {
    return this.#ask(`${placePath(gameId, where)}/attempt/actions`, {
      body: { step, action },
      token,
      signal,
    });
  }

  /**
   * The server's verdict on a replay. Nothing is stored.
   * @param {Replay<unknown>} replay
   * @param {Abortable} [settings]
   * @returns {Promise<Verdict>}
   */
  verify(replay, { signal } = {}) {
    const timeout = this.#timeout + VERIFYING_MILLISECONDS;
    return this.#ask("/verify", { body: replay, signal, timeout });
  }

  /**
   * @param {string} receipt
   * @param {AbortSignal} [signal]
   */
  async #verdictOf(receipt, signal) {
    const began = Date.now();
    let heardAt = began;
    for (let wait = 200; Date.now() - began < VERDICT_MILLISECONDS; wait *= 1.5) {
      await pause(Math.min(wait, LONGEST_PAUSE_MILLISECONDS), signal);
      const sent = await this.#send(`/submissions/${receipt}`, { signal }).catch(async (error) => {
        const mayPass = !(error.status < 500) || error.status === 429;
        if (!mayPass || Date.now() - heardAt > SILENCE_MILLISECONDS) throw error;
        await pause(1000 * (error.retryAfter ?? 0), signal);
      });
      if (!sent) continue;
      const { status, score, rank, best, reason, step, message: detail } = sent.answer;
      if (status === "ranked") return { score, rank, best };
      if (status === "rejected") throw new ServerError(422, { detail, reason, step });
      // The server asks for patience with a run that it cannot judge at present.
      const asked = 1000 * (secondsOf(sent.headers.get("retry-after")) ?? 0);
      await pause(Math.max(0, asked - LONGEST_PAUSE_MILLISECONDS), signal);
      heardAt = Date.now();
    }
    throw new ServerError(503, { detail: "the run is kept, and still waits for its verdict" });
  }

  /** @param {string} path @param {Partial<Request>} request */
  #send(path, request) {
    return send(`${this.server}/api${path}`, { timeout: this.#timeout, ...request });
  }

  /** @param {string} path @param {Partial<Request>} request */
  async #ask(path, request) {
    return (await this.#send(path, request)).answer;
  }
}

/** @param {string} gameId */
const gamePath = (gameId) => `/games/${encodeURIComponent(gameId)}`;

/** @type {(gameId: string, where: Where) => string} */
function placePath(gameId, where) {
  const { board, period } = typeof where === "string" ? { board: "daily", period: where } : where;
  const boardPath = board === "daily" ? "daily" : `boards/${encodeURIComponent(board)}`;
  return `${gamePath(gameId)}/${boardPath}/${encodeURIComponent(period)}`;
}

/** @param {Record<string, unknown>} values Those that are undefined are left out. */
function queryOf(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.length
    ? `?${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}`
    : "";
}

/** The date on this device's calendar. */
function localDate() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
