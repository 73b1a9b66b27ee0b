// Runs the scripts that `link.rs` makes of modules.

/**
 * @typedef {object} Module
 * @property {Generator<any> | AsyncGenerator<any>} stages
 * @property {string[]} imported
 * @property {Map<string, () => unknown>} getters
 * @property {string[]} stars
 * @property {any} [namespace]
 * @property {boolean} [hasRun]
 */

/**
 * Runs a module and all that it imports, unless `modules` has them already, and adds them to it.
 * @param {string} entry
 * @param {Map<string, Module>} modules
 * @param {(name: string) => (importer: Function) => Generator<any> | AsyncGenerator<any>} runScript
 */
export async function importModule(entry, modules, runScript) {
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
    const module = moduleOf(name);
    if (!module.namespace) {
      module.namespace = Object.setPrototypeOf({}, null);
      for (const [key, get] of [...new Map(exportsOf(name))].sort(([a], [b]) => (a < b ? -1 : 1))) {
        Object.defineProperty(module.namespace, key, { get, enumerable: true });
      }
      Object.preventExtensions(module.namespace);
    }
    return module.namespace;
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
    module.hasRun = true;
    for (const other of module.imported) if (!moduleOf(other).hasRun) await run(other);
    await module.stages.next();
  }

  const added = new Set(modules.has(entry) ? [] : [entry]);
  for (const name of added) {
    const stages = runScript(name)(getterOf);
    const [imported, getters, stars] = (await stages.next()).value;
    modules.set(name, { stages, imported, getters: new Map(getters), stars });
    for (const other of imported) if (!modules.has(other)) added.add(other);
  }
  for (const name of added) await moduleOf(name).stages.next();
  await run(entry);
  // It is wrapped, since a module may export a `then`.
  return { exports: namespaceOf(entry) };
}
