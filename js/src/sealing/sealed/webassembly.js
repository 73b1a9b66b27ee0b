// `WebAssembly` for sealed code. It compiles at once, so that no step depends on how long that takes.

/**
 * @param {any} engine The host's `WebAssembly`.
 * @param {PromiseConstructor} SealedPromise
 */
export function createWebAssembly(engine, SealedPromise) {
  /** @param {BufferSource} bytes */
  const compile = (bytes) => new SealedPromise((resolve) => resolve(new engine.Module(bytes)));
  /** @type {(source: any, imports?: object) => Promise<unknown>} */
  const instantiate = (source, imports) =>
    new SealedPromise((resolve) => {
      if (source instanceof engine.Module) return resolve(new engine.Instance(source, imports));
      const module = new engine.Module(source);
      resolve({ module, instance: new engine.Instance(module, imports) });
    });
  /** @param {any} response */
  const bytesOf = (response) => SealedPromise.resolve(response).then((it) => it.arrayBuffer());
  const methods = {
    compile,
    instantiate,
    compileStreaming: (/** @type {unknown} */ response) => bytesOf(response).then(compile),
    instantiateStreaming: (/** @type {unknown} */ response, /** @type {object} */ imports) =>
      bytesOf(response).then((bytes) => instantiate(bytes, imports)),
  };
  return Object.assign(Object.create(engine), methods);
}
