// Games that must not be taken for something that they are not.

import { mulberry32 } from "sameluck";
import { atan2 } from "sameluck/math";
import { base } from "./base.ts";

export const hasATextOption = () => ({ ...base, options: { day: { default: "", maxLength: 20 } } });

/** JSON makes 0 of −0, which comes only after the steps that are all searched. */
export const keepsMinusZero = () => ({
  ...base,
  setup: () => ({ steps: 0, vy: 0, points: 0 }),
  step(state, action) {
    state.points += Math.round(10 * atan2(state.vy, -1));
    if (++state.steps > 17 && action === 0) state.vy *= -1;
  },
  scores: (state) => (state.steps === 30 ? [state.points] : null),
});

const depth = (levels) => (levels === 0 ? 0 : 1 + depth(levels - 1));

export const recursesDeeply = (broken: boolean) => ({
  ...base,
  step(state) {
    if (++state.steps === 3) state.depth = depth(broken ? 1e6 : 100);
  },
});

export const digsTheSameWells = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, water: 0 }),
  step(state, action, luck) {
    state.water += action * (broken ? mulberry32(state.steps) : luck).int(1, 6);
    state.steps++;
  },
  scores: (state) => (state.steps === 6 ? [state.water] : null),
});

export const neverUsesItsDraw = (broken: boolean) => ({
  ...digsTheSameWells(broken),
  setup: (luck) => ({ steps: 0, water: 0, seed: luck.int(0, 1e6) }),
});
