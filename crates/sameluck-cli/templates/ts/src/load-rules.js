import load from "./rules.ts";

/**
 * A day keeps the version that it opened with. If that is not this page's, the server has its rules.
 * @param {string} folder
 * @returns {ReturnType<typeof load>}
 */
export async function loadRules(folder) {
  const game = await load();
  if (folder.endsWith(`/${game.version}`)) return game;
  return (await import(/* @vite-ignore */ `${folder}/rules.js`)).default();
}
