// ESLint's built-in rules that come nearest to `sameluck lint`, and no others.

const GLOBALS = `Date performance Temporal crypto setTimeout setInterval requestAnimationFrame Worker
  Atomics fetch WebSocket localStorage indexedDB navigator process document screen Intl`;
const MATH = "random sin cos tan asin acos atan atan2 pow hypot exp log log2 log10 cbrt";

export default [
  {
    rules: {
      "no-restricted-globals": ["error", ...GLOBALS.split(/\s+/)],
      "no-restricted-properties": [
        "error",
        ...MATH.split(" ").map((property) => ({ object: "Math", property })),
        { property: "localeCompare" },
        { property: "toLocaleString" },
      ],
      "no-restricted-syntax": ["error", "BinaryExpression[operator='**']"],
      "no-eval": "error",
    },
  },
];
