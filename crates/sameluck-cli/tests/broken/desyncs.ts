import { base } from "./base.ts";

const DECK = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

export const shufflesAConstant = (broken: boolean) => ({
  ...base,
  setup: (luck) => ({ steps: 0, order: luck.shuffle(broken ? DECK : [...DECK]).join("") }),
});

const START = { gold: 5 };

export const playsOnAConstant = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, purse: broken ? START : { ...START } }),
  step(state) {
    state.steps++;
    state.purse.gold++;
  },
});

let nextId = 0;

export const countsIdsInTheModule = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, enemies: [] }),
  step(state, action) {
    state.steps++;
    if (action === 2) state.enemies.push({ id: broken ? nextId++ : state.enemies.length });
  },
});

export const sortsInView = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, hand: [] }),
  step(state) {
    state.hand.push(9 - state.steps++);
  },
  view: (state) => (broken ? state.hand : [...state.hand]).sort(),
});

export const reversesInActions = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, moves: [0, 1] }),
  actions: (state) => (broken ? state.moves : [...state.moves]).reverse(),
});

export const paysInAllows = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, gold: 0 }),
  allows: (state, action) => (broken ? --state.gold : state.gold - 1) < action,
});

export const awardsInScores = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, points: 0 }),
  scores(state) {
    if (state.steps < 4) return null;
    if (broken) state.points += 10;
    return [state.points + (broken ? 0 : 10)];
  },
});
