// How a loaded game shows its host that it is sealed. Built files outlive releases, so this never
// changes its meaning.

export const SEAL = Symbol.for("sameluck.sealed");

/**
 * @typedef {object} Seal
 * @property {any} rules The game without the named exports, which must not pass for its parts.
 * @property {() => Promise<any>} load
 * @property {(state: unknown) => string} hashState The file's own, so that its checkpoints last.
 * @property {boolean} isTaken Whether a session has had these modules.
 * @property {(seed: string) => void} [begin] Gives the run's seed, before `setup`. Format 1 lacks it.
 * @property {() => number} [date] What `Date.now()` gives the rules at present. Format 1 lacks it.
 * @property {() => Record<string, unknown>} [variables] The present values of the modules' top-level
 *   variables, under names such as `src/enemy.js: nextId`. Format 1 lacks it.
 */

/** @type {(game: any) => Seal | undefined} */
export const sealOf = (game) => game?.[SEAL];
