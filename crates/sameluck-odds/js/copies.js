/**
 * A copy of JSON data, in a fraction of the time that parsing takes.
 * @param {any} data
 * @returns {any}
 */
export function copyOf(data) {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(copyOf);
  const copy = { ...data };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = copyOf(copy[key]);
  return copy;
}
