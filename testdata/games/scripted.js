// Each action is a step of testdata/vectors/libraries.json, and the view is what `luck` gave.

const upTo = (n) => [...Array(n).keys()];

const special = {
  pick: (luck, n) => luck.pick(upTo(n)),
  shuffle: (luck, n) => luck.shuffle(upTo(n)),
  skip: (luck, count) => upTo(count).map(() => luck.next())[count - 1],
};

export default {
  id: "scripted",
  version: 1,
  setup: () => ({ result: null, aside: null }),
  actions: () => [{ draw: "int", args: [1, 6] }],
  isAction: () => true,
  allows: () => true,
  step: (_, { draw, args }, luck) => ({
    result: special[draw] ? special[draw](luck, ...args) : luck[draw](...args),
    aside: luck.stream("aside").int(1, 1000),
  }),
  view: (state) => state.result,
  scores: () => null,
};
