// Games that allow far more than they list, and in which a cheat gains nothing by that.

import { short } from "./exploits.ts";

const { isInteger } = Number;
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

const aiming = (allows, place) =>
  short((luck) => ({ target: place(luck) }), {
    actions: () => [100, 300, 500],
    allows,
    step(state, x, luck) {
      state.points += Math.round(100 * (600 - Math.abs(clamp(x, 0, 600) - state.target)));
      state.target = place(luck);
    },
  });
const isOnField = (_, x) => x >= 0 && x <= 600;

export const aimsBetweenTheSamples = () => aiming(isOnField, (luck) => luck.float(0, 600));
export const aimsAtOneSpot = () => aiming(isOnField, (luck) => luck.int(217, 218));
export const aimsAtTheEdge = () =>
  aiming(
    () => true,
    (luck) => luck.pick([0, 600]),
  );

export const aimsAtTheDiagonal = () =>
  short((luck) => ({ bonus: luck.int(1, 3) }), {
    actions: () => [
      [0, 600],
      [600, 0],
      [300, 100],
    ],
    allows: (_, point) => point.length === 2 && point.every((it) => it >= 0 && it <= 600),
    step(state, [x, y]) {
      state.points += state.bonus * Math.floor(x + y);
    },
  });

export const cutsAnOrderDown = () =>
  short((luck) => ({ home: luck.int(4000, 6000) }), {
    actions: () => [0, 5, 10],
    allows: (_, count) => isInteger(count),
    step(state, count) {
      const sent = clamp(count, 0, state.home);
      state.home -= sent;
      state.points += sent;
    },
  });

export const goesAllIn = () =>
  short((luck) => ({ points: luck.int(50, 100) }), {
    actions: (state) => [0, 1, 10].filter((stake) => stake <= state.points),
    allows: (state, stake) => stake >= 0 && stake <= state.points,
    step(state, stake, luck) {
      state.points += Math.floor(stake) * (luck.chance(0.6) ? 30 : -1);
    },
  });

export const turnsByAnyAngle = () =>
  short((luck) => ({ wind: luck.int(0, 359) }), {
    actions: () => [0, 90, 180],
    allows: (_, angle) => isInteger(angle),
    step(state, angle, luck) {
      state.points += Math.abs(((((angle - state.wind) % 360) + 360) % 360) - 180);
      state.wind = luck.int(0, 359);
    },
  });

export const isChaotic = () =>
  short((luck) => ({ swirl: luck.int(1, 9999) }), {
    actions: () => [0, 300, 600],
    allows: isOnField,
    step(state, x) {
      state.swirl = (state.swirl * 7919 + Math.floor(x * 1000) * 104729) % 10007;
      state.points += state.swirl % 100;
    },
  });

export const countsFromTheEnd = () =>
  short((luck) => ({ hand: luck.shuffle([1, 2, 3, 5, 8, 13, 21]) }), {
    actions: (state) => [...state.hand.keys()],
    allows: (state, index) => isInteger(index) && state.hand.at(index) !== undefined,
    step(state, index) {
      state.points += state.hand.splice(index, 1)[0] * state.turns;
    },
  });

export const scoresAnyWord = () =>
  short((luck) => ({ points: luck.int(0, 3), said: [] }), {
    actions: () => ["cat", "dog"],
    isAction: (word) => typeof word === "string",
    allows: (_, word) => word.length < 20,
    step(state, word) {
      if (!state.said.includes(word)) state.points += word.length;
      state.said.push(word);
    },
  });

export const walksAPath = () =>
  short((luck) => ({ points: luck.int(0, 3) }), {
    actions: () => [["up"], ["down", "down"]],
    allows: (_, path) => path.length <= 8 && path.every((it) => it === "up" || it === "down"),
    step(state, path) {
      for (const move of path) state.points += move === "up" ? 1 : -1;
    },
  });
