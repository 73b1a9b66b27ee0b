// Unpacks zlib data (RFC 1950 and 1951). Safari before 16.4 and Firefox before 113 cannot, and a
// link must open there too.

/** The order in which a block gives the lengths of the code for its other codes' lengths. */
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const END_OF_BLOCK = 256;

/** @returns {never} */
function damaged() {
  throw new RangeError("the data is damaged");
}

/**
 * A Huffman code, from each symbol's length. Its words are numbers behind a leading 1 bit.
 * @param {number[]} lengths
 */
function codeOf(lengths) {
  /** @type {Map<number, number>} */
  const symbols = new Map();
  for (let length = 1, word = 2; length <= 15; length++, word *= 2) {
    for (const [symbol, own] of lengths.entries()) if (own === length) symbols.set(word++, symbol);
  }
  return symbols;
}

/** @type {(count: number, length: number) => number[]} */
const times = (count, length) => Array(count).fill(length);

const FIXED_CODES = [
  codeOf([...times(144, 8), ...times(112, 9), ...times(24, 7), ...times(8, 8)]),
  codeOf(times(30, 5)),
];

class Bits {
  #place = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @param {number} count */
  number(count) {
    let value = 0;
    for (let bit = 0; bit < count; bit++, this.#place++) {
      value |= (((this.bytes[this.#place >> 3] ?? damaged()) >> (this.#place & 7)) & 1) << bit;
    }
    return value;
  }

  /** @param {Map<number, number>} code */
  symbol(code) {
    let word = 1;
    while (!code.has(word) && word < 1 << 15) word = 2 * word + this.number(1);
    return code.get(word) ?? damaged();
  }

  /** Lengths and distances come in ranges that double every `run` symbols. @type {(symbol: number, run: number) => number} */
  ranged(symbol, run) {
    const extra = Math.floor(symbol / run) - 1;
    return extra < 1 ? symbol : ((run + (symbol % run)) << extra) + this.number(extra);
  }

  skipToByte() {
    this.number(-this.#place & 7);
  }

  /** A block's own codes: for bytes and lengths, and for distances. */
  codes() {
    const [first, second, given] = [this.number(5) + 257, this.number(5) + 1, this.number(4) + 4];
    const inner = times(19, 0);
    for (const symbol of LENGTH_ORDER.slice(0, given)) inner[symbol] = this.number(3);
    const [code, lengths] = [codeOf(inner), times(0, 0)];
    while (lengths.length < first + second) {
      const symbol = this.symbol(code);
      if (symbol < 16) lengths.push(symbol);
      else if (symbol === 16) lengths.push(...times(3 + this.number(2), lengths.at(-1) ?? 0));
      else lengths.push(...times(symbol === 17 ? 3 + this.number(3) : 11 + this.number(7), 0));
    }
    return [codeOf(lengths.slice(0, first)), codeOf(lengths.slice(first))];
  }
}

/** @type {(packed: Uint8Array, mostBytes: number) => Uint8Array<ArrayBuffer>} */
export function inflate(packed, mostBytes) {
  const [bits, output] = [new Bits(packed), new Uint8Array(mostBytes)];
  let [size, sum, sumOfSums] = [0, 1, 0];
  /** @param {number} byte */
  const put = (byte) => {
    if (size === mostBytes) throw new RangeError("the data is too large");
    output[size++] = byte;
    sum = (sum + byte) % 65521;
    sumOfSums = (sumOfSums + sum) % 65521;
  };
  if ((bits.number(16) & 15) !== 8) damaged();
  for (let isLast = 0; !isLast; ) {
    isLast = bits.number(1);
    const kind = bits.number(2);
    if (kind === 3) damaged();
    if (kind === 0) {
      bits.skipToByte();
      const [length] = [bits.number(16), bits.number(16)];
      for (let left = length; left > 0; left--) put(bits.number(8));
      continue;
    }
    const [code, distances] = kind === 1 ? FIXED_CODES : bits.codes();
    for (let symbol = bits.symbol(code); symbol !== END_OF_BLOCK; symbol = bits.symbol(code)) {
      if (symbol < END_OF_BLOCK) put(symbol);
      else {
        const length = symbol === 285 ? 258 : 3 + bits.ranged(symbol - 257, 4);
        const distance = 1 + bits.ranged(bits.symbol(distances), 2);
        for (let left = length; left > 0; left--) put(output[size - distance] ?? damaged());
      }
    }
  }
  bits.skipToByte();
  const half = () => 256 * bits.number(8) + bits.number(8);
  if (half() !== sumOfSums || half() !== sum) damaged();
  return output.slice(0, size);
}
