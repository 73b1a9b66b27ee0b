// biome-ignore-all lint/suspicious/noApproximativeNumericConstant: each pair's halves belong together.

import { pair } from "./pairs.js";

export const ONE = pair(1, 0);
export const THIRD = pair(0.3333333333333333, 1.850371707708594e-17);
export const FIFTH = pair(0.2, -1.1102230246251566e-17);
export const LN2 = pair(0.6931471805599453, 2.3190468138462996e-17);
export const LOG2_E = pair(1.4426950408889634, 2.0355273740931033e-17);
export const LOG10_E = pair(0.4342944819032518, 1.098319650216765e-17);
export const PI = pair(3.141592653589793, 1.2246467991473532e-16);
export const HALF_PI = pair(1.5707963267948966, 6.123233995736766e-17);

/** ln 2 as a sum. The first part has 40 bits, so its product with an exponent is exact. */
export const LN2_PARTS = [0.6931471805601177, -1.7239444525614835e-13];

/** π/2 as a sum. All parts but the last have 33 bits, so their products with 20 bits are exact. */
export const HALF_PI_PARTS = [
  1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32,
];

/** ⌊2¹²⁸⁰ · 2/π⌋, enough to place the largest number on the circle. */
export const TWO_OVER_PI_BITS = 1280;
export const TWO_OVER_PI = BigInt(
  "0xa2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e0" +
    "06492eea09d1921cfe1deb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f4" +
    "9c845f8bbdf9283b1ff897ffde05980fef2f118b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d" +
    "7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b6babf0cfbc209af4361d",
);

/** atan(0), atan(1/8), … atan(1). */
export const ATAN_OF_EIGHTHS = [
  pair(0.0, 0.0),
  pair(0.12435499454676144, -3.1253241424539383e-18),
  pair(0.24497866312686414, 1.0698755618734451e-17),
  pair(0.35877067027057225, -2.4623815582638635e-17),
  pair(0.4636476090008061, 2.2698777452961687e-17),
  pair(0.5585993153435624, -5.4556305485916264e-18),
  pair(0.6435011087932844, 1.5834785051444286e-17),
  pair(0.7188299996216245, -2.1478388444456983e-17),
  pair(0.7853981633974483, 3.061616997868383e-17),
];
