// The error for a bad argument of a draw or a seed.

/** @type {(need: string, ...got: unknown[]) => never} */
export const refuse = (need, ...got) => {
  throw new RangeError(`${need}; got ${got.map((x) => (x === `${x}` ? `"${x}"` : `${x}`))}`);
};
