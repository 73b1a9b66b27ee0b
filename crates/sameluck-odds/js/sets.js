// Goes through the sets that can be dealt or rolled, each with the number of ways to draw it.

/** The ways to draw one set stay below this, so that the arithmetic on them is exact. */
const MAX_WAYS = 0x4000_0000_0000;
const MAX_SIZE = 64;

/**
 * How many of `count` fit into one set, and the ways to draw that many. The rest is drawn as another.
 * @type {(pool: number, count: number, areDice: boolean) => {size: number, ways: number}}
 */
function firstPart(pool, count, areDice) {
  let size = 1;
  let ways = pool;
  while (size < Math.min(count, MAX_SIZE)) {
    const more = areDice ? ways * pool : (ways * (pool - size)) / (size + 1);
    if (more > MAX_WAYS) break;
    ways = more;
    size++;
  }
  return { size, ways };
}

export class Sets {
  /** The kind of each item of the current set, ascending. @type {number[]} */
  kinds = [];
  /** Where those items stand in the sorted list: at the end of their kind. @type {number[]} */
  places = [];
  /** The ways to draw the current set, out of `total`. */
  ways = 1;
  #areDice;

  /**
   * @param {number[]} starts Where each kind begins in the sorted list, and then its length.
   * @param {number} count
   * @param {boolean} areDice Dice are a list that has `count` of each face.
   */
  constructor(starts, count, areDice) {
    const { size, ways } = firstPart(
      areDice ? starts.length - 1 : starts[starts.length - 1],
      count,
      areDice,
    );
    this.starts = starts;
    this.size = size;
    this.total = ways;
    this.#areDice = areDice;
    this.#fill(0, 0);
  }

  /** @type {(count: number, sides: number) => Sets} */
  static ofDice(count, sides) {
    return new Sets(
      Array.from({ length: sides + 1 }, (_, face) => face * count),
      count,
      true,
    );
  }

  /** How many sets there are. */
  count() {
    const { starts, size } = this;
    if (size === 1) return starts.length - 1;
    const bySize = Array.from({ length: size + 1 }, (_, held) => Number(held === 0));
    for (let kind = 0; kind + 1 < starts.length; kind++) {
      for (let held = size; held > 0; held--) {
        const most = Math.min(held, starts[kind + 1] - starts[kind]);
        for (let times = 1; times <= most; times++) bySize[held] += bySize[held - times];
      }
    }
    return bySize[size];
  }

  /** Moves to the next set, which there must be. */
  advance() {
    const { starts, kinds, size } = this;
    const length = starts[starts.length - 1];
    let index = size - 1;
    while (length - starts[kinds[index] + 1] < size - index) index--;
    this.#fill(index, kinds[index] + 1);
  }

  /** Moves to a set that is drawn by chance. @param {(n: number) => number} below */
  draw(below) {
    const { starts, size } = this;
    /** @type {number[]} */
    const places = [];
    while (places.length < size) {
      const place = below(starts[starts.length - 1]);
      if (this.#areDice || !places.includes(place)) places.push(place);
    }
    places.sort((one, other) => one - other);
    this.kinds = places.map((place) => starts.findLastIndex((start) => start <= place));
    this.#weigh();
  }

  /** Fills the set from `index` on with the lowest items from `kind` on. @type {(index: number, kind: number) => void} */
  #fill(index, kind) {
    const { starts, kinds, size } = this;
    for (let place = starts[kind]; index < size; index++, place++) {
      if (place === starts[kind + 1]) kind++;
      kinds[index] = kind;
    }
    this.#weigh();
  }

  #weigh() {
    const { starts, kinds, places, size } = this;
    let ways = 1;
    let times = 0;
    for (let index = size - 1; index >= 0; index--) {
      const kind = kinds[index];
      times = index + 1 < size && kinds[index + 1] === kind ? times + 1 : 1;
      places[index] = starts[kind + 1] - times;
      const choices = this.#areDice ? size - index : places[index] - starts[kind] + 1;
      ways = (ways * choices) / times;
    }
    this.ways = ways;
  }
}
