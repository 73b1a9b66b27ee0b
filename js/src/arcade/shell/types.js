// What the shell, the elements and the pages around them share, as types.

/** @import { Frame } from "../../elements/types.js" */
/** @import { Json, JsonObject } from "../../game/json.js" */
/** @import { Replay } from "../../game/replay.js" */

/**
 * One game in progress, in this page or on a server.
 * @typedef {object} Table
 * @property {Frame} frame
 * @property {string} [seed] Unless a server keeps it.
 * @property {(action: Json) => void | Promise<void>} act Replaces `frame`.
 * @property {() => Replay} [replay]
 * @property {(name: string) => Json} [botAction]
 */

/**
 * Where an element's games come from.
 * @typedef {object} Source
 * @property {() => Promise<Table>} open The first game, or the one that was left.
 * @property {(options?: JsonObject) => Table} [next] Without it the element offers no new game.
 * @property {() => boolean | void} [save] False if a newer save is in the way.
 * @property {() => Table | undefined} [catchUp] The game of a newer save, if there is one.
 * @property {() => boolean} [catchUpShared] Whether a game in another tab has changed `kept`.
 * @property {Record<string, any>} [kept] Saved with the game, and carried on to the next.
 * @property {() => string} [link] An address that opens the present game.
 * @property {number} [index] The present game's place in its series, from 0.
 * @property {boolean} [watching] The element takes no input, and is moved on with `show`.
 */

export {};
