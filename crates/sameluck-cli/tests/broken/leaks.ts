import "sameluck/chacha20";
import { base } from "./base.ts";

const cards = {
  ...base,
  hidden: true,
  generator: "chacha20",
  setup: (luck) => ({ steps: 0, deck: luck.shuffle([1, 2, 3, 4, 5, 6, 7, 8, 9]), shown: [] }),
  step(state) {
    state.steps++;
    state.shown.push(state.deck.pop());
  },
  view: ({ shown }) => ({ shown }),
  redeal(state, _, luck) {
    luck.shuffle(state.deck);
  },
};

export const showsTheNextCard = (broken: boolean) => ({
  ...cards,
  view: ({ shown, deck }) => ({ shown, next: broken && shown.length > 1 ? deck.at(-1) : null }),
});

export const redealsACopy = (broken: boolean) => ({
  ...cards,
  redeal(state, _, luck) {
    luck.shuffle(broken ? [...state.deck] : state.deck);
  },
});

export const lacksARedeal = (broken: boolean) => (broken ? { ...cards, redeal: undefined } : cards);

let names: string[];

/** Sound, although its module has a variable. */
export const buildsATableOnce = () => ({
  ...cards,
  setup(luck) {
    names ??= [..."-A23456789"];
    return cards.setup(luck);
  },
  view: ({ shown }) => ({ shown: shown.map((card) => names[card]) }),
});
