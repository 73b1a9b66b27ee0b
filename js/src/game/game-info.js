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

/** Games were free to keep data under these names, so what is not a function is left alone. */
const LATER_PARTS = ["isAction", "fingerprint"];

/** The keys that have a part's name and not its shape. @param {any} game */
export const ignoredKeys = (game) =>
  LATER_PARTS.filter((key) => game[key] !== undefined && !isFunction(game[key]));

/** @param {string} message */
const unfit = (message) => new GameError("rules-failed", message);

/**
 * Validates a game's definition.
 * @param {any} game
 * @returns {GameInfo}
 */
export function readGameInfo(game) {
  if (typeof game === "function") {
    throw unfit("a game is an object, not a function; a sealed game is what `await load()` gives");
  }
  if (typeof game !== "object" || game === null) {
    throw unfit(`a game is an object, and a module's default export, not ${brief(game)}`);
  }
  for (const part of [...REQUIRED, ...OPTIONAL]) {
    const [keys, shape, fits] = part;
    for (const key of keys) {
      const isLeftOut = game[key] === undefined && OPTIONAL.includes(part);
      if (!isLeftOut && !fits(game[key])) {
        throw unfit(`the game's ${key} must be ${shape}, not ${brief(game[key])}`);
      }
    }
  }
  const options = Object.entries(game.options ?? {}).map(([name, spec]) => {
    const fault = optionFault(spec, spec?.default);
    if (fault) throw unfit(`option ${brief(name)} ${fault}`);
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
  };
}
