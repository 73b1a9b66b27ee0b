// Takes built-ins away from the rules, so that using one fails the call and says why.

export const OR_SEAL = 'or wrap the game in sealGame from "sameluck/sealed"';
export const CLOCK = `they have no clock; count ticks in the state, ${OR_SEAL}`;
export const CHANCE = `draw from luck, ${OR_SEAL}`;

/** @type {any} */
const global = globalThis;

/**
 * @param {(message: string) => never} refuse
 * @param {string} inexactMath
 */
export function createRefusals(refuse, inexactMath) {
  /** @type {(name: string, why: string) => never} */
  const forbid = (name, why) => refuse(`rules cannot use ${name}: ${why}`);
  /**
   * Only a call is refused, since libraries take references that they never use.
   * @type {(owner: any, prefix: string, names: string, why: string) => void}
   */
  const remove = (owner, prefix, names, why) => {
    for (const name of names.split(" ")) {
      // biome-ignore lint/complexity/useArrowFunction: `new` must reach it too
      owner[name] = function () {
        forbid(prefix + name, why);
      };
    }
  };
  /** @type {(name: string, why: string) => void} */
  const removeNamespace = (name, why) => {
    // The tag keeps a state's hash and portrait from looking inside.
    const namespace = Object.defineProperty({}, Symbol.toStringTag, { value: name });
    global[name] = new Proxy(namespace, { get: (_, key) => forbid(`${name}.${String(key)}`, why) });
  };

  // Sealed rules bring their own of these, and reach the engine's only by a trick.
  remove(Math, "Math.", "random", CHANCE);
  remove(Date, "Date.", "now", CLOCK);
  for (const name of inexactMath.split(" ")) {
    const why = `engines round it differently; import { ${name} } from "sameluck/math", ${OR_SEAL}`;
    remove(Math, "Math.", name, why);
  }
  return { forbid, remove, removeNamespace };
}

/** @typedef {ReturnType<typeof createRefusals>} Refusals */
