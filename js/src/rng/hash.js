// Text hashes. They run over UTF-16 code units, with no normalisation.

/** @typedef {[number, number, number, number]} Words */

/**
 * The 32-bit FNV-1a of `text`.
 * @param {string} text
 */
export function fnv1a(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** @param {string} text */
function cyrb128Lanes(text) {
  let h1 = 1779033703;
  let h2 = 3144134277;
  let h3 = 1013904242;
  let h4 = 2773480762;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    h1 = h2 ^ Math.imul(h1 ^ unit, 597399067);
    h2 = h3 ^ Math.imul(h2 ^ unit, 2869860233);
    h3 = h4 ^ Math.imul(h3 ^ unit, 951274213);
    h4 = h1 ^ Math.imul(h4 ^ unit, 2716044179);
  }
  h1 = Math.imul(h3 ^ (h1 >>> 18), 597399067);
  h2 = Math.imul(h4 ^ (h2 >>> 22), 2869860233);
  h3 = Math.imul(h1 ^ (h3 >>> 17), 951274213);
  h4 = Math.imul(h2 ^ (h4 >>> 19), 2716044179);
  return [h1, h2, h3, h4];
}

/**
 * The four words of bryc's cyrb128 of `text`.
 * @param {string} text
 * @returns {Words}
 */
export function cyrb128(text) {
  const [h1, h2, h3, h4] = cyrb128Lanes(text);
  return /** @type {Words} */ ([0, h2, h3, h4].map((lane) => (lane ^ h1 ^ h2 ^ h3 ^ h4) >>> 0));
}

/**
 * cyrb128 with its older ending, which holds only 96 bits.
 * @param {string} text
 * @returns {Words}
 */
export function cyrb128Old(text) {
  const [h1, h2, h3, h4] = cyrb128Lanes(text);
  return /** @type {Words} */ ([h2 ^ h3 ^ h4, h2, h3, h4].map((lane) => (lane ^ h1) >>> 0));
}
