// Runs the scripts that `link.rs` makes of modules.

/**
 * @typedef {object} Module
 * @property {AsyncGenerator<any>} stages
 * @property {string[]} imported
 * @property {Map<string, () => unknown>} getters
 * @property {string[]} stars
 * @property {object} [namespace]
 * @property {boolean} [hasRun]
 */

/**
 * Gives a function that runs a module, with all that it imports, and gives its exports.
 * @param {(name: string) => (importer: Function) => AsyncGenerator<any>} runScript
 */
export function createLinker(runScript) {
  /** @type {Map<string, Module>} */
  const modules = new Map();
  const moduleOf = (/** @type {string} */ name) => /** @type {Module} */ (modules.get(name));

  /** @type {(name: string, passed?: Set<string>) => [string, () => unknown][]} */
  function exportsOf(name, passed = new Set()) {
    if (passed.has(name)) return [];
    const { getters, stars } = moduleOf(name);
    const starred = stars.flatMap((star) => exportsOf(star, passed.add(name)));
    return [...starred.filter(([key]) => key !== "default"), ...getters];
  }

  /** @param {string} name */
  function namespaceOf(name) {
    const sorted = () => [...new Map(exportsOf(name))].sort(([a], [b]) => (a < b ? -1 : 1));
    const module = moduleOf(name);
    module.namespace ??= sorted().reduce(
      (all, [key, get]) => Object.defineProperty(all, key, { get, enumerable: true }),
      Object.setPrototypeOf({}, null),
    );
    return /** @type {any} */ (module.namespace);
  }

  /** @type {(name: string, key?: string) => () => unknown} */
  function getterOf(name, key) {
    if (key === undefined) return () => namespaceOf(name);
    const getter = moduleOf(name).getters.get(key) ?? new Map(exportsOf(name)).get(key);
    if (getter) return getter;
    throw new SyntaxError(`Could not find export '${key}' in module '${name}'`);
  }

  /** @param {string} name */
  async function run(name) {
    const module = moduleOf(name);
    if (module.hasRun) return;
    module.hasRun = true;
    for (const other of module.imported) await run(other);
    await module.stages.next();
  }

  return async (/** @type {string} */ entry) => {
    const added = new Set([entry]);
    for (const name of added) {
      const stages = runScript(name)(getterOf);
      const [imported, getters, stars] = (await stages.next()).value;
      modules.set(name, { stages, imported, getters: new Map(getters), stars });
      for (const other of imported) if (!modules.has(other)) added.add(other);
    }
    for (const name of added) await moduleOf(name).stages.next();
    await run(entry);
    return { exports: namespaceOf(entry) };
  };
}
