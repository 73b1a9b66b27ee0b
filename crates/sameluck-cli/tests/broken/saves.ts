import { base, inThirdStep } from "./base.ts";

export const holdsNaN = (broken: boolean) =>
  inThirdStep((state) => {
    state.rates = [1, broken ? 0 / 0 : null];
  });

export const holdsUndefined = (broken: boolean) =>
  inThirdStep((state) => {
    state.top = broken ? [].pop() : ([].pop() ?? null);
  });

export const holdsAMap = (broken: boolean) =>
  inThirdStep((state) => {
    state.seen = broken ? new Map([["a", 1]]) : { a: 1 };
  });

class Hero {
  health = 3;
}

export const holdsAClass = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, party: { "first hero": broken ? new Hero() : { ...new Hero() } } }),
});

export const holdsABigInt = (broken: boolean) =>
  inThirdStep((state) => {
    state.board = broken ? 1n << 60n : String(1n << 60n);
  });

export const holdsACycle = (broken: boolean) =>
  inThirdStep((state) => {
    state.room = { doors: [] };
    state.room.doors.push({ from: broken ? state.room : "room" });
  });

export const sharesRows = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, rows: broken ? Array(2).fill([0]) : [[0], [0]] }),
  step(state, action) {
    state.steps++;
    if (action === 2) state.rows[0][0] = 1;
  },
});

export const findsByIdentity = (broken: boolean) => ({
  ...base,
  setup() {
    const hand = [{ rank: 1 }, { rank: 2 }];
    return { steps: 0, hand, chosen: hand[1], place: 0 };
  },
  step(state) {
    state.steps++;
    const isChosen = (card) => (broken ? card === state.chosen : card.rank === state.chosen.rank);
    state.place = state.hand.findIndex(isChosen);
  },
});

let combo = 0;

export const keepsAComboInTheModule = (broken: boolean) => ({
  ...base,
  setup() {
    combo = 0;
    return { steps: 0, combo: 0, points: 0 };
  },
  step(state) {
    state.steps++;
    if ((broken ? ++combo : ++state.combo) === 3) state.points++;
  },
});

let wage = 0;

export const keepsAnOptionInTheModule = (broken: boolean) => ({
  ...base,
  options: { wage: { default: 1, min: 1, max: 2 } },
  setup(_, options) {
    wage = options.wage;
    return { steps: 0, gold: 0, wage };
  },
  step(state) {
    state.steps++;
    state.gold += broken ? wage : state.wage;
  },
});
