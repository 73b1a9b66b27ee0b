// What the replay viewer and the arcade's games share, as types.

/** @import { JsonObject } from "../game/json.js" */

/**
 * All that an element may draw from: what seat 0 knows after a step.
 * @template [View=any]
 * @template [Event=any]
 * @template [Action=any]
 * @typedef {object} Frame
 * @property {number} step How many actions have been played.
 * @property {JsonObject} options
 * @property {View} view
 * @property {Event[]} events Those of the last step.
 * @property {Event[]} history Every event since the set-up, the last step's included.
 * @property {number} turn
 * @property {Action[]} actions What the player may do; none while it is another seat's turn.
 * @property {number[] | null} scores
 */

export {};
