// Chooses where a replay's rules run.

import { projectorOf, Runner } from "./runner.js";
import { openSandbox } from "./sandboxed.js";

/** @import { AnyGame } from "../../game/loading.js" */
/** @import { Projector, Showing } from "./types.js" */

/**
 * Rules that the page gives are its own code, and run in it. Those of a server run in a sandbox.
 * @param {Showing} showing
 * @param {AnyGame | undefined} ownRules
 * @returns {Promise<Projector>}
 */
export async function openProjector(showing, ownRules) {
  const { replay, rulesUrl } = showing;
  if (ownRules) {
    const runner = new Runner(ownRules, replay);
    return projectorOf((target) => runner.advance(target));
  }
  const ask = await openSandbox(showing);
  const { isPage } = await ask("open", { rulesUrl, replay });
  if (isPage) return (await import("../play/projector.js")).openProjector(showing);
  return projectorOf((target) => ask("advance", { target }));
}
