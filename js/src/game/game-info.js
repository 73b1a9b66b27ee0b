import { GameError } from "./error.js";
import { brief, frozenCopy, isPlainObject } from "./json.js";
import { isTextSpec, optionFault } from "./options.js";

/** @import { GameInfo } from "./host.js" */

/** @param {unknown} value */
const isFunction = (value) => typeof value === "function";

/** @typedef {[keys: string[], shape: string, fits: (value: any) => boolean]} Part */

/** @type {Part[]} */
const REQUIRED = [
  [["id"], "a name", (id) => typeof id === "string" && id !== ""],
  [["version"], "a whole number from 0 to 4294967295", (version) => version >>> 0 === version],
  [["setup", "actions", "step", "scores"], "a function", isFunction],
];

/** @type {Part[]} */
const OPTIONAL = [
  [["allows", "turn", "view", "redeal", "stake", "daily"], "a function", isFunction],
  [["options"], "an object", isPlainObject],
  [["hidden"], "true or false", (hidden) => typeof hidden === "boolean"],
  [["ranking"], '"highest" or "lowest"', (order) => order === "highest" || order === "lowest"],
  [
    ["bots"],
    "an object of functions",
    (o) => isPlainObject(o) && Object.values(o).every(isFunction),
  ],
];

/** @type {Record<string, [shape: string, fits: (value: any) => boolean]>} */
const BOARD_KEYS = {
  period: [
    '"day", "week", "month" or "forever"',
    (period) => ["day", "week", "month", "forever"].includes(period),
  ],
  local: ["true or false", (value) => typeof value === "boolean"],
  issued: ["true or false", (value) => typeof value === "boolean"],
  seed: [
    "a text or a whole number",
    (value) => typeof value === "string" || Number.isSafeInteger(value),
  ],
  options: ["an object", isPlainObject],
  replays: ['"after-close" or "public"', (value) => value === "after-close" || value === "public"],
};

/**
 * The parts that only a board or a tool needs. Stored rules may hold other data under these names,
 * and must still play, so only `requireLaterParts` refuses a value of the wrong shape.
 * @type {Record<string, [shape: string, fits: (value: any, game: any) => boolean]>}
 */
const LATER_PARTS = {
  isAction: ["a function", isFunction],
  fingerprint: ["a function", isFunction],
  tiebreak: ["a function", isFunction],
  points: ["a function", isFunction],
  mergeKey: ["a function", isFunction],
  opponents: [
    "the name of one of its bots, or false",
    (name, game) =>
      name === false ||
      name === "random" ||
      (typeof name === "string" && Object.hasOwn(game.bots ?? {}, name)),
  ],
  publicRules: ["true or false", (value) => typeof value === "boolean"],
  ticksPerSecond: ["a number above 0", (pace) => Number.isFinite(pace) && pace > 0],
  boards: ["an object of boards by name", isPlainObject],
};

/** @type {(key: string, shape: string, value: unknown) => string} */
const mustBe = (key, shape, value) => `the game's ${key} must be ${shape}, not ${brief(value)}`;

/**
 * Says how a part differs from its shape, if it does.
 * @type {(game: any, key: string) => string | undefined}
 */
function faultOfPart(game, key) {
  const [shape, fits] = LATER_PARTS[key];
  if (!fits(game[key], game)) return mustBe(key, shape, game[key]);
  return key === "boards" ? Object.entries(game.boards).map(faultOfBoard).find(Boolean) : undefined;
}

/** @type {(entry: [name: string, board: any]) => string | undefined} */
function faultOfBoard([name, board]) {
  if (!isPlainObject(board)) return mustBe(`boards.${name}`, "an object", board);
  for (const [key, [shape, fits]] of Object.entries(BOARD_KEYS)) {
    const isLeftOut = board[key] === undefined && key !== "period";
    if (!isLeftOut && !fits(board[key])) return mustBe(`boards.${name}.${key}`, shape, board[key]);
  }
  return undefined;
}

/** For rules that are read from their source. @param {any} game */
export function requireLaterParts(game) {
  for (const key of Object.keys(LATER_PARTS)) {
    const fault = game[key] !== undefined && faultOfPart(game, key);
    if (fault) throw invalidGame(fault);
  }
}

/**
 * The parts that only a board or exact odds need, as far as the game has them.
 * @param {any} game
 */
function laterParts(game) {
  /** @param {string} key */
  const has = (key) => game[key] !== undefined && !faultOfPart(game, key);
  /** @param {[string, any]} entry */
  const known = ([name, { period, local, seed, options, issued, replays }]) => [
    name,
    { period, local, seed: seed?.toString(), options, issued, replays },
  ];
  return {
    ...(has("tiebreak") && { tiebreak: true }),
    ...(has("points") && { points: true }),
    ...(has("mergeKey") && { mergeKey: true }),
    ...(has("opponents") &&
      (game.opponents === false ? { playsAllSeats: true } : { opponents: game.opponents })),
    ...(game.publicRules === true && { publicRules: true }),
    ...(has("ticksPerSecond") && { ticksPerSecond: game.ticksPerSecond }),
    ...(has("boards") && {
      boards: frozenCopy(Object.fromEntries(Object.entries(game.boards).map(known))),
    }),
  };
}

/** @param {string} message */
const invalidGame = (message) => new GameError("rules-failed", message);

/**
 * Validates a game's definition.
 * @param {any} game
 * @returns {GameInfo}
 */
export function readGameInfo(game) {
  if (typeof game === "function") {
    throw invalidGame(
      "a game is an object, not a function; a sealed game is what `await load()` gives",
    );
  }
  if (typeof game !== "object" || game === null) {
    throw invalidGame(`a game is an object, and a module's default export, not ${brief(game)}`);
  }
  for (const part of [...REQUIRED, ...OPTIONAL]) {
    const [keys, shape, fits] = part;
    for (const key of keys) {
      const isLeftOut = game[key] === undefined && OPTIONAL.includes(part);
      if (!isLeftOut && !fits(game[key])) {
        throw invalidGame(mustBe(key, shape, game[key]));
      }
    }
  }
  const options = Object.entries(game.options ?? {}).map(([name, spec]) => {
    const fault = optionFault(spec, spec?.default);
    if (fault) throw invalidGame(`option ${brief(name)} ${fault}`);
    const { choices, min, max } = spec;
    const maxLength = isTextSpec(spec) ? spec.maxLength : undefined;
    return [name, { default: spec.default, choices, min, max, maxLength }];
  });
  return {
    id: game.id,
    version: game.version,
    options: frozenCopy(Object.fromEntries(options)),
    hidden: game.hidden ?? false,
    ranking: game.ranking ?? "highest",
    bots: [...Object.keys(game.bots ?? {}).filter((name) => name !== "random"), "random"],
    ...laterParts(game),
  };
}
