// `Function` and `eval` for sealed code. What they compile sees the sealed globals.

const HostFunction = Function;

/** The build makes these portable by rewriting them, and it never sees code that is made at run time. */
const UNSEALED = /(?:^|[^/*])\*\*(?![/*])|\basync\b/;

/** @param {object} global */
export function compilerFor(global) {
  const names = new Proxy(global, { has: (_, name) => name !== "eval" && name !== "arguments" });
  /** @param {string} code */
  const evaluate = (code) => {
    if (UNSEALED.test(code)) {
      throw new EvalError("code that sealed rules make at run time cannot use ** or async");
    }
    return HostFunction("with (arguments[0]) return eval(arguments[1])").call(global, names, code);
  };

  /** @param {unknown[]} texts */
  function SealedFunction(...texts) {
    const body = String(texts.pop() ?? "");
    // The usual way to find the global object, which must work where a page forbids eval.
    if (/^\s*return\s+this\s*;?\s*$/.test(body)) return () => global;
    const compiled = evaluate(`(function anonymous(${texts.join()}\n) {\n${body}\n})`);
    return new Proxy(compiled, { apply: (it, self, parts) => it.apply(self ?? global, parts) });
  }
  SealedFunction.prototype = HostFunction.prototype;
  return {
    Function: SealedFunction,
    eval: (/** @type {unknown} */ code) => (typeof code === "string" ? evaluate(code) : code),
  };
}
