// The order of what `luck.deal` and `luck.roll` give. Replays depend on it, so it never changes.

/**
 * Items that differ only deeper than this count as equal, since a sealed game's may have cycles.
 */
const MAX_DEPTH = 4;

/** @param {unknown} value */
function rankOfType(value) {
  if (typeof value === "boolean") return 1;
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isNaN(value))) return 2;
  if (typeof value === "string") return 3;
  if (typeof value !== "object" || value === null) return 0;
  return Array.isArray(value) ? 4 : 5;
}

/**
 * Orders `null`, booleans, numbers, texts, lists and objects, in that order. Lists go item by item, and
 * objects field by field in the order of their names.
 * @type {(one: any, other: any, depth?: number) => number}
 */
function compare(one, other, depth = 0) {
  if (one === other) return 0;
  const rank = rankOfType(one);
  if (rank !== rankOfType(other)) return rank - rankOfType(other);
  if (rank === 0 || depth > MAX_DEPTH) return 0;
  if (typeof one !== "object") return one < other ? -1 : Number(one > other);
  if (!Array.isArray(one)) return compareFields(one, other, depth + 1);
  for (let index = 0; index < one.length && index < other.length; index++) {
    const order = compare(one[index], other[index], depth + 1);
    if (order !== 0) return order;
  }
  return one.length - other.length;
}

/** @type {(one: any, other: any, depth: number) => number} */
function compareFields(one, other, depth) {
  for (const name of [...Object.keys(one), ...Object.keys(other)].sort()) {
    const order = compare(one[name], other[name], depth);
    if (order !== 0) return order;
  }
  return 0;
}

/**
 * Sorts in place, by key and then by value.
 * @template T
 * @param {T[]} hand
 * @param {(item: T) => unknown} [key]
 */
export function sortHand(hand, key) {
  /** @type {(one: T, other: T) => number} */
  const order = key
    ? (one, other) => compare(key(one), key(other)) || compare(one, other)
    : compare;
  // Exact odds deal millions of hands that are in order already, and `sort` is slow to start.
  for (let index = 1; index < hand.length; index++) {
    if (order(hand[index - 1], hand[index]) > 0) return hand.sort(order);
  }
  return hand;
}
