import { base, inThirdStep } from "./base.ts";

export const throwsOnAnEmptyPile = (broken: boolean) => ({
  ...base,
  setup: () => ({ steps: 0, pile: [{ value: 1 }], total: 0 }),
  step(state, action) {
    state.steps++;
    if (action === 1 && (broken || state.pile.length > 0)) state.total += state.pile.pop().value;
  },
});

export const rollsWithMathRandom = (broken: boolean) =>
  inThirdStep((state, luck) => {
    state.roll = Math.floor(6 * (broken ? Math.random() : luck.next()));
  });

export const neverEnds = (broken: boolean) => ({
  ...base,
  scores: (state) => ((broken ? state.step : state.steps) >= 8 ? [0] : null),
});

// The language leaves the number of comparisons to the engine, and each one here is a draw.
export const sortsByCoin = (broken: boolean) =>
  inThirdStep((state, luck) => {
    const deck = [..."abcdefghijklmnopqrstuvwxyz"];
    state.deck = (broken ? deck.sort(() => luck.next() - 0.5) : luck.shuffle(deck)).join("");
  });

export const savesAnErrorMessage = (broken: boolean) =>
  inThirdStep((state) => {
    try {
      state.bag.items.pop();
    } catch (error) {
      state.problem = broken ? error.message : "no bag";
    }
  });

export const changesItsDie = (broken: boolean) => ({
  ...inThirdStep((state, luck) => {
    state.roll = luck.int(1, 6) + (broken ? 1 : 0);
  }),
  scores: (state) => (state.steps >= 8 ? [state.roll] : null),
});
