// Normal and exponential variates. They use only + − × ÷, which every engine rounds alike.

import { refuse } from "./refuse.js";

/** √(8/e): the width of the box around Kinderman and Monahan's region. */
const BOX_WIDTH = 1.7155277699214135;
// ln 2 in two parts, of which the first has so few bits that its multiples are exact.
const LN_2_HIGH = 0.6931471803691238;
const LN_2_LOW = 1.9082149292705877e-10;

/** −ln x, for x from 2⁻⁵³ to 1. @param {number} x */
function minusLog(x) {
  let doublings = 0;
  for (; x < 0.7 && doublings < 53; doublings++) x *= 2;
  // ln(1 + d) = d − s·(d − tail) for s = d / (2 + d) and tail = 2s²/3 + 2s⁴/5 + …
  const d = x - 1;
  const s = d / (2 + d);
  let tail = 0;
  for (let k = 11; k > 0; k--) tail = (tail + 2 / (2 * k + 1)) * (s * s);
  return doublings * LN_2_HIGH + (s * (d - tail) + doublings * LN_2_LOW - d);
}

/**
 * A normal variate, by the ratio of two `next()`, drawn again about one time in four. It keeps
 * nothing for the next call.
 * @param {{next: () => number}} generator
 * @returns {number}
 */
export function normal(generator, mean = 0, deviation = 1) {
  if (!(Number.isFinite(mean) && Number.isFinite(deviation) && deviation >= 0)) {
    refuse("normal needs a finite mean, and a finite deviation from 0", mean, deviation);
  }
  for (;;) {
    const across = generator.next() - 0.5;
    const up = 1 - generator.next();
    const z = (BOX_WIDTH * across) / up;
    if ((z * z) / 4 <= minusLog(up)) return mean + z * deviation;
  }
}

/**
 * An exponential variate with the mean `1 / rate`: `-ln(1 - next()) / rate`.
 * @param {{next: () => number}} generator
 * @returns {number}
 */
export function exponential(generator, rate = 1) {
  if (!(Number.isFinite(rate) && rate > 0)) refuse("exponential needs a finite rate above 0", rate);
  return minusLog(1 - generator.next()) / rate;
}
