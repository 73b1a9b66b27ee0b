// Splits the JavaScript that esbuild prints into tokens.

/**
 * @typedef {object} Token
 * @property {"name" | "literal" | "mark"} kind A template's pieces are marks: "`…${" opens, and "}…`" closes.
 * @property {string} text
 * @property {number} start
 * @property {number} end
 * @property {number} [opener] For a closing bracket, the index of the opening one.
 */

const SPACE = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const NAME = /#?[\p{ID_Start}$_\\](?:[\p{ID_Continue}$\\]|\u200c|\u200d)*/uy;
const NUMBER = /\.?\d(?:[eE][+-]|[\w.])*/y;
const REGEX = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\/\w*/y;
const MARK = /\?\.(?!\d)|\.\.\.|\+\+|--|[=!]==?|=>|[\s\S]/y;
/** What can end a string or a piece of a template. A pattern for the whole would overflow on megabytes. */
const ENDS = { '"': /["\\]/g, "'": /['\\]/g, "`": /[`\\]|\$\{/g };

const BEFORE_A_VALUE = new Set(
  "await case delete do else in instanceof new of return throw typeof void yield".split(" "),
);

/**
 * @param {string} code
 * @returns {Token[]}
 */
export function tokenize(code) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {number[]} */
  const open = [];
  /** @type {(pattern: RegExp, from: number) => number} */
  const endOf = (pattern, from) => {
    pattern.lastIndex = from;
    return pattern.test(code) ? pattern.lastIndex : 0;
  };
  /** @type {(quote: keyof typeof ENDS, from: number) => number} */
  const endOfQuoted = (quote, from) => {
    let end = endOf(ENDS[quote], from);
    while (code[end - 1] === "\\") end = endOf(ENDS[quote], end + 1);
    return end || code.length;
  };
  /** @param {number} at */
  const startsRegex = (at) => {
    const last = tokens.at(-1);
    if (!last || last.kind === "literal") return !last;
    if (last.kind === "name")
      return BEFORE_A_VALUE.has(last.text) && !isMember(tokens, tokens.length - 1);
    if (last.text === ")") {
      const before = Number(last.opener) - 1;
      return /^(if|for|while)$/.test(tokens[before]?.text) && !isMember(tokens, before);
    }
    if (last.text === "}") return code.slice(last.end, at).includes("\n");
    return !/^(\]|\+\+|--)$|`$/.test(last.text);
  };

  for (let start = endOf(SPACE, 0); start < code.length; ) {
    const first = code[start];
    const resumesTemplate = first === "}" && tokens[Number(open.at(-1))]?.text.endsWith("${");
    /** @type {Token["kind"]} */
    let kind = "literal";
    let end = 0;
    if (first === '"' || first === "'") end = endOfQuoted(first, start + 1);
    else if (first === "`" || resumesTemplate) [kind, end] = ["mark", endOfQuoted("`", start + 1)];
    else if (first === "/" && startsRegex(start)) end = endOf(REGEX, start);
    else end = endOf(NUMBER, start);
    if (!end) [kind, end] = ["name", endOf(NAME, start)];
    if (!end) [kind, end] = ["mark", endOf(MARK, start)];

    /** @type {Token} */
    const token = { kind, text: code.slice(start, end), start, end };
    if (kind === "mark") {
      const continues = token.text.endsWith("${");
      if (")]}".includes(first) && !continues) token.opener = open.pop();
      else if ("([{".includes(first) || (first === "`" && continues)) open.push(tokens.length);
    }
    tokens.push(token);
    start = endOf(SPACE, end);
  }
  return tokens;
}

/** Whether the token follows a dot. @type {(tokens: Token[], index: number) => boolean} */
export const isMember = (tokens, index) => /^\??\.$/.test(tokens[index - 1]?.text);
