import { stream } from "../../../rng/seeds.js";
import { sfc32 } from "../../../rng/sfc32.js";

/**
 * Chance for what the rules leave open and no result depends on, such as a card's suit. It starts
 * afresh at each call, so a reload and a replay look as the game did.
 * @param {string} [seed] A server may keep it.
 */
export const cosmeticStream = (seed = "table") => stream(sfc32, seed, "show");
