// What Rust asks for. `Plan` in `src/survey/plan.rs` explains each field.

/**
 * @typedef {object} Plan
 * @property {any} options
 * @property {"best" | "random" | {bot: string}} policy
 * @property {"none" | "outline" | "whole"} views
 * @property {boolean} wantsObservations
 * @property {boolean} mergesByKey
 * @property {"by-keys" | "by-all-keys" | "by-values" | "real"} dealing
 * @property {string[]} unread
 * @property {"whole" | "batch" | "sample" | {part: number}} extent
 * @property {number} outcomes The most ways in which one call's draws may fall.
 */

export {};
