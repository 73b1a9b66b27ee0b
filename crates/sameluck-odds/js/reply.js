// Collects the lines of a survey's replies, and tells each arrival only once.

/** So that the rules keep their memory, a reply ends here, and the arrivals are forgotten here. */
const MAX_REPLY_CHARACTERS = 1 << 20;
const MAX_KNOWN_CHARACTERS = 1 << 22;
/** What a map adds to each entry, roughly. */
const ENTRY_CHARACTERS = 40;

export class Reply {
  #text = "";
  /** The number of each arrival that has been told. @type {Map<string | number, number>} */
  #arrivals = new Map();
  #knownCharacters = 0;
  /** How many of each unit of probability lead to each arrival. @type {Map<string, Map<number, number>>} */
  #sums = new Map();
  #unit = "";
  /** @type {Map<number, number>} */
  #sumsOfUnit = new Map();

  get isFull() {
    return this.#text.length > MAX_REPLY_CHARACTERS;
  }

  /** @param {string} line */
  add(line) {
    this.#text += `${line}\n`;
  }

  /** The number of an arrival, if it has been told. @param {string | number} identity */
  numberOf(identity) {
    return this.#arrivals.get(identity);
  }

  /** Tells an arrival, and gives its number. @type {(identity: string | number, line: string) => number} */
  tell(identity, line) {
    if (this.#knownCharacters > MAX_KNOWN_CHARACTERS) {
      this.endOutcomes();
      this.add("forget");
      this.#arrivals.clear();
      this.#knownCharacters = 0;
    }
    this.add(line);
    this.#knownCharacters += String(identity).length + ENTRY_CHARACTERS;
    this.#arrivals.set(identity, this.#arrivals.size);
    return this.#arrivals.size - 1;
  }

  /** Adds to the probability that the current move leads to `arrival`. @type {(arrival: number, unit: string, times: number) => void} */
  addOutcome(arrival, unit, times) {
    if (unit !== this.#unit) {
      this.#unit = unit;
      this.#sumsOfUnit = this.#sums.get(unit) ?? new Map();
      this.#sums.set(unit, this.#sumsOfUnit);
    }
    const sum = (this.#sumsOfUnit.get(arrival) ?? 0) + times;
    if (sum <= Number.MAX_SAFE_INTEGER) this.#sumsOfUnit.set(arrival, sum);
    else this.add(`by\t${unit} ${arrival} ${times}`);
  }

  endOutcomes() {
    if (this.#unit === "") return;
    for (const [unit, sums] of this.#sums) {
      let line = `by\t${unit}`;
      for (const [arrival, times] of sums) line += ` ${arrival} ${times}`;
      this.add(line);
    }
    this.#sums.clear();
    this.#unit = "";
  }

  /** The lines since the last time. */
  take() {
    this.endOutcomes();
    const text = this.#text;
    this.#text = "";
    return text;
  }
}
