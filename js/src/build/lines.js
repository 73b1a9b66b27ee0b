// Cuts a source map down to what an error needs: the file and the line.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @param {string} segment */
function decode(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const digit of segment) {
    const bits = DIGITS.indexOf(digit);
    value |= (bits & 31) << shift;
    shift += 5;
    if (bits & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

/** @param {number} number */
function encode(number) {
  let [text, rest] = ["", number < 0 ? (-number << 1) | 1 : number << 1];
  for (; rest > 31; rest >>>= 5) text += DIGITS[(rest & 31) | 32];
  return text + DIGITS[rest];
}

/**
 * Keeps a segment only where the original's line changes, or a line of the code begins.
 * @param {string} mappings
 */
export function keepOnlyLines(mappings) {
  // Each field counts from the segment before, so those that are dropped are added to the next.
  let [files, lines] = [0, 0];
  const thinned = mappings.split(";").map((line) => {
    const kept = [];
    let columns = 0;
    for (const segment of line.split(",")) {
      const [column = 0, file, originalLine] = decode(segment);
      columns += column;
      if (file === undefined) continue;
      files += file;
      lines += originalLine;
      if (kept.length > 0 && files === 0 && lines === 0) continue;
      kept.push([columns, files, lines, 0].map(encode).join(""));
      [columns, files, lines] = [0, 0, 0];
    }
    return kept.join();
  });
  return thinned.join(";");
}
