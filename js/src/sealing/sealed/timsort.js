// The sorting algorithms of Node 20, written out. Every stable sort agrees under a sound comparator.
// Under a faulty one, such as `a < b ? -1 : 1` on equal items, the order depends on which pairs are
// compared. These compare the same pairs as V8, so a game keeps the order that its author saw.

/** Whether the first item must come before the second. @typedef {(a: any, b: any) => boolean} Precedes */

/** @typedef {{start: number, length: number}} Run */

/** After this many items in a row from one run, a merge starts to search that run in leaps. */
const WINS_TO_GALLOP = 7;

/**
 * Tim Peters's merge sort, which V8 uses for arrays.
 * @param {any[]} items
 * @param {Precedes} precedes
 */
export function timsort(items, precedes) {
  const merger = new Merger(items, precedes);
  const shortest = shortestRun(items.length);
  for (let start = 0; start < items.length; ) {
    const ordered = orderRun(items, precedes, start);
    const length = Math.max(ordered, Math.min(shortest, items.length - start));
    insert(items, precedes, start, start + ordered, start + length);
    merger.push({ start, length });
    start += length;
  }
  merger.finish();
}

/**
 * The plain merge sort that V8 uses for typed arrays.
 * @param {any[]} items
 * @param {(left: any, right: any) => boolean} isInOrder
 * @returns {any[]} A sorted copy.
 */
export function mergeSort(items, isInOrder) {
  if (items.length < 2) return items;
  const middle = items.length >> 1;
  const left = mergeSort(items.slice(0, middle), isInOrder);
  const right = mergeSort(items.slice(middle), isInOrder);
  let fromLeft = 0;
  let fromRight = 0;
  return items.map(() => {
    if (fromLeft === left.length) return right[fromRight++];
    const takesLeft = fromRight === right.length || isInOrder(left[fromLeft], right[fromRight]);
    return takesLeft ? left[fromLeft++] : right[fromRight++];
  });
}

/** A length from 32 to 64 that cuts the list into nearly a power of two of runs. @param {number} length */
function shortestRun(length) {
  let rest = length;
  let remainder = 0;
  for (; rest >= 64; rest >>= 1) remainder |= rest & 1;
  return rest + remainder;
}

/**
 * Finds how many items from `start` are already in order, and reverses them if they descend.
 * @type {(items: any[], precedes: Precedes, start: number) => number}
 */
function orderRun(items, precedes, start) {
  if (start + 1 === items.length) return 1;
  const descends = precedes(items[start + 1], items[start]);
  let end = start + 2;
  while (end < items.length && precedes(items[end], items[end - 1]) === descends) end++;
  for (let low = start, high = end - 1; descends && low < high; low++, high--) {
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
  }
  return end - start;
}

/**
 * Extends the ordered items from `start` to `ordered` up to `end`, by binary insertion.
 * @type {(items: any[], precedes: Precedes, start: number, ordered: number, end: number) => void}
 */
function insert(items, precedes, start, ordered, end) {
  for (let next = ordered; next < end; next++) {
    const item = items[next];
    let low = start;
    let high = next;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (precedes(item, items[middle])) high = middle;
      else low = middle + 1;
    }
    for (let at = next; at > low; at--) items[at] = items[at - 1];
    items[low] = item;
  }
}

/**
 * Counts the leading items of a run that come before some key. It leaps away from `hint` in growing
 * strides, and then halves the last stride.
 * @type {(length: number, hint: number, isBefore: (index: number) => boolean) => number}
 */
function gallop(length, hint, isBefore) {
  const goesRight = isBefore(hint);
  const direction = goesRight ? 1 : -1;
  const reach = goesRight ? length - hint : hint + 1;
  let near = 0;
  let far = 1;
  while (far < reach && isBefore(hint + direction * far) === goesRight) {
    near = far;
    far = 2 * far + 1;
  }
  far = Math.min(far, reach);
  let low = (goesRight ? hint + near : hint - far) + 1;
  let high = goesRight ? hint + far : hint - near;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return high;
}

/** Holds the runs that wait to be merged, and keeps their lengths falling fast. */
class Merger {
  /** @type {Run[]} */
  runs = [];
  /** It adapts to how well galloping has paid so far. */
  winsToGallop = WINS_TO_GALLOP;

  /**
   * @param {any[]} items
   * @param {Precedes} precedes
   */
  constructor(items, precedes) {
    this.items = items;
    this.precedes = precedes;
  }

  /** @param {Run} run */
  push(run) {
    const { runs } = this;
    /** @param {number} at */
    const isBalanced = (at) =>
      at < 2 || runs[at - 2].length > runs[at - 1].length + runs[at].length;
    runs.push(run);
    while (runs.length > 1) {
      const last = runs.length - 1;
      if (!isBalanced(last) || !isBalanced(last - 1)) this.mergeSmaller();
      else if (runs[last - 1].length <= runs[last].length) this.mergeAt(last - 1);
      else return;
    }
  }

  finish() {
    while (this.runs.length > 1) this.mergeSmaller();
  }

  /** Merges the last run but one with its shorter neighbour. */
  mergeSmaller() {
    const { runs } = this;
    const at = runs.length - 2;
    this.mergeAt(at > 0 && runs[at - 1].length < runs[at + 1].length ? at - 1 : at);
  }

  /** Merges the run at this place with the next. @param {number} at */
  mergeAt(at) {
    const { items, precedes, runs } = this;
    const first = runs[at];
    const second = runs[at + 1];
    runs.splice(at, 2, { start: first.start, length: first.length + second.length });

    // The head of the first run and the tail of the second may be in place already.
    const middle = second.start;
    const start =
      first.start +
      gallop(first.length, 0, (i) => !precedes(items[middle], items[first.start + i]));
    if (start === middle) return;
    const end =
      middle +
      gallop(second.length, second.length - 1, (i) =>
        precedes(items[middle + i], items[middle - 1]),
      );
    if (end === middle) return;

    const left = items.slice(start, middle);
    const right = items.slice(middle, end);
    const merged =
      left.length <= right.length
        ? this.merge(left, right, false)
        : this.merge(right.reverse(), left.reverse(), true).reverse();
    for (let i = 0; i < merged.length; i++) items[start + i] = merged[i];
  }

  /**
   * Merges two runs, of which `long` is known to hold the first item and `short` the last. A merge from
   * the high end is the same merge on reversed runs.
   * @param {any[]} short
   * @param {any[]} long
   * @param {boolean} isReversed
   */
  merge(short, long, isReversed) {
    const { precedes } = this;
    const merged = [long[0]];
    let fromShort = 0;
    let fromLong = 1;
    /** @type {Precedes} */
    const longWins = isReversed ? (ofLong, ofShort) => precedes(ofShort, ofLong) : precedes;
    const isDone = () => fromLong === long.length || fromShort >= short.length - 1;
    /** @type {(length: number, wins: (offset: number) => boolean) => number} */
    const countWins = isReversed
      ? (length, wins) => length - gallop(length, length - 1, (i) => !wins(length - 1 - i))
      : (length, wins) => gallop(length, 0, wins);

    /** Takes one item at a time, until one run keeps winning. */
    const walk = () => {
      let shortStreak = 0;
      let longStreak = 0;
      while (!isDone() && Math.max(shortStreak, longStreak) < this.winsToGallop) {
        const takesLong = longWins(long[fromLong], short[fromShort]);
        merged.push(takesLong ? long[fromLong++] : short[fromShort++]);
        longStreak = takesLong ? longStreak + 1 : 0;
        shortStreak = takesLong ? 0 : shortStreak + 1;
      }
    };
    /** Each takes all that its run wins in a row, and then the item of the other run that ends the streak. */
    const leapInShort = () => {
      const streak = countWins(
        short.length - fromShort,
        (offset) => !longWins(long[fromLong], short[fromShort + offset]),
      );
      for (let i = 0; i < streak; i++) merged.push(short[fromShort++]);
      if (!isDone()) merged.push(long[fromLong++]);
      return streak;
    };
    const leapInLong = () => {
      const streak = countWins(long.length - fromLong, (offset) =>
        longWins(long[fromLong + offset], short[fromShort]),
      );
      for (let i = 0; i < streak; i++) merged.push(long[fromLong++]);
      if (!isDone()) merged.push(short[fromShort++]);
      return streak;
    };
    /** Leaps in the left run and then the right one, and says whether that paid enough to go on so. */
    const leap = () => {
      const leftStreak = isReversed ? leapInLong() : leapInShort();
      if (isDone()) return false;
      const rightStreak = isReversed ? leapInShort() : leapInLong();
      return !isDone() && Math.max(leftStreak, rightStreak) >= WINS_TO_GALLOP;
    };

    for (walk(); !isDone(); walk()) {
      this.winsToGallop++;
      do this.winsToGallop = Math.max(1, this.winsToGallop - 1);
      while (leap());
      if (!isDone()) this.winsToGallop++;
    }
    return merged.concat(long.slice(fromLong), short.slice(fromShort));
  }
}
