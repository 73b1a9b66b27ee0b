// An estimate of a text's size, which is close for Arial, Helvetica and fonts of one width.

/** The widths in Arial of the characters from the space to `~`, in thousandths of the font's size. */
const ARIAL =
  `278 278 355 556 556 889 667 191 333 333 389 584 278 333 278 278 556 556 556 556 556 556 556 556 556 556
  278 278 584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 556 833 722 778 667 778 722 667 611 722 667
  944 667 667 611 278 278 278 469 556 333 556 556 500 556 556 278 556 556 222 222 500 222 833 556 556 556 556 333 500
  278 556 500 722 500 500 500 334 260 334 584`
    .split(/\s+/)
    .map(Number);
const OTHER_WIDTH = 600;

/**
 * @param {string} text
 * @param {string} font
 * @param {number} scale It is 1, unless a check varies it.
 */
export function measureText(text, font, scale) {
  const [, number = "10", unit] = /([\d.]+)(px|pt|r?em)/.exec(font) ?? [];
  const size = Number(number) * ({ pt: 4 / 3, em: 16, rem: 16 }[unit] ?? 1) * scale;
  const hasOneWidth = /mono|courier|consol/i.test(font);
  let width = 0;
  for (const character of text) {
    width +=
      ((hasOneWidth ? undefined : ARIAL[character.charCodeAt(0) - 32]) ?? OTHER_WIDTH) *
      (size / 1000);
  }
  const ascent = Math.round(0.9 * size);
  const descent = Math.round(0.21 * size);
  return {
    width,
    actualBoundingBoxLeft: 0,
    actualBoundingBoxRight: width,
    actualBoundingBoxAscent: ascent,
    actualBoundingBoxDescent: descent,
    fontBoundingBoxAscent: ascent,
    fontBoundingBoxDescent: descent,
  };
}
