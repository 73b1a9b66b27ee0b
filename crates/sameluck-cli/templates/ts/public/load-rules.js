/**
 * The server strips the types from src/rules.ts, so there is no build step.
 * @param {string} folder
 * @returns {Promise<import("/sameluck/index.js").Game>}
 */
export const loadRules = async (folder) => (await import(`${folder}/rules.js`)).default;
