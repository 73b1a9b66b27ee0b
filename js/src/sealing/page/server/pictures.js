// The server knows only the size of a picture. Where a game wants its bytes, it gets the start of a PNG file
// of that size.

import { imageSize } from "image-size";

const PNG_START = [0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13, 0x49, 0x48, 0x44, 0x52];

/** @param {number[]} size */
export function pictureOfSize([width, height], length = 0) {
  const bytes = new Uint8Array(Math.max(length, PNG_START.length + 8));
  const numbers = new DataView(bytes.buffer, PNG_START.length);
  bytes.set(PNG_START);
  numbers.setUint32(0, width);
  numbers.setUint32(4, height);
  return bytes;
}

/**
 * The size at which a browser shows a picture. It throws if the bytes are not a picture.
 * @param {Uint8Array} bytes
 * @returns {[number, number]}
 */
export function sizeOfPicture(bytes) {
  const { width, height, orientation = 1 } = imageSize(bytes);
  // A photograph that says that it lies on its side is turned upright.
  return orientation >= 5 ? [height, width] : [width, height];
}
