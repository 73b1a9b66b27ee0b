/**
 * Where a pointer is.
 * @typedef {object} Spot
 * @property {any} target
 * @property {number} x In the window.
 * @property {number} y
 * @property {number} offsetX In the target.
 * @property {number} offsetY
 */

/** An event's fields for a place. @param {Spot} spot */
export const placeOf = ({ x, y, offsetX, offsetY }) => ({
  x,
  y,
  clientX: x,
  clientY: y,
  pageX: x,
  pageY: y,
  screenX: x,
  screenY: y,
  offsetX,
  offsetY,
  layerX: offsetX,
  layerY: offsetY,
});
