/** The globals that sealed code shares with its host: the language's own, where all engines agree. */
export const SHARED_GLOBALS = `AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array
  Boolean DataView Error EvalError Float32Array Float64Array Infinity Int16Array Int32Array Int8Array
  Iterator JSON Map NaN Number Object Proxy RangeError ReferenceError Reflect RegExp Set String
  Symbol SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap
  WeakSet decodeURI decodeURIComponent encodeURI encodeURIComponent escape isFinite isNaN
  parseFloat parseInt undefined unescape`.split(/\s+/);
