// How a loaded game shows its host that it is sealed. Built files outlive releases, so this never
// changes its meaning.

export const SEAL = Symbol.for("sameluck.sealed");

/**
 * @typedef {object} Seal
 * @property {any} rules The game without the named exports, which must not pass for its parts.
 * @property {() => Promise<any>} load
 * @property {(state: unknown) => string} hashState The file's own, so that its checkpoints last.
 * @property {boolean} isTaken Whether a session has had these modules.
 */

/** @type {(game: any) => Seal | undefined} */
export const sealOf = (game) => game?.[SEAL];
