// Blackjack's return by recursion in floating point, for the options that take the engine minutes.

const VALUES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const chance = (value) => (value === 10 ? 4 : 1) / 13;
const mean = (worth, without) =>
  VALUES.reduce((sum, v) => sum + (v === without ? 0 : chance(v) * worth(v)), 0) /
  (without ? 1 - chance(without) : 1);
const total = (hard, ace) => (ace && hard <= 11 ? hard + 10 : hard);

function remembered(work) {
  const known = new Map();
  return (...args) => {
    if (!known.has(`${args}`)) known.set(`${args}`, work(...args));
    return known.get(`${args}`);
  };
}

/** The mean gain for a stake of 1 against the dealer's card `up`. */
function gainAgainst(up, maxHands) {
  const hole = { 1: 10, 10: 1 }[up];
  const dealer = remembered((mine, hard, ace) => {
    const theirs = total(hard, ace);
    if (theirs >= 17) return theirs > 21 ? 1 : Math.sign(mine - theirs);
    return mean((v) => dealer(mine, hard + v, ace || v === 1), hard === up ? hole : undefined);
  });
  const stand = (hard, ace) => (hard > 21 ? -1 : dealer(total(hard, ace), up, up === 1));
  const drawn = (worth, hard, ace) => mean((v) => worth(hard + v, ace || v === 1));
  const hitOrStand = remembered((hard, ace) =>
    hard > 21 ? -1 : Math.max(stand(hard, ace), drawn(hitOrStand, hard, ace)),
  );
  const unsplit = (a, b) =>
    Math.max(hitOrStand(a + b, a === 1 || b === 1), 2 * drawn(stand, a + b, a === 1 || b === 1));
  const split = remembered((card, open, splitsLeft) => {
    if (card === 1) return 2 * drawn(stand, 1, true);
    if (!open) return 0;
    return mean((v) => {
      const kept = unsplit(card, v) + split(card, open - 1, splitsLeft);
      return v === card && splitsLeft
        ? Math.max(kept, split(card, open + 1, splitsLeft - 1))
        : kept;
    });
  });
  const natural = hole ? chance(hole) : 0;
  return mean((a) =>
    mean((b) => {
      if (a + b === 11 && a * b === 10) return 1.5 * (1 - natural);
      const best = Math.max(unsplit(a, b), a === b ? split(a, 2, maxHands - 2) : -Infinity);
      return (1 - natural) * best - natural;
    }),
  );
}

export const blackjackReturn = (hands) => 1 + mean((up) => gainAgainst(up, hands));
