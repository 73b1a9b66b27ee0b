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

/** @param {any} board */
const isBoard = (board) =>
  isPlainObject(board) &&
  ["day", "week", "month", "forever"].includes(/** @type {any} */ (board).period) &&
  Object.entries(BOARD_KEYS).every(([key, fits]) => board[key] === undefined || fits(board[key]));

/** @type {Record<string, (value: any) => boolean>} */
const BOARD_KEYS = {
  local: (value) => typeof value === "boolean",
  issued: (value) => typeof value === "boolean",
  seed: (value) => typeof value === "string" || Number.isSafeInteger(value),
  options: isPlainObject,
  replays: (value) => value === "after-close" || value === "public",
};

/**
 * Games were free to keep data under these names, so what lacks the part's shape is left alone.
 * @type {Record<string, (value: any, game: any) => boolean>}
 */
const LATER_PARTS = {
  isAction: isFunction,
  fingerprint: isFunction,
  tiebreak: isFunction,
  points: isFunction,
  mergeKey: isFunction,
  opponents: (name, game) =>
    name === false ||
    name === "random" ||
    (typeof name === "string" && Object.hasOwn(game.bots ?? {}, name)),
  publicRules: (value) => typeof value === "boolean",
  ticksPerSecond: (pace) => Number.isFinite(pace) && pace > 0,
  boards: (boards) => isPlainObject(boards) && Object.values(boards).every(isBoard),
};

/** The keys that have a part's name and not its shape. @param {any} game */
export const ignoredKeys = (game) =>
  Object.keys(LATER_PARTS).filter(
    (key) => game[key] !== undefined && !LATER_PARTS[key](game[key], game),
  );

/**
 * The parts that only a board or exact odds need, as far as the game has them.
 * @param {any} game
 */
function laterParts(game) {
  /** @param {string} key */
  const has = (key) => LATER_PARTS[key](game[key], game);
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
        throw invalidGame(`the game's ${key} must be ${shape}, not ${brief(game[key])}`);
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
