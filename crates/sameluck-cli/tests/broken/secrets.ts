// Leaks that show for only one value of a secret, or only to a player who asks.

const hidden = {
  id: "fixture",
  version: 1,
  hidden: true,
  scores: (state) => (state.turns === 4 ? [0] : null),
};
const duel = { ...hidden, seats: 2, scores: (state) => (state.turns === 4 ? [0, 0] : null) };

const KINDS = ["ghost", "golem", "imp", "wisp"];

export const hintsAtAGhost = (broken: boolean) => ({
  ...duel,
  setup: (luck) => ({ kind: luck.pick(KINDS), turns: 0 }),
  actions: () => ["curse", "club"],
  step(state, action, luck, emit) {
    state.turns++;
    const isImmune = action === "curse" && state.kind === "ghost";
    if (isImmune) emit({ type: "hint", text: "Curses fail on ghosts" }, broken ? undefined : 1);
    if (isImmune || luck.chance(0.5)) emit({ type: "missed" });
  },
  view: ({ turns, kind }, seat) => ({ turns, kind: seat === 1 ? kind : null }),
  redeal(state, seat, luck) {
    if (seat === 0) state.kind = luck.pick(KINDS);
  },
});

const DECK = Array.from({ length: 40 }, (_, card) => card);
const SHIELD = 17;
const dealTwo = (luck) => luck.shuffle([...DECK]).slice(0, 2);

/** Seat 1 may answer an attack if it holds the shield, which one hand in twenty does. */
const shields = {
  ...duel,
  setup: (luck) => ({ hand: dealTwo(luck), turns: 0, isAsked: false }),
  actions: () => ["go on"],
  redeal(state, seat, luck) {
    if (seat === 0) state.hand = dealTwo(luck);
  },
};

const asking = (broken: boolean) => (state) => {
  state.isAsked = ++state.turns === 2 && (!broken || state.hand.includes(SHIELD));
};

export const promptsOnlyWithAShield = (broken: boolean) => ({
  ...shields,
  step: asking(broken),
  view: ({ hand, isAsked }, seat) => ({ hand: seat === 1 ? hand : null, isAsked }),
});

export const waitsOnlyForAShield = (broken: boolean) => ({
  ...shields,
  turn: (state) => (state.isAsked ? 1 : 0),
  step: asking(broken),
  view: ({ hand }, seat) => ({ hand: seat === 1 ? hand : null }),
});

export const growlsInOneRoom = (broken: boolean) => ({
  ...hidden,
  setup: (luck) => ({ rooms: luck.shuffle([...KINDS]), turns: 0 }),
  actions: () => [0, 1, 2, 3],
  step(state, room, luck, emit) {
    state.turns++;
    if (broken ? state.rooms[room] === "golem" : luck.chance(0.25)) emit({ type: "growl" });
  },
  view: ({ turns }) => ({ turns }),
  redeal(state, _, luck) {
    luck.shuffle(state.rooms);
  },
});

/** Sound: the hint is meant to tell, and `redeal` keeps what it has told. */
export const unmasksAGhost = () => ({
  ...hidden,
  setup: (luck) => ({ kind: luck.pick(KINDS), turns: 0 }),
  actions: () => ["curse"],
  step(state, _, __, emit) {
    state.turns++;
    if (state.kind === "ghost") emit({ type: "hint" });
  },
  view: ({ turns }) => ({ turns }),
  redeal(state, _, luck) {
    if (state.turns === 0) state.kind = luck.pick(KINDS);
    else if (state.kind !== "ghost") state.kind = luck.pick(KINDS.slice(1));
  },
});

/** Sound: play keeps a hand sorted and `redeal` does not, which tells nobody anything. */
export const sortsOnlyTheRealHand = () => {
  const deal = (luck) => luck.shuffle(DECK.slice(0, 9)).slice(0, 7);
  return {
    ...hidden,
    setup: (luck) => ({ hand: deal(luck).sort(), turns: 0, roll: 0 }),
    actions: () => [0, 1, 2],
    step(state, _, luck) {
      state.turns++;
      state.roll = luck.int(1, 100);
    },
    view: ({ turns, roll }) => ({ turns, roll }),
    redeal(state, _, luck) {
      state.hand = deal(luck);
    },
  };
};

const guarded = (hide, listed, isSafe) => (broken: boolean) => ({
  ...hidden,
  setup: (luck) => ({ secret: hide(luck), turns: 0 }),
  actions: () => [listed],
  allows: (state, action) => !broken || isSafe(state.secret, action),
  step(state) {
    state.turns++;
  },
  view: ({ turns }) => ({ turns }),
  redeal(state, _, luck) {
    state.secret = hide(luck);
  },
});

export const refusesTheTrap = guarded(
  (luck) => luck.int(1, 9000),
  0,
  (trap, cell) => cell !== trap,
);

export const refusesTheMine = guarded(
  (luck) => {
    const rows = Array.from({ length: 20 }, () => Array(20).fill(false));
    rows[luck.int(1, 19)][luck.int(1, 19)] = true;
    return rows;
  },
  { type: "dig", at: { x: 0, y: 0 } },
  (rows, { at }) => !rows[at.y]?.[at.x],
);

export const refusesTheWord = guarded(
  (luck) => luck.pick(["apple", "lemon", "mango"]),
  { guess: "pass" },
  (word, { guess }) => guess !== word,
);

export const hidesTheSameSecretEveryDay = (broken: boolean) => ({
  ...hidden,
  setup(luck) {
    const drawn = luck.int(1, 9);
    return { secret: broken ? 7 : drawn, turns: 0 };
  },
  actions: () => [0],
  step(state) {
    state.turns++;
  },
  view: ({ turns }) => ({ turns }),
  redeal(state, _, luck) {
    state.secret = luck.int(1, 9);
  },
});
