// Leads every read of `sort` and `toSorted` through `sealed/sorting.js`. Replacing the methods on
// `Array.prototype` would change the page's too.

import { isMember } from "./tokens.js";

/** @import { Token } from "./tokens.js" */

/**
 * @param {string} code
 * @param {Token[]} tokens
 * @param {string} runtime The name under which the code finds `sealed/realm.js`.
 */
export function sealSorts(code, tokens, runtime) {
  /** @type {[at: number, text: string][]} */
  const insertions = [];
  tokens.forEach((token, index) => {
    const key = /^"?(sort|toSorted)"?$/.exec(token.text)?.[1];
    if (key) insertions.push(...aroundReceiver(tokens, index, `"${key}"`, runtime));
    const source =
      token.text === "}" &&
      /^ = (Array\.prototype|\[\])[;,]/.exec(code.slice(token.end, token.end + 20));
    if (source) {
      insertions.push(
        [token.end + 3, `${runtime}.withSorting(`],
        [token.end + source[0].length - 1, ")"],
      );
    }
  });
  // The longer receiver of `list.sort(a).sort(b)` comes later, and must open first.
  insertions.reverse().sort(([a], [b]) => a - b);
  let [sealed, copied] = ["", 0];
  for (const [at, text] of insertions) {
    sealed += code.slice(copied, at) + text;
    copied = at;
  }
  return sealed + code.slice(copied);
}

/**
 * @param {Token[]} tokens
 * @param {number} index Of the key, in `list.sort` or `list["sort"]`.
 * @param {string} key
 * @param {string} runtime
 * @returns {[number, string][]}
 */
function aroundReceiver(tokens, index, key, runtime) {
  const isQuoted = tokens[index].kind === "literal";
  const isRead = isQuoted
    ? tokens[index - 1]?.text === "[" && tokens[index + 1]?.text === "]"
    : isMember(tokens, index);
  if (!isRead || tokens[index + (isQuoted ? 2 : 1)]?.text === "=") return [];
  const access = index - (isQuoted && tokens[index - 2]?.text === "?." ? 2 : 1);
  const first = startOfReceiver(tokens, access);
  if (first === undefined) return [];
  const [start, end] = [tokens[first].start, tokens[access].start];
  if (first === access - 1 && tokens[first].text === "super") {
    return [
      [start, `${runtime}.sortingOf(this, ${key}, `],
      [end, `[${key}])`],
    ];
  }
  // Brackets end an optional chain, so one that may have stopped must go on as optional.
  const mayHaveStopped =
    tokens[access].text !== "?." &&
    outermost(tokens, first, access).some(({ text }) => text === "?.");
  return [
    [start, `${runtime}.sortingOf(`],
    [end, `, ${key})${mayHaveStopped ? (isQuoted ? "?." : "?") : ""}`],
  ];
}

/**
 * esbuild prints no space within a chain such as `a.b(c)[d]`, and always one after a keyword.
 * @param {Token[]} tokens
 * @param {number} access
 */
function startOfReceiver(tokens, access) {
  let first = access;
  while (first > 0 && tokens[first - 1].end === tokens[first].start && isLink(tokens[first - 1])) {
    first = tokens[first - 1].opener ?? first - 1;
  }
  if (first === access) return undefined;
  if (tokens[first].text === "{" && tokens[first - 1]?.text === ")") {
    // The body of a function that is called on the spot.
    first = Number(tokens[first - 1].opener);
    while (first > 0 && tokens[first].text !== "function") first--;
    if (tokens[first - 1]?.text === "async") first--;
  }
  if (tokens[first - 1]?.text !== "new") return first;
  const hasArguments = outermost(tokens, first, access).some(
    ({ text, opener }) => text === ")" && opener !== first,
  );
  return hasArguments ? first - 1 : undefined;
}

/** @param {Token} token */
const isLink = ({ kind, text, opener }) =>
  kind !== "mark" || opener !== undefined || /^\??\.$|`$/.test(text);

/** The tokens from `first` up to `end` that lie in no brackets. @type {(tokens: Token[], first: number, end: number) => Token[]} */
function outermost(tokens, first, end) {
  const found = [];
  for (let at = end - 1; at >= first; at = (tokens[at].opener ?? at) - 1) found.push(tokens[at]);
  return found;
}
