// `Math`'s inexact functions, with the same bits in every engine and in every release. Changing a
// result, even for the better, would break replays.

export { acos, asin, atan, atan2 } from "./angles.js";
export { cos, sin, tan } from "./circular.js";
export { exp, expm1, log, log1p, log2, log10 } from "./exponential.js";
export { acosh, asinh, atanh, cosh, sinh, tanh } from "./hyperbolic.js";
export { cbrt, hypot, pow } from "./powers.js";
