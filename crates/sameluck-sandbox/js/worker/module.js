// A Rust game's WebAssembly module. Its requests and replies pass through as text.

import { STEPS, shared } from "./lines.js";
import { collectIfOverBudget, memoryBytes } from "./memory.js";

/** @import { Instance, Outcome } from "./main.js" */

/** @type {(base64: string) => () => Instance} */
export function compileModule(base64) {
  const module = new WebAssembly.Module(Buffer.from(base64, "base64"));
  return () => {
    // The memories of earlier instances must not add up to an excess for this one.
    collectIfOverBudget();
    /** @type {any} */
    const game = new WebAssembly.Instance(module).exports;
    return {
      load: () => ({}),
      call({ method, texts: [request] }) {
        const outcome = exchange(game, request);
        if (method === "play") shared[STEPS] = game.sameluck_steps();
        return game.memory.buffer.byteLength > memoryBytes ? { cause: "memory" } : outcome;
      },
    };
  };
}

/** @type {(game: any, request: string) => Outcome} */
function exchange(game, request) {
  /** @type {(address: number, length: number) => Buffer} */
  const bytesAt = (address, length) => Buffer.from(game.memory.buffer, address >>> 0, length >>> 0);
  const reply = () => bytesAt(game.sameluck_reply(), game.sameluck_reply_length()).toString();
  try {
    const length = Buffer.byteLength(request);
    bytesAt(game.sameluck_request(length), length).write(request);
    game.sameluck_call();
    return { value: reply() };
  } catch (trap) {
    const { message } = /** @type {Error} */ (trap);
    // Rust's stack grows down to address 0, and safe code has no other way out of bounds.
    if (/^Maximum call stack|memory access out of bounds/.test(message)) return { cause: "stack" };
    const panic = JSON.parse(reply() || "{}").error;
    return { cause: { threw: { message: panic ?? `the module stopped: ${message}`, stack: "" } } };
  }
}
