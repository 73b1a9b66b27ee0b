import { GameError, listBriefly } from "./error.js";
import {
  brief,
  definedKeys,
  frozenCopy,
  hasLoneSurrogate,
  isPlainObject,
  sameJson,
} from "./json.js";

/** @import { OptionSpecs } from "./define.js" */
/** @import { JsonObject } from "./json.js" */

/** @param {any} spec */
export const isTextSpec = (spec) =>
  [spec?.choices, spec?.min, spec?.max].every((part) => part === undefined) &&
  spec?.maxLength >>> 0 === spec?.maxLength;

/**
 * Says what is wrong with `value`, if anything.
 * @param {any} spec
 * @param {unknown} value
 * @returns {string | undefined}
 */
export function optionFault(spec, value) {
  const { choices, min, max, maxLength } = spec ?? {};
  let fits;
  let expected;
  if (Array.isArray(choices) && min === undefined && max === undefined) {
    fits = choices.some((choice) => sameJson(value, choice));
    expected = `one of ${listBriefly(choices, brief)}`;
  } else if (choices === undefined && Number.isFinite(min) && Number.isFinite(max)) {
    const whole = [spec.default, min, max].every(Number.isSafeInteger);
    fits = typeof value === "number" && value >= min && value <= max;
    fits &&= !whole || Number.isSafeInteger(value);
    expected = `${whole ? "a whole number" : "a number"} from ${min} to ${max}`;
  } else if (isTextSpec(spec)) {
    fits = typeof value === "string" && !hasLoneSurrogate(value) && [...value].length <= maxLength;
    expected = `text of at most ${maxLength} characters`;
  } else {
    return "needs either choices, or min and max, or maxLength";
  }
  return fits ? undefined : `must be ${expected}, not ${brief(value)}`;
}

/**
 * Validates `options`, and fills in the defaults.
 * @param {OptionSpecs} specs
 * @param {unknown} options
 * @returns {JsonObject}
 */
export function resolveOptions(specs, options) {
  if (!isPlainObject(options)) {
    throw new GameError("bad-options", `options must be an object, not ${brief(options)}`);
  }
  const given = definedKeys(options).sort();
  for (const name of given) {
    if (!Object.hasOwn(specs, name)) {
      const known = listBriefly(Object.keys(specs).sort());
      throw new GameError("bad-options", `there is no option ${brief(name)}; options: ${known}`);
    }
    const fault = optionFault(specs[name], options[name]);
    if (fault) throw new GameError("bad-options", `option ${brief(name)} ${fault}`);
  }
  const values = Object.entries(specs).map(([name, spec]) => [
    name,
    given.includes(name) ? options[name] : spec.default,
  ]);
  return frozenCopy(Object.fromEntries(values));
}
