// Shows the replays of the bundled games on their own elements, for the arcade and the console.

/** @import { ReplayElement } from "../../elements/replay.js" */
/** @import { GameElement } from "./element.js" */
/** @import { Table } from "./types.js" */

/** @type {Map<string, () => Promise<unknown>>} */
const ELEMENTS = new Map(
  Object.entries({
    blackjack: () => import("../games/blackjack.js"),
    craps: () => import("../games/craps.js"),
    "crazy-eights": () => import("../games/crazy-eights.js"),
    guess: () => import("../games/guess.js"),
    memory: () => import("../games/memory.js"),
    roulette: () => import("../games/roulette.js"),
    slots: () => import("../games/slots.js"),
    snake: () => import("../games/snake.js"),
  }),
);

/**
 * Gives the viewer a `draw` for a bundled game, or takes it away for any other game.
 * @param {ReplayElement} viewer
 * @param {string} id
 * @param {{link?: () => string, holder?: Element}} [settings] Where the seed leads, and what in the
 *   viewer holds the game.
 */
export async function drawBundled(viewer, id, { link, holder = viewer } = {}) {
  const load = ELEMENTS.get(id);
  await load?.();
  holder.replaceChildren();
  viewer.removeAttribute("pace");
  viewer.draw = undefined;
  if (!load) return;

  const game = /** @type {GameElement} */ (document.createElement(`sameluck-${id}`));
  game.setAttribute("init-intro", "false");
  viewer.setAttribute("pace", `${1000 / game.stepMs}`);
  viewer.draw = async (_state, frame) => {
    game.speed = frame.speed;
    if (game.frame) return game.show(frame, frame.isPlaying && frame.step === game.frame.step + 1);
    /** @type {Table} */
    const table = { frame, seed: viewer.shownReplay?.seed, act() {} };
    await game.play({ open: async () => table, link, watching: true });
    holder.replaceChildren(game);
  };
}
