// A client for the routes of `sameluck serve`. See docs/server.md.

import { freshSeed } from "./rng/seeds.js";

/** @import { Reason } from "./game/error.js" */
/** @import { GameInfo } from "./game/host.js" */
/** @import { Json, JsonObject } from "./game/json.js" */
/** @import { Replay } from "./game/replay.js" */
/** @import { Verdict } from "./game/verify.js" */

/**
 * A day's challenge. Unless it is `dealt`, it can be passed to `new Session(game, daily)`.
 * @typedef {object} Daily
 * @property {string} date
 * @property {string} seed Absent if the game is dealt.
 * @property {number} version
 * @property {JsonObject} options
 * @property {string} closes_at When the day turns.
 * @property {string} accepts_until When the grace period ends, and replays become public.
 * @property {true} [dealt] The server keeps the seed: play with `joinDealt` and `actDealt`.
 * @property {"shared" | "per-player"} [dealing]
 * @property {string | null} [commitment] To the deal. With a deal per player it needs the token.
 */

/**
 * Where a server-dealt game stands, as the player may see it.
 * @typedef {object} DealtPosition
 * @property {number} step How many actions the player has played; pass it to `actDealt`.
 * @property {Json} view
 * @property {Json[]} events Those since the player's last action began, or of the set-up.
 * @property {Json[]} actions
 * @property {number[] | null} scores Each seat's, once the game has ended. The player has seat 0.
 * @property {string} commitment
 * @property {number} [rank] Once the game has ended.
 * @property {Replay} [replay] Once the deal is revealed.
 */

/** @typedef {{scores: {rank: number, name: string, score: number, run: number}[], next: string | null}} BoardPage */

/** How long `submit` waits for a verdict, and for how much of that the server may be out of reach. */
const VERDICT_MILLISECONDS = 3_600_000;
const SILENCE_MILLISECONDS = 60_000;
const LONGEST_PAUSE_MILLISECONDS = 2000;

/** The server refused a request. */
export class ServerError extends Error {
  /**
   * @param {number} status
   * @param {{detail?: string, reason?: Reason, step?: number}} problem
   * @param {number} [retryAfter]
   */
  constructor(status, { detail, reason, step }, retryAfter) {
    super(detail ?? `the server answered with status ${status}`);
    this.name = "ServerError";
    this.status = status;
    /** A verdict's reason, if a replay was rejected. */
    this.reason = reason;
    this.step = step;
    /** The seconds to wait, after a 429 or a 503. */
    this.retryAfter = retryAfter;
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
   * @param {{token?: string}} [player] Needed only for the commitment to a player's own deal.
   * @returns {Promise<Daily>}
   */
  daily(gameId, { token } = {}) {
    return this.#request(dailyPath(gameId), undefined, token);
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
   * Puts a finished run on the board of `date`, and waits for its verdict. Once the server has the
   * run, it is judged even if the page closes. Sending it again does no harm.
   * @param {string} token
   * @param {string} date
   * @param {Replay<unknown>} replay
   * @returns {Promise<{score: number, rank: number, best: number}>} The run's score, and the
   *   player's rank and best score.
   */
  async submit(token, date, replay) {
    const path = `${dayPath(replay.game, date)}/scores`;
    const response = await this.#send(path, replay, token, { prefer: "respond-async" }).catch(
      () => null,
    );
    if (response && response.status !== 202) return answerOf(response);
    // A proxy may serve the routes under a path that the server does not know of.
    const receipt = response?.headers.get("location")?.split("/").pop();
    // A server's CORS rules may not let `Prefer` in, or `Location` out.
    return receipt ? this.#verdictOf(receipt) : this.#request(path, replay, token);
  }

  /** @param {string} receipt */
  async #verdictOf(receipt) {
    const began = Date.now();
    let heard = began;
    for (let pause = 200; Date.now() - began < VERDICT_MILLISECONDS; pause *= 1.5) {
      await new Promise((done) => setTimeout(done, Math.min(pause, LONGEST_PAUSE_MILLISECONDS)));
      const answer = await this.#request(`/submissions/${receipt}`).catch((error) => {
        const mayPass = !(error.status < 500) || error.status === 429;
        if (!mayPass || Date.now() - heard > SILENCE_MILLISECONDS) throw error;
      });
      if (!answer) continue;
      heard = Date.now();
      const { status, score, rank, best, reason, step, message: detail } = answer;
      if (status === "ranked") return { score, rank, best };
      if (reason === "set-aside") throw new ServerError(503, { detail });
      if (status === "rejected") throw new ServerError(422, { detail, reason, step });
    }
    throw new ServerError(503, { detail: "the run is kept, and still waits for its verdict" });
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
    return this.#request(`${dayPath(gameId, date)}/scores?${query}`);
  }

  /**
   * The player's row on a board. The error's status is 404 if there is none.
   * @param {string} token
   * @param {string} gameId
   * @param {string} date
   * @returns {Promise<{rank: number, best: number, run: number}>}
   */
  standing(token, gameId, date) {
    return this.#request(`${dayPath(gameId, date)}/standing`, undefined, token);
  }

  /**
   * The replay of a board row's `run`. The error's status is 403 until its day has closed.
   * @param {string} gameId
   * @param {string} date
   * @param {number | string} run
   * @returns {Promise<Replay>}
   */
  runReplay(gameId, date, run) {
    return this.#request(`${dayPath(gameId, date)}/runs/${encodeURIComponent(run)}`);
  }

  /**
   * Starts the player's one attempt at a server-dealt game, or gives the last answer again.
   * @param {string} token
   * @param {string} gameId
   * @param {string} date
   * @param {{text?: string}} [mixing] Goes into the seed where each player has a deal of their own,
   *   so that the server cannot choose it. By default it is random.
   * @returns {Promise<DealtPosition>}
   */
  joinDealt(token, gameId, date, { text = freshSeed() } = {}) {
    return this.#request(`${dayPath(gameId, date)}/attempt`, { text }, token);
  }

  /**
   * Plays one action of a server-dealt game. Sending it again gives the same answer and plays
   * nothing. If the game has moved on otherwise, the error's status is 409: join again.
   * @param {string} token
   * @param {string} gameId
   * @param {string} date
   * @param {number} step The `step` of the last answer.
   * @param {unknown} action
   * @returns {Promise<DealtPosition>}
   */
  actDealt(token, gameId, date, step, action) {
    return this.#request(`${dayPath(gameId, date)}/attempt/actions`, { step, action }, token);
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
    return answerOf(await this.#send(path, body, token));
  }

  /**
   * @param {string} path
   * @param {object} [body]
   * @param {string} [token]
   * @param {Record<string, string>} [headers]
   */
  #send(path, body, token, headers) {
    return fetch(this.#api + path, {
      method: body ? "POST" : "GET",
      headers: {
        ...(body && { "content-type": "application/json" }),
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
      body: body && JSON.stringify(body),
    });
  }
}

/** @param {Response} response @returns {Promise<any>} */
async function answerOf(response) {
  if (response.ok) return response.json();
  const problem = (await response.json().catch(() => null)) ?? {};
  const retryAfter = Number(response.headers.get("retry-after")) || undefined;
  throw new ServerError(response.status, problem, retryAfter);
}

/** @param {string} gameId */
const dailyPath = (gameId) => `/games/${encodeURIComponent(gameId)}/daily`;

/** @type {(gameId: string, date: string) => string} */
const dayPath = (gameId, date) => `${dailyPath(gameId)}/${encodeURIComponent(date)}`;
