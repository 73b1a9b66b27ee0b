// What the server's routes give, as types.

/** @import { Board } from "../game/define.js" */
/** @import { Json, JsonObject } from "../game/json.js" */
/** @import { Replay } from "../game/replay.js" */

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
 * @property {true} [local] The day turns at each player's own midnight.
 * @property {true} [issued] Each run needs a `ticket`, which has its seed.
 * @property {true} [replaced] A newer version has taken over its period, whose name then ends in `.vN`.
 * @property {true} [stored_rules] Only the server's copy of this version plays as the board does.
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

/**
 * The challenge of one period of any board. Its times are null if it lasts as long as the version.
 * @typedef {Omit<Daily, "date" | "closes_at" | "accepts_until">
 *   & {board: string, period: string, date?: string, closes_at: string | null, accepts_until: string | null}} Challenge
 */

/**
 * A date on the daily board, or a board and its period, such as a challenge.
 * @typedef {string | {board: string, period: string}} Where
 */

/** @typedef {Board & {name: string}} NamedBoard */

/**
 * A player's best run. `at` is when it was accepted.
 * @typedef {{rank: number, name: string, score: number, run: number, player: number, at: string, tiebreak?: number}} BoardRow
 */

/**
 * `players` counts those of the whole board.
 * @typedef {{scores: BoardRow[], next: string | null, players: number}} BoardPage
 */

/**
 * A run's score, and its player's rank and best score.
 * @typedef {{score: number, rank: number, best: number}} Ranked
 */

export {};
