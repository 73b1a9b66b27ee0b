// Finds a comparator under which each engine's sort may give another order.

import { brief } from "/sameluck/game/json.js";

/**
 * Says what is wrong with how `compare` treats two neighbours, if anything.
 * @type {(compare: Function, a: unknown, b: unknown) => string | undefined}
 */
function faultOf(compare, a, b) {
  const there = compare(a, b);
  const back = compare(b, a);
  if (typeof there === "boolean" || typeof back === "boolean")
    return `returns ${there}, and no number`;
  // The order of a value and itself cannot show.
  if (a === b || Math.sign(there || 0) === -Math.sign(back || 0)) return undefined;
  return `gives ${brief(there)} for ${brief(a)} and ${brief(b)}, and ${brief(back)} the other way round`;
}

/**
 * From now on each sort asks its comparator about the neighbours that it has made.
 * @param {(message: string) => never} refuse
 */
export function watchSorts(refuse) {
  for (const kind of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
    for (const key of ["sort", "toSorted"]) {
      const own = kind[key];
      kind[key] = function (/** @type {unknown} */ compare) {
        const sorted = own.call(this, compare);
        for (let i = 1; typeof compare === "function" && sorted[i] !== undefined; i++) {
          const fault = faultOf(compare, sorted[i - 1], sorted[i]);
          if (fault) refuse(`a sort's comparator ${fault}`);
        }
        return sorted;
      };
    }
  }
}
