import { sameluck } from "./binary.js";

export const TICK_MS = 125;
const KEYS = { up: "ArrowUp", right: "ArrowRight", down: "ArrowDown", left: "ArrowLeft" };

/** The first `steps` ticks of the bot's game. */
export function planSnake(seed, steps) {
  const args = ["run", "snake", "--seed", seed, "--bot", "greedy", "--max-steps", `${steps}`];
  return JSON.parse(sameluck(args, { stdio: "pipe" }));
}

/** The bot's whole game. */
export const fedSnake = (seed) =>
  JSON.parse(sameluck(["run", "snake", "--seed", seed, "--bot", "greedy"]));

/** Starts the game and plays `plan` by keyboard. `frames` is from `controlFrames`. */
export async function steerSnake({ page, frames }, plan) {
  await page.keyboard.press("Space");
  await frames(1, 0);
  for (const [run, action] of plan.actions.entries()) {
    if (action !== "none") await page.keyboard.press(KEYS[action]);
    await frames(plan.repeats[run], TICK_MS);
  }
}

export const runsOf = ({ actions, repeats }) =>
  actions.map((action, run) => `${repeats?.[run] ?? 1} ${action}`);
